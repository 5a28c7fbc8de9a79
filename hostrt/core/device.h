// The devices that the program sees.
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include "pipeline.h"
#include "pool.h"
#include "queue.h"
#include "table.h"

#include <stdatomic.h>

struct device {
  const struct backend *backend;
  int index;  // the back end's number for it
  int number; // OpenMP's
  struct device_info info;
  struct settings settings; // with the variables' forms for this device applied

  // The registry's generation when its binaries were last loaded here; 0 until the device is open.
  _Atomic uint64_t generation;
  pthread_mutex_t loading;

  backend_context *context;
  bool shares_host_memory; // the program requires unified_shared_memory
  struct pool pool;
  struct table table;
  struct queue_set queues;
  struct pipelines pipelines;
  struct ferry_heap *heap; // a device address
  uint64_t heap_units;
  struct proxy *_Atomic proxy;         // NULL until an image needs it
  struct stopwatch *_Atomic stopwatch; // NULL until a kernel is timed
};

// Starts the drivers that the program may turn out to need, in one of two calls: from libferry's
// constructor, and when the executable registers its images.
void start_drivers(bool is_executables_turn);

// Finds the devices the first time. Without one that can run the program, it says why, or ends the
// program if OMP_TARGET_OFFLOAD is mandatory.
int device_count(void);

// That whose context the program had made current by then, or else the ranks of a node take turns.
int device_of_rank(void);

// NULL if there is none of that number. The device may not be open yet.
struct device *device_at(int64_t number);

// omp_initial_device is -1.
static inline bool is_host_number(int64_t number) {
  return number == -1 || number == device_count();
}

static inline bool device_is_open(struct device *device) { return device->generation != 0; }

// The device, open and with the program's images loaded, or NULL if the number stands for the host.
struct device *device_for(int64_t number);

// Whether this process is the child of one that had opened a device. It must not touch any.
bool devices_are_inherited(void);

// Ends the program if the device has no room. `purpose` completes "for ...".
void *device_allocate(struct device *device, size_t size, const char *purpose);

// The simulator's table of operations, or why it cannot be loaded.
struct status load_simulator(const struct backend **backend);

#endif
