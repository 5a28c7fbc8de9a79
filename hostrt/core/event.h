// What the runtime does on the program's behalf, told to observers (hostrt/observe/). With none,
// each place that could tell costs one branch.
//
// An *operation* is one device construct, or one call of a device memory routine. Its events come
// in this order, on the thread that runs it, and those with nothing to say are left out:
//
//   target        begin, items ENTERED, transfers, launch, kernel_ended, transfers, items LEFT, end
//   enter data    begin, items ENTERED, transfers, end
//   exit data     begin, transfers, items LEFT, end
//   update        begin, items FOUND, transfers, end
//   a routine     begin, transfers or memory, end
//
// Operations of several threads overlap. No lock of the mapping table is held during their events,
// yet a mapping is announced as new before any other thread can use it, and as gone before its
// storage is used again. What an event points to lasts until the operation ends.
#ifndef FERRY_EVENT_H
#define FERRY_EVENT_H

#include "module.h"
#include "report.h"

enum endpoint { ENDPOINT_BEGIN, ENDPOINT_END };

// `target data` is an ENTER_DATA and an EXIT_DATA.
enum operation_kind {
  OPERATION_TARGET,
  OPERATION_ENTER_DATA,
  OPERATION_EXIT_DATA,
  OPERATION_UPDATE,
  OPERATION_ROUTINE,
};

enum { MOST_OBSERVERS = 6, NOTE_WORDS = 4 };

struct operation {
  enum operation_kind kind;
  struct device *device; // of a copy between two devices, the source
  struct activity source;
  uint64_t id;        // from 1
  bool serves_kernel; // a running kernel has asked for it, and sees to the order itself
  uint32_t stream;    // the queue's number on its device, once it has transfers or a launch
  uint64_t notes[MOST_OBSERVERS][NOTE_WORDS]; // see notes_on
};

enum item_state {
  ITEM_MAPPED,
  ITEM_ABSENT,  // no mapping holds it, or what it points to; a kernel gets the host's address
  ITEM_PRIVATE, // it has device storage for this region alone, outside the table
  ITEM_VALUE,   // a kernel gets `host` itself: a small firstprivate variable, or a device pointer
  ITEM_ATTACH,  // it is only an order to attach a pointer
};

#define INFINITE_REFERENCES UINT64_MAX

// A list item, or a part of one that a mapper or a strided section has made.
struct list_item {
  const char *name; // for item_text
  uint64_t type;    // enum map_type
  char *host;
  size_t size; // 0 if it is a pointer that is only looked up
  enum item_state state;

  // The rest is for ITEM_MAPPED and ITEM_PRIVATE. Several items may share one storage.
  char *device; // corresponds to `host`
  struct storage {
    char *host, *device;
    size_t size;
  } storage;
  uint64_t references; // both counts together, after this step
  // The storage begins or ends with this step. Only one of the items that share it says so.
  bool is_new, is_last;
};

enum item_step { ITEMS_ENTERED, ITEMS_FOUND, ITEMS_LEFT };

enum route {
  ROUTE_BUS,     // by itself, or merged with its neighbours
  ROUTE_PACK,    // with the kernel's launch or end
  ROUTE_RESULT,  // a reduction's variable, which stays in pinned memory or travels by value
  ROUTE_POINTER, // an attached pointer: `to` gets the translation of the pointer at `from`
};

// A copy as the program sees it: `width` bytes, `rows.count` times.
struct transfer {
  // NULL in a routine, and for ROUTE_POINTER. An observer without `items` may read only its name.
  const struct list_item *item;
  struct device *to_device, *from_device; // NULL is the host
  char *to;
  const char *from;
  size_t width;
  struct axis rows;
  enum route route;
};

static inline size_t transfer_bytes(const struct transfer *transfer) {
  return transfer->width * transfer->rows.count;
}

static inline enum direction direction_of(const struct transfer *transfer) {
  return !transfer->from_device ? HOST_TO_DEVICE
         : !transfer->to_device ? DEVICE_TO_HOST
                                : DEVICE_TO_DEVICE;
}

