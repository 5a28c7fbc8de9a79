// libomp starts a task when those before it have ended, so a chain of `nowait depend` regions would
// leave the GPU idle between any two. Ferry therefore stands in for the two calls of libomp by
// which a program submits them, and sees their dependences. If all unfinished tasks that a region
// depends on are kernels in one stream, and the last there is among them, it joins them at once.
// Its task still goes to libomp, waits for the kernel, and ends no sooner than it would have.
//
// Addresses are hashed, and tasks of different parents are not told apart. Either can only add a
// dependence, which costs a kernel that waits for nothing some overlap at worst.
#include "ahead.h"
#include "core/registry.h"
#include "default_device.h"
#include "support/imports.h"
#include "tasks.h"

#include <dlfcn.h>

enum {
  BUCKET_BITS = 12,
  MOST_CHAINS = FERRY_QUEUES / 4, // leaves queues for their tasks to end on
};

struct chain {
  struct queue *queue;
  uint64_t length;
  uint32_t users; // 0: it is free
};

// The unfinished target tasks that read an address, or those that write it.
struct use {
  uint64_t count;
  struct chain *chain; // NULL unless all are in it
  uint64_t place;      // the last one's, there
};

struct bucket {
  struct use uses[2];       // by whether they write
  _Atomic bool is_off_view; // it has been named by a task whose end Ferry does not see
};

// One for each target task with dependences.
struct link {
  task_routine routine;
  struct chain *chain; // NULL unless it is launched ahead
  bool is_on_trial;
  struct flight flight;
  size_t use_count;
  struct use *uses[];
};

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static struct bucket buckets[1 << BUCKET_BITS];
static struct chain chains[MOST_CHAINS];

// Only a routine that has been seen to offload may be run early: that of `if(false)` looks the
// same. An entry holds for the binaries that were loaded then.
static struct sighting {
  task_routine routine;
  uint64_t generation;
} sightings[1 << BUCKET_BITS];

static _Thread_local task_routine newest_target_routine;
static _Thread_local struct link *running;

static __typeof__(__kmpc_omp_target_task_alloc) *libomp_allocate;
static __typeof__(__kmpc_omp_task_with_deps) *libomp_submit;
static __typeof__(__kmpc_set_thread_limit) *libomp_limit_threads;
static _Atomic bool is_enabled;

// Where libomp comes first in the search order, some code may submit tasks unseen. A cancelled task
// would never end its kernel's construct.
static void find_libomp(void) {
  *(void **)&libomp_allocate = libomp_function("__kmpc_omp_target_task_alloc");
  *(void **)&libomp_submit = libomp_function("__kmpc_omp_task_with_deps");
  *(void **)&libomp_limit_threads = libomp_function("__kmpc_set_thread_limit");
  void *first = dlsym(dlopen(NULL, RTLD_LAZY), "__kmpc_omp_task_with_deps");
  is_enabled = first && first != (void *)libomp_submit && !omp_get_cancellation();
}
static pthread_once_t once = PTHREAD_ONCE_INIT;

static size_t hash(uintptr_t address) {
  return address * 0x9e3779b97f4a7c15u >> (64 - BUCKET_BITS);
}

static bool writes(const struct dependence *dependence) { return dependence->kind & DEPEND_OUT; }

static bool is_ordinary(const struct dependence *dependence) {
  return !(dependence->kind & ~(DEPEND_IN | DEPEND_OUT));
}

// The chain that a task can join, if any. The lock is held.
static struct chain *find_chain(const struct dependence *dependences, size_t count) {
  struct chain *chain = NULL;
  bool follows_last = false;
  for (size_t i = 0; i < count; i++) {
    const struct bucket *bucket = &buckets[hash(dependences[i].address)];
    if (bucket->is_off_view)
      return NULL;
    for (int kind = !writes(&dependences[i]); kind < 2; kind++) {
      const struct use *use = &bucket->uses[kind];
      if (!use->count)
        continue;
      if (!use->chain || (chain && chain != use->chain))
        return NULL;
      chain = use->chain;
      follows_last |= use->place == chain->length;
    }
  }
  if (chain)
    return follows_last ? chain : NULL;
  for (chain = chains; chain < chains + MOST_CHAINS; chain++)
    if (!chain->users)
      return chain;
  return NULL;
}

// Lets go of the lock.
static void leave_chain(struct chain *chain) {
  struct queue *queue = NULL;
  if (chain && !--chain->users) {
    queue = chain->queue;
    chain->queue = NULL;
  }
  pthread_mutex_unlock(&lock);
  if (queue)
    queue_release(queue);
}

static void run_routine(struct link *link, int32_t thread, struct task *task) {
  running = link;
  link->routine(thread, task);
  running = NULL;
}

