// When work is done. The double takes the order that is least kind to a missing dependence:
//
// A kernel starts as soon as its queue lets it, on a thread of its own. A copy that comes while a
// kernel is running does likewise. Any other is not made before somebody waits for it.
#include "double.h"

#include <pthread.h>
#include <unistd.h>

enum { FAILING_BYTES = 12345, LINGER_US = 50 * 1000 };

static VECTOR(struct work *) unfinished; // the oldest first
static VECTOR(struct work *) launched;   // kernels that no thread has taken yet
static size_t running_kernels;

// --- Questions about work ---

bool any_work(work_test *test, const void *subject) {
  FOR_EACH (work, unfinished)
    if (test(*work, subject))
      return true;
  return false;
}

bool completes(const struct work *work, const void *signal) { return work->done == signal; }
bool is_queued_in(const struct work *work, const void *queue) { return work->queue == queue; }

bool runs_in(const struct work *work, const void *executable) {
  return work->kernel && work->kernel->executable == executable;
}

bool waits_for(const struct work *work, const void *signal) {
  for (int i = 0; i < MOST_DEPENDENCES; i++)
    if (signal && work->after[i] == signal)
      return true;
  return false;
}

static bool copy_waits_for(const struct work *work, const void *signal) {
  return work->type == COPY && waits_for(work, signal);
}

static bool has_row_in(const struct work *copy, struct rows rows, struct range range) {
  uintptr_t first = (uintptr_t)rows.first;
  size_t row = range.begin < first + copy->width || !rows.pitch
                   ? 0
                   : (range.begin - first - copy->width) / rows.pitch + 1;
  first += row * rows.pitch;
  return rows.first && row < copy->count && first < range.end && range.begin < first + copy->width;
}

bool touches(const struct work *work, const void *subject) {
  const struct range *range = subject;
  if (work->type == DISPATCH)
    return range_contains(*range, range_of(work->packet.kernarg_address, 1));
  return has_row_in(work, work->to, *range) || has_row_in(work, work->from, *range);
}

// Whether `later` cannot start until `earlier` has completed.
static bool must_follow(const struct work *later, const struct work *earlier) {
  return waits_for(later, earlier->done) ||
         (later->queue && later->queue == earlier->queue && earlier->index < later->index &&
          (HEADER(&later->packet, BARRIER) || earlier->type == BARRIER));
}

// Marks all that `work` waits for, however indirectly.
static void mark_forerunners(const struct work *work) {
  for (size_t i = unfinished.count; i--;) {
    struct work *earlier = unfinished.at[i];
    earlier->is_marked = earlier != work && must_follow(work, earlier);
    for (size_t j = i + 1; j < unfinished.count && !earlier->is_marked; j++)
      earlier->is_marked = unfinished.at[j]->is_marked && must_follow(unfinished.at[j], earlier);
  }
}

static bool overwrites(const struct work *writer, const struct work *other) {
  for (size_t row = 0; row < writer->count; row++) {
    struct range range = range_of(writer->to.first + row * writer->to.pitch, writer->width);
    if (touches(other, &range))
      return true;
  }
  return false;
}

void check_for_races(const struct work *copy, const char *function) {
  mark_forerunners(copy);
  FOR_EACH (other, unfinished)
    if ((*other)->type == COPY && !(*other)->is_marked &&
        (overwrites(copy, *other) || overwrites(*other, copy)))
      violation(function,
                "%zu bytes from %p to %p: it races with an earlier copy, of %zu from %p to %p",
                copy->width, copy->from.first, copy->to.first, (*other)->width,
                (*other)->from.first, (*other)->to.first);
}

// --- Doing it ---

static void complete(struct work *work) {
  size_t kept = 0;
  FOR_EACH (other, unfinished)
    if (*other != work)
      unfinished.at[kept++] = *other;
  unfinished.count = kept;
  if (work->done) {
    work->done->value--;
    work->done->is_unreleased =
        work->type == DISPATCH &&
        HEADER(&work->packet, SCRELEASE_FENCE_SCOPE) != HSA_FENCE_SCOPE_SYSTEM;
  }
  free(work->arguments);
  free(work);
  announce_change();
}