struct launch_shape {
  enum ferry_execution_mode mode;
  struct grid grid;
  uint32_t thread_limit;   // the threads that a parallel region can have
  uint32_t registers;      // of a thread; 0 if unknown
  uint32_t resident_teams; // that the device holds at once
  int32_t num_teams;       // the clause: 0 if there is none, or NO_TEAMS_CONSTRUCT
  uint64_t trip_count;     // of the `distribute` loop; 0 if unknown
};

struct kernel_launch {
  const struct kernel *kernel; // or its variant
  struct launch_shape shape;
  size_t argument_count;
  // Without the first, which is the runtime's.
  const struct launch_argument {
    const struct list_item *item;
    void *value;
    // `value` is the content of a reduction's variable. The new content is in the item's storage
    // once the kernel has ended, with no access to it from the device.
    bool is_result;
  } *arguments;
};

// Its operation is as it was at the launch, and the strings of that last until their image unloads.
struct kernel_run {
  struct operation operation;
  struct launch_shape shape;
  uint64_t begin_ns, end_ns; // on the clock of now_ns
  bool is_device_time;       // a bare kernel is timed from the host
};

// All but FREE are told after the fact, and only if they succeed.
struct memory_action {
  enum { MEMORY_ALLOCATE, MEMORY_FREE, MEMORY_FILL, MEMORY_ASSOCIATE, MEMORY_DISASSOCIATE } verb;
  enum memory_kind kind;
  char *address;
  size_t size;      // 0 for FREE
  const char *host; // of an association
};

// Any member may be NULL.
struct observer {
  void (*device_opened)(struct device *);
  // Its `kernels` are listed and its `variables` mapped, with the image's initial values. Its
  // constructors have yet to run, and like its destructors they are no operation.
  void (*image_loaded)(const struct module *);
  void (*image_unloading)(const struct module *);

  void (*operation)(const struct operation *, enum endpoint);
  void (*items)(const struct operation *, enum item_step, const struct list_item *, size_t count);
  // These move together. At the end the bytes have arrived, but for an upload in the pack, which
  // arrives with the launch.
  void (*transfers)(const struct operation *, enum endpoint, const struct transfer *, size_t count);
  // Around the call of the back end, within which the simulator runs the whole kernel.
  void (*launch)(const struct operation *, enum endpoint, const struct kernel_launch *);
  void (*kernel_ended)(const struct operation *, const struct kernel_launch *);
  // Some time later, on any thread; see stopwatch.h.
  void (*kernel_timed)(const struct kernel_run *);
  void (*memory)(const struct operation *, const struct memory_action *);

  // After the program's exit handlers and destructors, while the devices still work.
  void (*program_ending)(void);
  // In its place after an error. Any lock may be held, by this thread too.
  void (*program_failing)(void);

  // If all observers allow it, a `nowait` region that moves no data may be launched ahead of its
  // task. Its operation then ends right after the launch.
  bool allows_ahead;
};

// One that comes while operations are under way may miss their first events.
void observe(const struct observer *observer);

// Has `start` called before the first device_opened, for an observer that cannot start sooner.
void observe_on_first_use(void (*start)(void));

// NOTE_WORDS words that the observer has to itself, and that start as zeros.
void *notes_on(const struct operation *operation, const struct observer *observer);

// --- For the core ---

void tell_device_opened(struct device *device);

// True on a proxy's thread.
extern _Thread_local bool thread_serves_kernels;

extern __attribute__((visibility("hidden"))) struct observers {
  _Atomic size_t count;
  const struct observer *at[MOST_OBSERVERS];
  bool forbid_ahead, want_items;
} observers;

static inline bool is_observed(void) { return __builtin_expect(observers.count != 0, false); }

#define NOTIFY(event, ...)                                                                         \
  do {                                                                                             \
    FOR_EACH (listener, observers)                                                                 \
      if ((*listener)->event)                                                                      \
        (*listener)->event(__VA_ARGS__);                                                           \
  } while (0)

// The operation is the calling thread's `activity`.
void operation_begin(struct operation *operation, enum operation_kind kind, struct device *device);

// False, with nothing done, if nobody listens or the routine concerns only the host.
static inline bool routine_begin(struct operation *operation, struct device *device) {
  if (!is_observed() || !device)
    return false;
  operation_begin(operation, OPERATION_ROUTINE, device);
  return true;
}

// `action` is NULL if there is none to tell.
void routine_end(const struct operation *operation, const struct memory_action *action);

#endif
