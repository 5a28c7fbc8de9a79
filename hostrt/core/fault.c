// A GPU's fault ends all work on it, so every thread that uses the device fails, and the first to
// notice is seldom the one at fault. Each of them testifies, and the first reports for all.
#include "fault.h"
#include "chain.h"
#include "describe.h"
#include "journal.h"
#include "proxy.h"

#include <unistd.h>

// A failure that does not spread brings no other witness.
enum { LONGEST_HEARING_MS = 1000 };

// A mapper can make thousands.
enum { MOST_LISTED_ITEMS = 32 };

struct witness {
  struct activity activity;
  const struct queue *queue;
  const char *why;
  bool has_kernel;
  bool is_suspect; // its kernel was running
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct witness) witnesses;

static const char *fault_text(enum ferry_fault fault) {
  switch (fault) {
  case FERRY_FAULT_HEAP_EXHAUSTED:
    return "the device heap has no room for a task, or a variable that threads share; raise "
           "FERRY_HEAP_SIZE";
  case FERRY_FAULT_TOO_MANY_CAPTURES:
    return "a parallel region uses more than 127 variables from outside it";
  case FERRY_FAULT_UNKNOWN_SCHEDULE:
    return "a loop has a schedule that Ferry does not support";
  case FERRY_FAULT_INDEX_WRAPS:
    return "the loop is too long for its index, which steps past the end; give it 64 bits";
  case FERRY_FAULT_ABORTED:
    return "it was aborted";
  case FERRY_FAULT_LOCKSTEP_LOCK:
    return "a thread waits for a lock that another lane of its wave holds, which an AMD GPU runs "
           "in lockstep with it; use `critical`";
  case FERRY_FAULT_LOCKSTEP_ORDER:
    return "the lanes of a wave would wait for each other in an `ordered` loop, and an AMD GPU "
           "runs "
           "them in lockstep; use `ordered` without a count, and schedule(dynamic)";
  case FERRY_FAULT_LOCKSTEP_EVENT:
    return "a task's event is left to another lane of its wave, which an AMD GPU runs in lockstep "
           "with it, or to no thread; fulfil it on the thread that made the task";
  case FERRY_FAULT_LOCKSTEP_STATIC:
    return "lanes of one wave, which an AMD GPU runs in lockstep, race to initialise a function's "
           "`static` variable; call the function from one thread first";
  case FERRY_FAULT_UNKNOWN_REDUCTION:
    return "a warp's or team's reduction or scan was given what is no ferry_reduction";
  default:
    return NULL;
  }
}

static void print_item(FILE *out, const struct item *item, size_t *count) {
  struct list_item described = describe_item(item);
  if (described.state != ITEM_ATTACH && ++*count <= MOST_LISTED_ITEMS)
    fprintf(out, "\nferry:     %s", list_item_text(&described).text);
}

static void print_kernel(FILE *out, const struct activity *source) {
  const struct construct *construct = source->launched;
  fprintf(out, "\nferry:   %s was given%s", source->kernel,
          construct->items.count ? ":" : " no data");
  size_t count = 0;
  FOR_EACH (item, construct->items)
    if (item->clause != FROM_MAPPER)
      print_item(out, item, &count);
  FOR_EACH (item, construct->items)
    if (item->clause == FROM_MAPPER)
      print_item(out, item, &count);
  if (count > MOST_LISTED_ITEMS)
    fprintf(out, "\nferry:     and %zu more", count - MOST_LISTED_ITEMS);
}

static void print_evidence(FILE *out, const struct witness *chief) {
  if (settings()->check)
    return;
  print_kernel(out, &chief->activity);
  FOR_EACH (other, witnesses) {
    if (other == chief || !other->is_suspect)
      continue;
    fprintf(out, "\nferry: %s: this kernel was running too, and may be the one at fault",
            position_text(&other->activity).text);
    print_kernel(out, &other->activity);
  }
  fprintf(out, "\nferry: to find the statement and the variable, run it with FERRY_CHECK=1%s",
          has_debug_information(&chief->activity) ? "" : ", best after building it with -g");
}

static bool has_heard_all(const struct device *device) {
  uint32_t unheard = device->queues.taken;
  pthread_mutex_lock(&lock);
  FOR_EACH (witness, witnesses)
    if (witness->queue->device == device)
      unheard &= ~(1u << witness->queue->index);
  pthread_mutex_unlock(&lock);
  FOR_EACH_BIT (index, unheard)
    if (!device->queues.queues[index].is_chain)
      return false;
  return true;
}

// The task of a chain's running kernel may not have started.
static void hear_chains(struct device *device, const char *why) {
  for (size_t i = 0; i < FERRY_QUEUES; i++) {
    const struct flight *flight = chain_stuck_at(&device->queues.queues[i]);
    if (flight)
      PUSH(witnesses, (struct witness){flight->activity, flight->construct.queue, why, true, true});
  }
}

static _Noreturn void give_verdict(const struct device *device) {
  const struct witness *chief = witnesses.at;
  FOR_EACH (witness, witnesses)
    if (witness->is_suspect && !chief->is_suspect)
      chief = witness;
  activity = chief->activity;
  if (!chief->has_kernel)
    fatal("a transfer failed on %s: %s", device->info.name, chief->why);

  const char *known = fault_text(device->queues.mailboxes->fault);
  char *evidence;
  size_t length;
  FILE *out = allocated(open_memstream(&evidence, &length));
  if (!known && activity.launched)
    print_evidence(out, chief);
  fclose(out);
  fatal("the kernel failed on %s: %s%s", device->info.name, known ?: chief->why, evidence);
}

// The witnesses never return, so what they point to stays.
void report_fault(struct queue *queue, struct status status, bool was_running) {
  struct device *device = queue->device;
  pthread_mutex_lock(&lock);
  PUSH(witnesses,
       (struct witness){activity, queue, allocated(strdup(status.text)), queue->has_kernel,
                        was_running && queue->has_kernel && !queue->is_chain && activity.launched});
  bool is_first = witnesses.count == 1;
  pthread_mutex_unlock(&lock);
  if (!is_first)
    for (;;)
      pause();
  for (int waited = 0; waited < LONGEST_HEARING_MS && !has_heard_all(device); waited++)
    usleep(1000);
  if (device->proxy)
    proxy_close(device->proxy);
  pthread_mutex_lock(&lock);
  hear_chains(device, witnesses.at[0].why);
  give_verdict(device);
}