// A kernel that fails stays unfinished for ever.
static void dispatch(struct work *work) {
  unlock();
  bool has_ended = run_kernel(work);
  if (has_option("linger"))
    usleep(LINGER_US);
  lock();
  if (!has_ended)
    return;
  RULE(memcmp(work->arguments, work->packet.kernarg_address,
              work->kernel->descriptor.argument_bytes) == 0,
       "a kernel's arguments have changed before it has completed");
  trace("end of %s", work->kernel->name);
  running_kernels--;
  complete(work);
  advance();
}

// These threads never end: the simulator calls libomp, which takes a caller's end for a reason to
// free what other threads still use.
static void *run_kernels(void *unused) {
  lock();
  for (;;) {
    while (!launched.count)
      wait_for_change(NS_PER_SECOND);
    dispatch(launched.at[--launched.count]);
  }
}

static void launch(struct work *work) {
  static size_t threads;
  PUSH(launched, work);
  announce_change();
  if (++running_kernels > threads) {
    threads++;
    RULE(pthread_create(&(pthread_t){0}, NULL, run_kernels, NULL) == 0,
         "the host has no thread left");
  }
}

static void do_copy(struct work *copy) {
  for (int i = 0; i < MOST_DEPENDENCES; i++)
    RULE(!copy->after[i] || !copy->after[i]->is_unreleased,
         "a copy follows a kernel whose release fence is not the system's");
  for (size_t row = 0; row < copy->count; row++)
    memcpy(copy->to.first + row * copy->to.pitch, copy->from.first + row * copy->from.pitch,
           copy->width);
  if (copy->width == FAILING_BYTES && has_option("copy-error"))
    copy->done->value = 0;
  complete(copy);
}

static bool has_dependences(const struct work *work) {
  for (int i = 0; i < MOST_DEPENDENCES; i++)
    if (work->after[i] && work->after[i]->value != 0)
      return true;
  return false;
}

static bool holds_back(const struct work *earlier, const void *packet) {
  const struct work *later = packet;
  return earlier->queue == later->queue && !waits_for(later, earlier->done) &&
         must_follow(later, earlier);
}

static void want_forerunners(const struct work *work) {
  mark_forerunners(work);
  FOR_EACH (other, unfinished)
    (*other)->is_wanted |= (*other)->is_marked;
}

// False if it can go no further for now.
static bool step(struct work *work) {
  if (work->type == COPY) {
    if (has_dependences(work) || !work->is_wanted)
      return false;
    do_copy(work);
  } else if (!work->has_started) {
    if (work->index != work->queue->read || any_work(holds_back, work))
      return false;
    consume(work);
    work->has_started = true;
    if (work->type == BARRIER)
      want_forerunners(work);
    else
      launch(work);
  } else {
    if (work->type == DISPATCH || has_dependences(work))
      return false;
    complete(work);
  }
  return true;
}

// The newest goes first, if it may.
void advance(void) {
  for (size_t i = unfinished.count; i;)
    i = step(unfinished.at[i - 1]) ? unfinished.count : i - 1;
}

void want(const struct signal *signal) {
  FOR_EACH (work, unfinished)
    if ((*work)->done == signal && !(*work)->is_wanted) {
      (*work)->is_wanted = true;
      want_forerunners(*work);
    }
  advance();
}

void submit(struct work work, const char *function) {
  if (work.done && (work.done->rung || work.done->value < 1))
    violation(function, "the completion signal is down already, or a doorbell");
  if (waits_for(&work, work.done) || (work.type == COPY && any_work(copy_waits_for, work.done)))
    violation(function, "the work, or an earlier copy, waits for its completion signal");
  if (work.type == COPY)
    check_for_races(&work, function);
  work.is_wanted = work.type == COPY && running_kernels;
  PUSH(unfinished, memcpy(NEW(struct work), &work, sizeof work));
  advance();
}