bool ahead_takes(struct device *device, const void *region,
                 const struct kernel_arguments *arguments) {
  struct link *link = running;
  running = NULL;
  if (!link)
    return false;
  if (!link->is_on_trial) {
    pthread_mutex_lock(&lock);
    sightings[hash((uintptr_t)link->routine)] =
        (struct sighting){link->routine, registry_generation()};
    pthread_mutex_unlock(&lock);
    return false;
  }
  link->is_on_trial =
      !(device && chain_launch(&link->chain->queue, &link->flight, device, region, arguments));
  return true;
}

static int32_t end_link(int32_t thread, struct task *task) {
  struct link *link = task->spare;
  if (link->chain)
    chain_land(&link->flight);
  else
    run_routine(link, thread, task);
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < link->use_count; i++)
    link->uses[i]->count--;
  leave_chain(link->chain);
  free(link);
  return 0;
}

// Returns the task's place in its chain.
static uint64_t try_ahead(struct link *link, int32_t thread, struct task *task,
                          const struct dependence *dependences) {
  pthread_mutex_lock(&lock);
  const struct sighting *sighting = &sightings[hash((uintptr_t)link->routine)];
  if (sighting->routine == link->routine && sighting->generation == registry_generation())
    link->chain = find_chain(dependences, link->use_count);
  // Until the task is noted, nothing follows the chain's last, so no other thread launches on it.
  uint64_t place = link->chain ? (link->chain->users++, ++link->chain->length) : 0;
  pthread_mutex_unlock(&lock);
  if (!link->chain)
    return 0;
  link->is_on_trial = true;
  run_routine(link, thread, task);
  if (link->is_on_trial) {
    pthread_mutex_lock(&lock);
    leave_chain(link->chain);
    *link = (struct link){link->routine, .use_count = link->use_count};
  }
  return place;
}

static void add_link(int32_t thread, struct task *task, const struct dependence *dependences,
                     size_t count) {
  struct link *link = allocated(malloc(sizeof *link + count * sizeof *link->uses));
  *link = (struct link){task->entry, .use_count = count};
  uint64_t place = try_ahead(link, thread, task, dependences);
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < count; i++) {
    struct use *use = &buckets[hash(dependences[i].address)].uses[writes(&dependences[i])];
    use->chain = !use->count++ || use->chain == link->chain ? link->chain : NULL;
    use->place = place;
    link->uses[i] = use;
  }
  pthread_mutex_unlock(&lock);
  task->spare = link;
  task->entry = end_link;
}

static void hide(const struct dependence *dependences, size_t count) {
  for (size_t i = 0; i < count; i++) {
    struct bucket *bucket = &buckets[hash(dependences[i].address)];
    if (dependences[i].kind & DEPEND_ALL_MEMORY)
      is_enabled = false;
    else if (!bucket->is_off_view)
      bucket->is_off_view = true;
  }
}

EXPORT struct task *__kmpc_omp_target_task_alloc(const struct ident *loc, int32_t thread,
                                                 int32_t flags, size_t task_bytes,
                                                 size_t shared_bytes, task_routine entry,
                                                 int64_t device) {
  pthread_once(&once, find_libomp);
  // libomp aborts if it makes a task for a helper that is in a parallel region, as one is that runs
  // a region on the host.
  int64_t number = number_or_default(device);
  if (!device_at(number)) {
    newest_target_routine = NULL;
    return __kmpc_omp_task_alloc(loc, thread, flags, task_bytes, shared_bytes, entry);
  }
  // Left to the task, loading could still be under way when exit destroys the simulator's compiler.
  device_for(number);
  newest_target_routine = flags & (TASK_HAS_PRIORITY | TASK_IS_DETACHABLE) ? NULL : entry;
  return libomp_allocate(loc, thread, flags, task_bytes, shared_bytes, entry, device);
}

EXPORT int32_t __kmpc_omp_task_with_deps(const struct ident *loc, int32_t thread, struct task *task,
                                         int32_t count, struct dependence *dependences,
                                         int32_t unaliased_count, struct dependence *unaliased) {
  pthread_once(&once, find_libomp);
  bool is_link = is_enabled && task->entry == newest_target_routine && !unaliased_count;
  for (int32_t i = 0; is_link && i < count; i++)
    is_link = is_ordinary(&dependences[i]);
  if (is_link) {
    add_link(thread, task, dependences, count);
  } else {
    hide(dependences, count);
    hide(unaliased, unaliased_count);
  }
  return libomp_submit(loc, thread, task, count, dependences, unaliased_count, unaliased);
}

// A routine calls this for `thread_limit`. Run early, it would limit the task that has made it.
EXPORT void __kmpc_set_thread_limit(const struct ident *loc, int32_t thread, int32_t limit) {
  pthread_once(&once, find_libomp);
  if (!running || !running->is_on_trial)
    libomp_limit_threads(loc, thread, limit);
}
