// Turns events into slices of the trace and totals of lines.
#include "profile.h"
#include "core/describe.h"
#include "core/stopwatch.h"
#include "lines.h"
#include "repeats.h"
#include "summary.h"
#include "support/spin.h"
#include "trace.h"

#include <errno.h>
#include <unistd.h>

// A host thread's track has the thread's number, and Linux has none this high.
enum { FIRST_STREAM_TRACK = 1 << 22 };

// In the name of a slice.
enum { MOST_NAMED_VARIABLES = 4 };

// After an error, the thread that has the lock may be the one that failed.
enum { LAST_WAIT_SECONDS = 1 };

struct notes {
  struct line *line;
  uint64_t begin_ns, transfers_ns;
  uint64_t comparing_ns; // is the profiler's, not the line's
};
_Static_assert(sizeof(struct notes) <= NOTE_WORDS * sizeof(uint64_t), "they fit");

static const struct observer observer;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_begun;                // in this process
static VECTOR(uint32_t) seen_streams; // a bit for each, by device
static _Thread_local uint64_t thread_track;

// --- Tracks ---

static void begin(void) {
  has_begun = true;
  struct status status = trace_open(settings()->profile, settings()->profile_limit_bytes);
  if (status.code == STATUS_BUSY)
    notice("FERRY_PROFILE: %s, so this one writes no trace; %%p in the name gives each its own",
           status.text);
  else if (status.code != STATUS_OK)
    fatal("FERRY_PROFILE: %s", status.text);
}

static uint64_t host_track(void) {
  if (!thread_track) {
    thread_track = gettid();
    trace_name_track(thread_track, gettid() == getpid() ? "main thread" : "host thread");
  }
  return thread_track;
}

static uint64_t stream_track(const struct operation *operation) {
  const struct device *device = operation->device;
  uint64_t track = FIRST_STREAM_TRACK + (uint64_t)device->number * FERRY_QUEUES + operation->stream;
  while (seen_streams.count <= (size_t)device->number)
    PUSH(seen_streams, 0);
  uint32_t *seen = &seen_streams.at[device->number];
  if (!(*seen >> operation->stream & 1)) {
    *seen |= 1u << operation->stream;
    char name[sizeof device->info.name + 48];
    snprintf(name, sizeof name, "device %d, stream %u (%s)", device->number, operation->stream,
             device->info.name);
    trace_name_track(track, name);
  }
  return track;
}

// --- Operations ---

static void end_operation(const struct operation *operation) {
  const struct notes *notes = notes_on(operation, &observer);
  uint64_t now = now_ns();
  lock_soon(&lock);
  notes->line->calls++;
  notes->line->host_ns += now - notes->begin_ns - notes->comparing_ns;
  slice_begin(host_track(), "construct", notes->begin_ns, now,
              operation->kind == OPERATION_TARGET ? FLOW_OUT : FLOW_NONE, operation->id);
  slice_name(notes->line->json);
  slice_end();
  pthread_mutex_unlock(&lock);
}

static void on_operation(const struct operation *operation, enum endpoint endpoint) {
  if (endpoint == ENDPOINT_BEGIN) {
    lock_soon(&lock);
    if (!has_begun)
      begin();
    struct line *line = line_of(operation);
    pthread_mutex_unlock(&lock);
    *(struct notes *)notes_on(operation, &observer) = (struct notes){line, .begin_ns = now_ns()};
  } else {
    end_operation(operation);
  }
}

static void on_kernel_timed(const struct kernel_run *run) {
  struct line *line = ((struct notes *)notes_on(&run->operation, &observer))->line;
  lock_soon(&lock);
  line_add_run(line, run);
  slice_begin(stream_track(&run->operation), "kernel", run->begin_ns, run->end_ns, FLOW_IN,
              run->operation.id);
  slice_name(line->json);
  slice_number("teams", run->shape.grid.teams);
  slice_number("threads", run->shape.thread_limit ?: run->shape.grid.threads);
  if (run->shape.registers)
    slice_number("registers", run->shape.registers);
  slice_text("mode", mode_text(run->shape.mode));
  if (!run->is_device_time)
    slice_text("clock", "host");
  slice_end();
  pthread_mutex_unlock(&lock);
}

// --- Transfers ---

struct group {
  const struct transfer *at;
  size_t count;
  uint64_t begin_ns, end_ns;
};

// The others go with a kernel, and take no time of their own.
static bool takes_time(const struct transfer *transfer) { return transfer->route == ROUTE_BUS; }

// Transfers that move together share the time by their sizes. Returns the bytes that have a share.
static uint64_t count_transfers(struct line *line, struct group group) {
  uint64_t bus_bytes = 0, ns = group.end_ns - group.begin_ns;
  for (size_t i = 0; i < group.count; i++)
    bus_bytes += takes_time(&group.at[i]) ? transfer_bytes(&group.at[i]) : 0;
  double ns_per_byte = bus_bytes ? (double)ns / (double)bus_bytes : 0;
  line->bus_bytes += bus_bytes;
  line->bus_ns += bus_bytes ? ns : 0;
  for (size_t i = 0; i < group.count; i++) {
    const struct transfer *transfer = &group.at[i];
    struct variable *variable = variable_of(line, transfer, i);
    size_t bytes = transfer_bytes(transfer);
    line->bytes[variable->direction] += bytes;
    variable->copies++;
    variable->bytes += bytes;
    variable->ns += takes_time(transfer) ? (uint64_t)(ns_per_byte * (double)bytes) : 0;
  }
  return bus_bytes;
}

