// A kernel writes the device's clock into a ring in its workspace (deviceRTL/lap.h), at the place
// that its serial number gives. So a launch makes no further call to the driver, and the time has
// none of the launch's delay in it. The host fetches a ring when it comes round to a lap that it
// has not told of, or after a while.
//
// The two clocks are related by what the host knows: a kernel starts after its launch, and ends
// before the host sees it end.
#include "stopwatch.h"

// Of a program that is killed, so much goes untold. Less costs more transfers.
#define COLLECTION_INTERVAL_NS NS_PER_SECOND

struct lap {
  enum { LAP_FREE, LAP_RUNNING, LAP_ENDED, LAP_TIMED } state;
  struct queue *queue;
  uint32_t serial;
  struct kernel_run run; // with the host's times until it is LAP_TIMED
};

struct ring {
  struct lap laps[FERRY_LAPS];
  uint32_t newest;
  uint64_t last_end_ns;
};

struct stopwatch {
  pthread_mutex_t lock; // recursive, since an observer that is being told may ask for more
  struct ring *rings[FERRY_QUEUES];
  backend_stream *stream;
  struct ferry_lap *fetched; // pinned
  int64_t offset_ns;         // from the device's clock to the host's
  uint64_t collected_ns;
};

static _Atomic bool is_enabled;

void stopwatch_enable(void) { is_enabled = true; }

uint32_t lap_serial(const struct lap *lap) { return lap->serial; }

// --- Collecting ---

static uint64_t nanoseconds(const struct device *device, uint64_t ticks) {
  uint64_t hz = device->info.clock_hz;
  return ticks / hz * NS_PER_SECOND + ticks % hz * NS_PER_SECOND / hz;
}

// A failure is left for the threads whose work it hits to report.
static bool fetch(struct stopwatch *watch, const struct queue *queue) {
  const struct backend *backend = queue->device->backend;
  backend_context *context = queue->device->context;
  return backend->copy(context, watch->stream, DEVICE_TO_HOST, watch->fetched,
                       queue->workspace->laps, sizeof queue->workspace->laps)
                 .code == STATUS_OK &&
         backend->synchronize(context, watch->stream).code == STATUS_OK;
}

// From the oldest.
#define FOR_EACH_LAP(lap, ring, wanted)                                                            \
  for (uint32_t step = 1, newest = (ring)->newest; step <= FERRY_LAPS; step++)                     \
    for (struct lap *lap = &(ring)->laps[(newest + step) % FERRY_LAPS];                            \
         lap && lap->state == (wanted); lap = NULL)

// Where the device's reading lies on the host's clock, as near to `offset` as can be.
static int64_t fit(const struct kernel_run *run, struct ferry_lap reading, int64_t offset) {
  return MIN(MAX(offset, (int64_t)(run->begin_ns - reading.begin)),
             (int64_t)(run->end_ns - reading.end));
}

static void time_laps(struct stopwatch *watch, struct ring *ring, const struct queue *queue) {
  bool is_fetched = fetch(watch, queue);
  FOR_EACH_LAP (lap, ring, LAP_ENDED) {
    struct ferry_lap *reading = &watch->fetched[lap->serial % FERRY_LAPS];
    reading->begin = nanoseconds(queue->device, reading->begin);
    reading->end = nanoseconds(queue->device, reading->end);
    lap->run.is_device_time &= is_fetched && reading->end >= reading->begin;
    if (lap->run.is_device_time)
      watch->offset_ns = fit(&lap->run, *reading, watch->offset_ns);
  }
  FOR_EACH_LAP (lap, ring, LAP_ENDED) {
    struct kernel_run *run = &lap->run;
    struct ferry_lap reading = watch->fetched[lap->serial % FERRY_LAPS];
    if (run->is_device_time) {
      run->begin_ns = MAX(reading.begin + fit(run, reading, watch->offset_ns), ring->last_end_ns);
      run->end_ns = run->begin_ns + (reading.end - reading.begin);
    } else {
      run->begin_ns = MIN(MAX(run->begin_ns, ring->last_end_ns), run->end_ns);
    }
    ring->last_end_ns = run->end_ns;
    lap->state = LAP_TIMED;
  }
}

