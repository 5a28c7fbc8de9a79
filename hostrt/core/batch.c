// Segments are sorted by device address and joined into runs, each of which one transfer could
// move. Runs that repeat at a constant pitch then travel as the rows of one transfer, which touches
// nothing between them. The others are joined further, if their slack allows.
#include "batch.h"
#include "pipeline.h"
#include "support/copying.h"
#include "transfer.h"

#include <string.h>

// What a row and a transfer cost, as bytes on the bus: a smaller gap is cheaper to carry along.
enum { ROW_COST = 256, TRANSFER_COST = 16 << 10 };

// Fewer rows are no faster than their own transfers. A period is the runs of one struct of an
// array; looking for longer ones slows down batches that have none.
enum { FEWEST_ROWS = 4, LONGEST_PERIOD = 8 };

struct slice {
  const struct segment *begin, *end;
};

struct run {
  char *device;
  size_t size;
  const void *allocation;
  uint32_t slack;
  struct slice data, pointers;
};

void batch_keep_pointer(struct batch *batch, void *host) {
  struct kept_pointer kept = {.host = host};
  memcpy((void *)&kept.value, host, sizeof kept.value);
  PUSH(batch->kept, kept);
}

static bool has_allocation(const segment_list *list) {
  FOR_EACH (segment, *list)
    if (segment->allocation)
      return true;
  return false;
}

bool batch_has_transfers(const struct batch *batch) {
  return has_allocation(&batch->data) || has_allocation(&batch->pointers);
}

void batch_destroy(struct batch *batch) {
  free(batch->data.at);
  free(batch->sections.at);
  free(batch->pointers.at);
  free(batch->kept.at);
}

// --- Making runs ---

