// A kernel writes the device's clock into a ring in its workspace (deviceRTL/lap.h), at the place
// that its serial number gives. So a launch makes no further call to the driver, and the time has
// none of the launch's delay in it. The host fetches a ring when it comes round to a lap that it
// has not told of, or after a while.
//
// The two clocks are related by what the host knows: a kernel starts after its launch, and ends
// before the host sees it end. Its last write to the ring may come a moment after that, which is
// less than a transfer takes to start.
#include "stopwatch.h"
#include "support/spin.h"

// Of a program that is killed, so much goes untold. Less costs more transfers.
#define COLLECTION_INTERVAL_NS NS_PER_SECOND

struct lap {
  enum { LAP_FREE, LAP_RUNNING, LAP_ENDED } state;
  uint32_t serial;
  struct kernel_run run; // with the host's times until it is collected
};

struct ring {
  pthread_mutex_t lock; // held while observers are told
  struct queue *queue;
  struct lap laps[FERRY_LAPS];
  uint32_t newest;
  uint64_t last_end_ns;
};

struct stopwatch {
  struct ring *_Atomic rings[FERRY_QUEUES];
  _Atomic uint64_t due_ns; // the next collection of all

  pthread_mutex_t fetching; // guards the rest
  backend_stream *stream;
  struct ferry_lap *fetched; // pinned
  int64_t offset_ns;         // from the device's clock to the host's
};

static _Atomic bool is_enabled;

void stopwatch_enable(void) { is_enabled = true; }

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

static void time_laps(struct stopwatch *watch, struct ring *ring) {
  const struct queue *queue = ring->queue;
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
  }
}

// The ring's lock is held.
static void collect(struct ring *ring) {
  bool has_ended = false;
  FOR_EACH_LAP (lap, ring, LAP_ENDED)
    has_ended = true;
  if (!has_ended)
    return;
  struct stopwatch *watch = ring->queue->device->stopwatch;
  pthread_mutex_lock(&watch->fetching);
  time_laps(watch, ring);
  pthread_mutex_unlock(&watch->fetching);
  FOR_EACH_LAP (lap, ring, LAP_ENDED) {
    NOTIFY(kernel_timed, &lap->run);
    lap->state = LAP_FREE;
  }
}

void stopwatch_collect(struct device *device) {
  struct stopwatch *watch = device->stopwatch;
  for (size_t i = 0; watch && i < FERRY_QUEUES; i++) {
    struct ring *ring = watch->rings[i];
    if (!ring)
      continue;
    pthread_mutex_lock(&ring->lock);
    collect(ring);
    pthread_mutex_unlock(&ring->lock);
  }
}

// --- Starting and stopping ---

static struct stopwatch *stopwatch_of(struct device *device) {
  static pthread_mutex_t creating = PTHREAD_MUTEX_INITIALIZER;
  if (device->stopwatch)
    return device->stopwatch;
  pthread_mutex_lock(&creating);
  if (!device->stopwatch) {
    struct stopwatch *watch = NEW(struct stopwatch);
    *watch = (struct stopwatch){.fetching = PTHREAD_MUTEX_INITIALIZER};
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

static struct ring *ring_of(struct stopwatch *watch, struct queue *queue) {
  if (!watch->rings[queue->index]) {
    struct ring *ring = NEW(struct ring);
    pthread_mutex_init(&ring->lock, NULL);
    ring->queue = queue;
    watch->rings[queue->index] = ring;
  }
  return watch->rings[queue->index];
}

// Only a chain can have a whole ring of kernels under way.
static void make_room(struct ring *ring, const struct lap *needed) {
  if (needed->state == LAP_RUNNING) {
    pthread_mutex_unlock(&ring->lock);
    queue_await(ring->queue, ring->queue->serial);
    pthread_mutex_lock(&ring->lock);
    FOR_EACH_LAP (lap, ring, LAP_RUNNING)
      end(lap);
  }
  collect(ring);
}

struct started_lap stopwatch_start(struct queue *queue, const struct operation *operation,
                                   const struct kernel_launch *launch) {
  if (!is_enabled)
    return (struct started_lap){0};
  struct stopwatch *watch = stopwatch_of(queue->device);
  uint64_t now = now_ns(), due = watch->due_ns;
  if (now > due &&
      atomic_compare_exchange_strong(&watch->due_ns, &due, now + COLLECTION_INTERVAL_NS))
    stopwatch_collect(queue->device);

  struct ring *ring = ring_of(watch, queue);
  uint32_t serial = queue_next_serial(queue);
  struct lap *lap = &ring->laps[serial % FERRY_LAPS];
  lock_soon(&ring->lock);
  // Places that are skipped must be free too, or the ring would no longer be in the order of time.
  for (uint32_t back = MIN(MAX(serial - ring->newest, 1), FERRY_LAPS); back-- > 0;)
    if (ring->laps[(serial - back) % FERRY_LAPS].state != LAP_FREE)
      make_room(ring, &ring->laps[(serial - back) % FERRY_LAPS]);
  ring->newest = serial;
  *lap = (struct lap){LAP_RUNNING, serial,
                      .run = {*operation, launch->shape, .begin_ns = now_ns(),
                              .is_device_time = launch->shape.mode != FERRY_MODE_BARE}};
  pthread_mutex_unlock(&ring->lock);
  return (struct started_lap){ring, serial, operation->id};
}

// make_room may have ended the lap, and given its place to another.
void stopwatch_stop(struct started_lap started) {
  if (!started.ring)
    return;
  struct lap *lap = &started.ring->laps[started.serial % FERRY_LAPS];
  lock_soon(&started.ring->lock);
  if (lap->state == LAP_RUNNING && lap->run.operation.id == started.operation)
    end(lap);
  pthread_mutex_unlock(&started.ring->lock);
}