static void collect_ring(struct stopwatch *watch, struct ring *ring, const struct queue *queue) {
  bool has_ended = false;
  FOR_EACH_LAP (lap, ring, LAP_ENDED)
    has_ended = true;
  if (has_ended)
    time_laps(watch, ring, queue);
  FOR_EACH_LAP (lap, ring, LAP_TIMED) {
    lap->state = LAP_FREE;
    NOTIFY(kernel_timed, &lap->run);
  }
}

void stopwatch_collect(struct device *device) {
  struct stopwatch *watch = device->stopwatch;
  if (!watch)
    return;
  pthread_mutex_lock(&watch->lock);
  watch->collected_ns = now_ns();
  for (size_t i = 0; i < FERRY_QUEUES; i++)
    if (watch->rings[i])
      collect_ring(watch, watch->rings[i], &device->queues.queues[i]);
  pthread_mutex_unlock(&watch->lock);
}

// --- Starting and stopping ---

static struct stopwatch *stopwatch_of(struct device *device) {
  static pthread_mutex_t creating = PTHREAD_MUTEX_INITIALIZER;
  if (device->stopwatch)
    return device->stopwatch;
  pthread_mutex_lock(&creating);
  if (!device->stopwatch) {
    struct stopwatch *watch = NEW(struct stopwatch);
    *watch = (struct stopwatch){PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .collected_ns = now_ns()};
    require(device->backend->create_stream(device->context, &watch->stream), "create a stream");
    require(device->backend->allocate(device->context, MEMORY_PINNED,
                                      FERRY_LAPS * sizeof *watch->fetched,
                                      (void **)&watch->fetched),
            "allocate pinned host memory");
    device->stopwatch = watch;
  }
  pthread_mutex_unlock(&creating);
  return device->stopwatch;
}

static void end(struct lap *lap) {
  lap->run.end_ns = now_ns();
  lap->state = LAP_ENDED;
}

// Only a chain can have a whole ring of kernels under way.
static void make_room(struct stopwatch *watch, struct ring *ring, struct queue *queue,
                      const struct lap *needed) {
  if (needed->state == LAP_RUNNING) {
    pthread_mutex_unlock(&watch->lock);
    queue_await(queue, queue->serial);
    pthread_mutex_lock(&watch->lock);
    FOR_EACH_LAP (lap, ring, LAP_RUNNING)
      end(lap);
  }
  collect_ring(watch, ring, queue);
}

struct lap *stopwatch_start(struct queue *queue, const struct operation *operation,
                            const struct kernel_launch *launch) {
  if (!is_enabled)
    return NULL;
  struct stopwatch *watch = stopwatch_of(queue->device);
  uint32_t serial = queue_next_serial(queue);
  pthread_mutex_lock(&watch->lock);
  struct ring *ring = watch->rings[queue->index] = watch->rings[queue->index] ?: NEW(struct ring);
  struct lap *lap = &ring->laps[serial % FERRY_LAPS];
  if (lap->state != LAP_FREE)
    make_room(watch, ring, queue, lap);
  uint64_t now = now_ns();
  if (now > watch->collected_ns + COLLECTION_INTERVAL_NS) {
    stopwatch_collect(queue->device);
    now = now_ns();
  }
  ring->newest = serial;
  *lap = (struct lap){LAP_RUNNING, queue, serial,
                      .run = {*operation, launch->shape, .begin_ns = now,
                              .is_device_time = launch->shape.mode != FERRY_MODE_BARE}};
  pthread_mutex_unlock(&watch->lock);
  return lap;
}

void stopwatch_stop(struct lap *lap, const struct operation *operation) {
  struct stopwatch *watch = operation->device->stopwatch;
  pthread_mutex_lock(&watch->lock);
  if (lap->state == LAP_RUNNING && lap->run.operation.id == operation->id)
    end(lap);
  pthread_mutex_unlock(&watch->lock);
  if (!operation->is_ahead)
    queue_use_up_serial(lap->queue, lap->serial);
}