static int compare_segments(const void *first, const void *second) {
  const struct segment *a = first, *b = second;
  return a->device != b->device ? (a->device > b->device ? 1 : -1)
                                : (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void sort(segment_list *list) {
  for (size_t i = 1; i < list->count; i++) {
    if (list->at[i].device < list->at[i - 1].device) {
      qsort(list->at, list->count, sizeof *list->at, compare_segments);
      return;
    }
  }
}

// Leaves an allocation's sorted segments disjoint, so that their ends are in order too.
static void trim_overlaps(segment_list *list) {
  size_t kept = 0;
  FOR_EACH (segment, *list) {
    const struct segment *last = kept ? &list->at[kept - 1] : NULL;
    size_t overlap = last && last->allocation == segment->allocation
                         ? MAX(last->device + last->size - segment->device, 0)
                         : 0;
    if (overlap >= segment->size)
      continue;
    segment->device += overlap;
    segment->host += overlap;
    segment->size -= overlap;
    list->at[kept++] = *segment;
  }
  list->count = kept;
}

static bool may_join(const struct run *run, const struct run *next, size_t widest_gap) {
  return next->allocation == run->allocation &&
         next->device - MIN(next->slack, widest_gap) <= run->device + run->size;
}

static void join(struct run *run, const struct run *next) {
  run->size = MAX(run->size, (size_t)(next->device - run->device) + next->size);
  run->data.end = next->data.end;
  run->pointers.end = next->pointers.end;
}

typedef VECTOR(struct run) run_list;

static run_list make_runs(const struct batch *batch) {
  run_list runs = {0};
  const struct segment *data = batch->data.at, *data_end = data + batch->data.count;
  const struct segment *pointer = batch->pointers.at,
                       *pointers_end = pointer + batch->pointers.count;
  while (data < data_end || pointer < pointers_end) {
    bool is_data = pointer == pointers_end || (data < data_end && data->device <= pointer->device);
    const struct segment *segment = is_data ? data : pointer;
    struct run next = {segment->device, segment->size,          segment->allocation,
                       segment->slack,  {data, data + is_data}, {pointer, pointer + !is_data}};
    data = next.data.end;
    pointer = next.pointers.end;
    if (runs.count && may_join(&runs.at[runs.count - 1], &next, ROW_COST))
      join(&runs.at[runs.count - 1], &next);
    else
      PUSH(runs, next);
  }
  return runs;
}

// --- The host's side of a run ---

// The segments that have a byte in this part of the device's memory.
static struct slice within(struct slice slice, const char *device, size_t size) {
  for (const struct segment *high = slice.end; slice.begin < high;) {
    const struct segment *middle = slice.begin + (high - slice.begin) / 2;
    if (middle->device + middle->size <= device)
      slice.begin = middle + 1;
    else
      high = middle;
  }
  const struct segment *end = slice.begin;
  while (end < slice.end && end->device < device + size)
    end++;
  return (struct slice){slice.begin, end};
}

// `staged` stands for `size` bytes at `device`, and `host` for the segment.
static void copy_overlap(enum direction direction, char *staged, const char *device, size_t size,
                         const struct segment *segment, char *host) {
  const char *begin = MAX(device, segment->device);
  size_t length = MIN(device + size, segment->device + segment->size) - begin;
  staged += begin - device;
  host += begin - segment->device;
  memcpy(direction == HOST_TO_DEVICE ? staged : host, direction == HOST_TO_DEVICE ? host : staged,
         length);
}

static void gather(const void *state, size_t offset, char *staged, size_t size) {
  const struct run *run = state;
  const char *device = run->device + offset;
  for (struct slice data = within(run->data, device, size); data.begin < data.end; data.begin++)
    copy_overlap(HOST_TO_DEVICE, staged, device, size, data.begin, data.begin->host);
  for (struct slice set = within(run->pointers, device, size); set.begin < set.end; set.begin++)
    copy_overlap(HOST_TO_DEVICE, staged, device, size, set.begin, (char *)&set.begin->host);
}

static void scatter(const void *state, size_t offset, char *staged, size_t size) {
  const struct run *run = state;
  const char *device = run->device + offset;
  for (struct slice data = within(run->data, device, size); data.begin < data.end; data.begin++)
    copy_overlap(DEVICE_TO_HOST, staged, device, size, data.begin, data.begin->host);
}

// Has a small run gathered now, or scattered once the queue is finished.
static void stage_run(struct queue *queue, enum direction direction, const struct run *run,
                      char *staged) {
  if (direction == HOST_TO_DEVICE) {
    gather(run, 0, staged, run->size);
    return;
  }
  for (const struct segment *at = run->data.begin; at < run->data.end; at++)
    PUSH(queue->deliveries,
         (struct delivery){at->host, staged + (at->device - run->device), at->size, .rows = 1});
}

// --- Transfers ---

static void send_segment(struct queue *queue, enum direction direction,
                         const struct segment *segment) {
  if (direction == HOST_TO_DEVICE)
    queue_upload(queue, segment->device, segment->host, segment->size);
  else
    queue_download(queue, segment->host, segment->device, segment->size);
}

static void send_run(struct queue *queue, enum direction direction, const struct run *run) {
  bool is_upload = direction == HOST_TO_DEVICE;
  if (run->data.end - run->data.begin == 1 && run->pointers.begin == run->pointers.end) {
    send_segment(queue, direction, run->data.begin);
  } else if (run->size > LARGEST_UNDIVIDED) {
    pipeline_copy(queue, direction, run->device, run->size,
                  (struct host_side){.move = is_upload ? gather : scatter, run});
  } else {
    char *staged = queue_stage(queue, direction, run->size);
    stage_run(queue, direction, run, staged);
    queue_copy(queue, direction, is_upload ? run->device : staged, is_upload ? staged : run->device,
               run->size);
  }
}

// `rows` repeats of `period` runs each.
struct pattern {
  size_t period, rows;
};

// The pattern with the most rows that starts at this run; all zeros if none has enough.
static struct pattern find_pattern(const struct run *first, const struct run *end) {
  struct pattern best = {0};
  size_t count = end - first;
  for (size_t period = 1; period <= LONGEST_PERIOD && period * MAX(FEWEST_ROWS, best.rows) <= count;
       period++) {
    if (first[period - 1].size > WIDEST_ROW)
      break;
    ptrdiff_t pitch = first[period].device - first->device;
    size_t matched = 0;
    while (matched < count && first[matched].allocation == first->allocation &&
           (matched < period || (first[matched].size == first[matched - period].size &&
                                 first[matched].device - first[matched - period].device == pitch)))
      matched++;
    if (matched / period >= FEWEST_ROWS && matched / period > best.rows)
      best = (struct pattern){period, matched / period};
  }
  return best;
}

// The rows lie side by side in the staging buffer.
static void copy_rows(struct queue *queue, enum direction direction, char *device, char *staged,
                      size_t width, size_t rows, size_t pitch) {
  if (direction == HOST_TO_DEVICE)
    queue_copy_rows(queue, direction, device, staged, width, (struct axis){rows, pitch, width});
  else
    queue_copy_rows(queue, direction, staged, device, width, (struct axis){rows, width, pitch});
}

static void send_rows(struct queue *queue, enum direction direction, const struct run *first,
                      struct pattern pattern) {
  size_t width = first->size, pitch = first[pattern.period].device - first->device;
  for (size_t row = 0, count; row < pattern.rows; row += count) {
    count = MIN(pattern.rows - row, STAGING_BYTES / width);
    char *staged = queue_stage(queue, direction, count * width);
    for (size_t i = 0; i < count; i++)
      stage_run(queue, direction, &first[(row + i) * pattern.period], staged + i * width);
    copy_rows(queue, direction, first->device + row * pitch, staged, width, count, pitch);
  }
}

void send_section(struct queue *queue, enum direction direction, struct section section) {
  size_t width = section.width, pitch = section.host_pitch;
  for (size_t row = 0, count; row < section.rows; row += count) {
    count = MIN(section.rows - row, STAGING_BYTES / width);
    char *staged = queue_stage(queue, direction, count * width), *host = section.host + row * pitch;
    if (direction == HOST_TO_DEVICE)
      copy_strided(staged, width, host, pitch, width, count);
    else
      PUSH(queue->deliveries, (struct delivery){host, staged, width, count, pitch});
    copy_rows(queue, direction, section.device + row * section.device_pitch, staged, width, count,
              section.device_pitch);
  }
}

static void send_runs(struct queue *queue, enum direction direction, const struct run *next,
                      const struct run *end) {
  while (next < end) {
    struct pattern pattern = find_pattern(next, end);
    for (size_t i = 0; i < pattern.period; i++)
      send_rows(queue, direction, next + i, pattern);
    next += pattern.period * pattern.rows;
    if (pattern.rows)
      continue;
    struct run run = *next++;
    while (next < end && may_join(&run, next, TRANSFER_COST))
      join(&run, next++);
    send_run(queue, direction, &run);
  }
}

// Sends the segments that have no allocation, in their order, and leaves the others.
static void send_loose(struct batch *batch, struct queue *queue, enum direction direction) {
  size_t data = 0, pointers = 0;
  FOR_EACH (segment, batch->data) {
    if (segment->allocation)
      batch->data.at[data++] = *segment;
    else
      send_segment(queue, direction, segment);
  }
  FOR_EACH (pointer, batch->pointers) {
    if (pointer->allocation)
      batch->pointers.at[pointers++] = *pointer;
    else
      queue_set_device_pointer(queue, pointer->device, pointer->host);
  }
  batch->data.count = data;
  batch->pointers.count = pointers;
}

void batch_run(struct batch *batch, struct queue *queue, enum direction direction) {
  FOR_EACH (section, batch->sections)
    send_section(queue, direction, *section);
  send_loose(batch, queue, direction);
  sort(&batch->data);
  sort(&batch->pointers);
  trim_overlaps(&batch->data);
  run_list runs = make_runs(batch);
  send_runs(queue, direction, runs.at, runs.at + runs.count);
  free(runs.at);
  FOR_EACH (kept, batch->kept)
    queue_set_host_pointer(queue, kept->host, kept->value);
  batch->data.count = batch->sections.count = batch->pointers.count = batch->kept.count = 0;
}
