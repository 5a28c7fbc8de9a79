#include "threads.h"
#include "util.h"

#include <errno.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// Where OpenMP binds threads, the caller has one place, and the process has them all.
cpu_set_t cpus_of_process(void) {
  cpu_set_t cpus = {0};
  sched_getaffinity(0, sizeof cpus, &cpus);
  int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
  for (int place = 0; place < places; place++) {
    int count = omp_get_place_num_procs(place);
    int *members = NEW_ARRAY(int, count);
    omp_get_place_proc_ids(place, members);
    for (int i = 0; i < count; i++)
      CPU_SET(members[i], &cpus);
    free(members);
  }
  return cpus;
}

// A kernel without NUMA has no such files, and one node.
cpu_set_t cpus_for_helpers(void) {
  unsigned node = 0;
  getcpu(NULL, &node);
  cpu_set_t all = cpus_of_process(), near = {0};
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (!CPU_ISSET(cpu, &all))
      continue;
    char path[64];
    snprintf(path, sizeof path, "/sys/devices/system/node/node%u/cpu%d", node, cpu);
    if (access(path, F_OK) == 0)
      CPU_SET(cpu, &near);
  }
  return CPU_COUNT(&near) ? near : all;
}

// A fault goes to the thread that causes it.
bool start_helper_thread(const char *name, const cpu_set_t *cpus, void *(*run)(void *),
                         void *argument) {
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  sigdelset(&blocked, SIGFPE);
  sigdelset(&blocked, SIGILL);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setsigmask_np(&attributes, &blocked);
  pthread_attr_setaffinity_np(&attributes, sizeof *cpus, cpus);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, run, argument);
  pthread_attr_destroy(&attributes);
  if (!error) {
    pthread_setname_np(thread, name);
    pthread_detach(thread);
  }
  errno = error;
  return !error;
}
