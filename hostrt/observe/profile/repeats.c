// A sample of the bytes can show that they have changed, and costs next to nothing. Only memory
// whose sample has once stayed the same is read in full, and only that can show it unchanged.
#include "repeats.h"
#include "support/spin.h"

#include <string.h>

// Less is likely a flag or a few scalars, which a program has to copy to learn that they stand.
enum { SMALLEST_COMPARED = 256 };

// Copies are looked at in runs, since each is compared with the one before.
enum { FIRST_RUN = 10, LATER_RUN = 5 };

enum { SAMPLES = 64, SAMPLE_BYTES = 32 };

// The ranges that are remembered. A new one pushes out the longest unused of its set.
enum { SET_BITS = 10, WAYS = 4 };

struct fingerprint {
  uint64_t sample, whole; // 0 if it was not taken
};

struct history {
  const struct device *device;
  const char *host;
  size_t size;
  uint64_t copies, last_use;
  struct fingerprint last;
  bool has_repeated;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct history histories[1 << SET_BITS][WAYS];
static uint64_t uses;

// --- Fingerprints ---

static uint64_t mix(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9e3779b97f4a7c15u;
  return state ^ state >> 32;
}

// Four chains of multiplications keep a core busy.
static uint64_t hash(uint64_t seed, const char *bytes, size_t size) {
  uint64_t chains[4] = {seed, 1, 2, 3}, words[COUNT_OF(chains)];
  const size_t stride = sizeof words;
  for (; size >= stride; bytes += stride, size -= stride) {
    memcpy(words, bytes, sizeof words);
    for (size_t i = 0; i < COUNT_OF(chains); i++)
      chains[i] = mix(chains[i], words[i]);
  }
  memset(words, 0, sizeof words);
  memcpy(words, bytes, size);
  for (size_t i = 0; i < COUNT_OF(chains); i++)
    seed = mix(mix(seed, chains[i]), words[i]);
  return seed;
}

// Rows of host memory.
struct view {
  const char *begin;
  size_t width, rows, pitch;
};

static uint64_t hash_whole(struct view view) {
  uint64_t state = 1;
  for (size_t row = 0; row < view.rows; row++)
    state = hash(state, view.begin + row * view.pitch, view.width);
  return state ?: 1;
}

static uint64_t hash_sample(struct view view) {
  size_t width = MIN(view.width, SAMPLE_BYTES);
  uint64_t state = 1;
  for (size_t i = 0; i < SAMPLES; i++)
    state = hash(state,
                 view.begin + (view.rows - 1) * i / (SAMPLES - 1) * view.pitch +
                     (view.width - width) * i / (SAMPLES - 1),
                 width);
  return state ?: 1;
}

// --- Histories ---

// The lock is held.
static struct history *history_of(const struct device *device, const char *host, size_t size) {
  struct history *set =
      histories[mix(mix(size, (uintptr_t)host), (uintptr_t)device) >> (64 - SET_BITS)];
  struct history *history = set;
  for (struct history *way = set; way < set + WAYS; way++) {
    if (way->host == host && way->size == size && way->device == device) {
      way->last_use = ++uses;
      return way;
    }
    history = way->last_use < history->last_use ? way : history;
  }
  *history = (struct history){device, host, size, .last_use = ++uses};
  return history;
}

// The later runs start at the powers of 4.
static bool is_looked_at(uint64_t copy) {
  return copy < FIRST_RUN || copy - (1ull << ((63 - __builtin_clzll(copy)) & ~1)) < LATER_RUN;
}

enum comparison repeats_compare(const struct transfer *transfer) {
  size_t size = transfer_bytes(transfer);
  if (size < SMALLEST_COMPARED || direction_of(transfer) == DEVICE_TO_DEVICE)
    return NOT_LOOKED_AT;
  bool is_upload = direction_of(transfer) == HOST_TO_DEVICE;
  const struct device *device = transfer->to_device ?: transfer->from_device;
  struct view view = {is_upload ? transfer->from : transfer->to, transfer->width,
                      transfer->rows.count,
                      is_upload ? transfer->rows.from_pitch : transfer->rows.to_pitch};

  lock_soon(&lock);
  struct history *history = history_of(device, view.begin, size), before = *history;
  history->copies++;
  history->last = (struct fingerprint){0};
  pthread_mutex_unlock(&lock);
  if (!is_looked_at(before.copies))
    return NOT_LOOKED_AT;

  struct fingerprint now = {.sample = hash_sample(view)};
  bool has_repeated = before.has_repeated || now.sample == before.last.sample;
  if (has_repeated)
    now.whole = hash_whole(view);
  lock_soon(&lock);
  history = history_of(device, view.begin, size);
  history->last = now;
  history->has_repeated = has_repeated;
  pthread_mutex_unlock(&lock);

  if (before.last.whole)
    return now.whole == before.last.whole ? UNCHANGED : CHANGED;
  return before.last.sample && now.sample != before.last.sample ? CHANGED : UNDECIDED;
}