static void draw_transfers(const struct operation *operation, struct line *line, struct group group,
                           uint64_t bus_bytes) {
  slice_begin(stream_track(operation), "copy", group.begin_ns, group.end_ns, FLOW_NONE, 0);
  const char *named[MOST_NAMED_VARIABLES];
  size_t count = 0;
  bool has_more = false, has_direction[3] = {0};
  for (size_t i = 0; i < group.count && !has_more; i++) {
    if (!takes_time(&group.at[i]))
      continue;
    const struct variable *variable = variable_of(line, &group.at[i], i);
    has_direction[variable->direction] = true;
    size_t known = 0;
    while (known < count && named[known] != variable->json)
      known++;
    has_more = known == MOST_NAMED_VARIABLES;
    if (known == count && !has_more) {
      slice_name(count ? ", " : "");
      slice_name(named[count++] = variable->json);
    }
  }
  slice_name(has_more ? " and more " : " ");
  slice_name(has_direction[HOST_TO_DEVICE] && has_direction[DEVICE_TO_HOST] ? "both ways"
             : has_direction[HOST_TO_DEVICE] ? direction_text(HOST_TO_DEVICE)
             : has_direction[DEVICE_TO_HOST] ? direction_text(DEVICE_TO_HOST)
                                             : direction_text(DEVICE_TO_DEVICE));
  slice_number("bytes", bus_bytes);
  slice_text("where", line->json);
  slice_end();
}

// Returns whether it has read any bytes.
static bool compare_transfers(struct line *line, struct group group) {
  bool has_read = false;
  for (size_t i = 0; i < group.count; i++) {
    enum comparison comparison = repeats_compare(&group.at[i]);
    has_read |= comparison != NOT_LOOKED_AT;
    if (comparison != CHANGED && comparison != UNCHANGED)
      continue;
    lock_soon(&lock);
    struct variable *variable = variable_of(line, &group.at[i], i);
    variable->compared++;
    variable->unchanged += comparison == UNCHANGED;
    pthread_mutex_unlock(&lock);
  }
  return has_read;
}

static void on_transfers(const struct operation *operation, enum endpoint endpoint,
                         const struct transfer *transfers, size_t count) {
  struct notes *notes = notes_on(operation, &observer);
  if (endpoint == ENDPOINT_BEGIN) {
    notes->transfers_ns = now_ns();
    return;
  }
  struct group group = {transfers, count, notes->transfers_ns, now_ns()};
  lock_soon(&lock);
  uint64_t bus_bytes = count_transfers(notes->line, group);
  if (bus_bytes)
    draw_transfers(operation, notes->line, group, bus_bytes);
  pthread_mutex_unlock(&lock);
  if (!compare_transfers(notes->line, group))
    return;
  uint64_t now = now_ns();
  notes->comparing_ns += now - group.end_ns;
  lock_soon(&lock);
  slice_begin(host_track(), "profiler", group.end_ns, now, FLOW_NONE, 0);
  slice_name("the profiler compares the data");
  slice_end();
  pthread_mutex_unlock(&lock);
}

// --- Beginning and ending ---

static VECTOR(struct device *) devices;

static void on_device_opened(struct device *device) {
  lock_soon(&lock);
  PUSH(devices, device);
  pthread_mutex_unlock(&lock);
}

static void on_image_unloading(const struct module *module) {
  lock_soon(&lock);
  lines_forget_addresses();
  pthread_mutex_unlock(&lock);
}

// In one write, so that the summaries of several processes do not mix.
static void print_summary(const char *file) {
  char *text;
  size_t length;
  FILE *out = allocated(open_memstream(&text, &length));
  fprintf(out, "ferry: profile of %s (process %d)", program_invocation_short_name, getpid());
  if (lines.count)
    fprintf(out, " on %s", devices.at[0]->info.name);
  if (file)
    fprintf(out, "; open %s in Perfetto", file);
  fputs(lines.count ? "\n" : "\nferry: it used no device\n", out);
  if (lines.count) {
    print_table(out);
    print_waste(out);
  }
  fclose(out);
  fflush(stdout);
  fwrite(text, 1, length, stderr);
  free(text);
}

static void on_program_ending(void) {
  if (!has_begun)
    return;
  FOR_EACH (device, devices)
    stopwatch_collect(*device);
  lock_soon(&lock);
  print_summary(trace_close());
  pthread_mutex_unlock(&lock);
}

static void on_program_failing(void) {
  if (pthread_mutex_timedlock(&lock, &(struct timespec){time(NULL) + LAST_WAIT_SECONDS + 1, 0}) ==
      0)
    trace_close();
}

static void before_fork(void) { lock_soon(&lock); }
static void in_parent(void) { pthread_mutex_unlock(&lock); }

// A child that offloads gets a profile of its own.
static void in_child(void) {
  trace_disown();
  lines_forget_addresses();
  lines.count = seen_streams.count = thread_track = 0;
  has_begun = false;
  pthread_mutex_unlock(&lock);
}

static const struct observer observer = {.device_opened = on_device_opened,
                                         .image_unloading = on_image_unloading,
                                         .operation = on_operation,
                                         .transfers = on_transfers,
                                         .kernel_timed = on_kernel_timed,
                                         .program_ending = on_program_ending,
                                         .program_failing = on_program_failing,
                                         .allows_ahead = true};

void profile_start(void) {
  begin();
  pthread_atfork(before_fork, in_parent, in_child);
  stopwatch_enable();
  observe(&observer);
}
