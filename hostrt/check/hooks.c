// The checks of each access. This is where the checker's time goes.
//
// A word remembers its last write, and the first read since then that nothing has overtaken. Later
// readers thus store nothing, so that cores which read the same data do not fight over its shadow.
#include "access.h"
#include "pairing.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

// Part of an access: within one word, or eight aligned bytes. `value` is what a write stores.
struct unit {
  uintptr_t address;
  size_t size;
  uint64_t value;
};

// Passing on the original would have it built in memory for every access, not just the odd one.
INLINE struct access copy_of(struct access access) {
  return (struct access){access.lane, access.address, access.size, access.tag};
}

enum outcome { OUTCOME_FINE, OUTCOME_UNWRITTEN, OUTCOME_STALE, OUTCOME_REFUSED };

// The states of a unit's words are taken side by side.
INLINE uint16_t in_each_word(struct unit unit, uint8_t bits) {
  return unit.size == 8 ? bits * 0x101 : bits;
}

INLINE uint16_t peek_states(const uint8_t *states, struct unit unit) {
  return unit.size == 8 ? PEEK(*(const uint16_t *)states) : PEEK(*states);
}

// Threads may well write different bytes of one word at once.
INLINE void change_states(uint8_t *states, struct unit unit, uint16_t now, uint16_t clear,
                          uint16_t set) {
  uint16_t next = (now & ~clear) | set;
  if (next == now)
    return;
  if (unit.size == 8) {
    POKE(*(uint16_t *)states, next);
  } else if (unit.size == WORD_BYTES) {
    POKE(*states, next);
  } else {
    __atomic_fetch_and(states, ~clear, __ATOMIC_RELAXED);
    __atomic_fetch_or(states, set, __ATOMIC_RELAXED);
  }
}

INLINE union record record_of(struct access access, uint8_t bytes, bool is_quiet) {
  uint32_t site = site_of(access);
  bool signals = access.tag & TAG_ATOMIC && access.tag & TAG_WRITES;
  return (union record){.time =
                            signals ? stamp_of_atomic_write(access.lane) : access.lane->team->now,
                        .thread = access.lane->thread,
                        .bytes = bytes,
                        .is_atomic = !!(access.tag & TAG_ATOMIC),
                        .is_quiet = is_quiet,
                        .site = site <= UINT16_MAX ? site : 0};
}

INLINE enum order conflict(struct access access, union record earlier, uint8_t bytes,
                           bool is_shared) {
  bool can_conflict = earlier.bytes & bytes && !(earlier.is_atomic && access.tag & TAG_ATOMIC);
  return can_conflict ? order_of(access.lane, earlier, is_shared) : ORDERED;
}

INLINE void record_read(struct access access, struct tile *tile, struct unit unit, bool is_shared,
                        bool is_sound) {
  struct lane_notes *lane = access.lane;
  uint8_t bytes = byte_mask(unit.address, unit.size);
  union record write = peek_record(record_at(tile->writes, unit.address));
  enum order order = conflict(access, write, bytes, is_shared);
  if (order != ORDERED)
    report_race(copy_of(access), (struct race){write, true, write.is_quiet, order});

  union record *place = record_at(tile->reads, unit.address), read = peek_record(place);
  bool is_atomic = access.tag & TAG_ATOMIC;
  if ((is_atomic || !read.is_atomic) && order_of(lane, read, is_shared) != ORDERED)
    return;
  bool is_quiet = is_sound && !is_atomic && write.time < lane->launch_start;
  POKE(place->bits, record_of(access, bytes, is_quiet).bits);
}

// The value is stored ahead of the record. A thread that meets the record then finds the value, and
// can tell whether its own is the same.
INLINE bool record_write(struct access access, struct tile *tile, struct unit unit, bool is_shared,
                         bool has_value) {
  uint8_t bytes = byte_mask(unit.address, unit.size);
  union record *writes = record_at(tile->writes, unit.address), write = peek_record(writes);
  union record *reads = record_at(tile->reads, unit.address), read = peek_record(reads);
  uint64_t old = 0;
  memcpy(&old, (void *)unit.address, unit.size);
  bool is_quiet = has_value && !(access.tag & TAG_READS) && old == unit.value;
  if (!(access.tag & (TAG_ATOMIC | TAG_MOVES)))
    memcpy((void *)unit.address, &unit.value, unit.size);
  enum order order;
  if ((order = conflict(access, write, bytes, is_shared)) != ORDERED)
    report_race(copy_of(access), (struct race){write, true, is_quiet, order});
  else if ((order = conflict(access, read, bytes, is_shared)) != ORDERED)
    report_race(copy_of(access), (struct race){read, false, is_quiet, order});

  union record own = record_of(access, bytes, is_quiet);
  // Writing a value again does not undo the write that first set it.
  if (!(is_quiet && write.time == own.time && write.thread == own.thread && write.bytes == bytes))
    POKE(writes->bits, own.bits);
  // The record of a write to part of a word lasts only until a neighbour's, so the read is kept.
  bool keeps_read = unit.size < WORD_BYTES;
  union record kept = keeps_read ? read : (union record){0};
  kept.is_quiet = false;
  if (read.is_quiet || (!keeps_read && read.bits && !(access.tag & TAG_ATOMIC)))
    POKE(reads->bits, kept.bits);
  return is_quiet;
}

INLINE enum outcome check_unit(struct access access, struct unit unit, bool writes) {
  struct lane_notes *lane = access.lane;
  if (is_team_shared(lane->team, unit.address)) {
    if (writes)
      record_write(access, tile_of(unit.address), unit, true, true);
    else
      record_read(access, tile_of(unit.address), unit, true, false);
    return OUTCOME_FINE;
  }
  struct chunk *chunk = find_chunk(unit.address);
  size_t index = tile_index(unit.address), word = word_index(unit.address);
  uint16_t states = chunk ? peek_states(&chunk->tiles[index].states[word], unit) : 0;
  if (__builtin_expect(~states & in_each_word(unit, STATE_VALID), false)) {
    if (!admit(copy_of(access)))
      return OUTCOME_REFUSED;
    chunk = chunk ?: make_chunk(unit.address);
    states = peek_states(&chunk->tiles[index].states[word], unit);
  }
  struct tile *tile = &chunk->tiles[index];
  if (states & in_each_word(unit, STATE_PAIRED)) {
    if (PEEK(chunk->compared[index]) < lane->launch_start)
      pairing_compare(unit.address, lane->launch_start);
    states = peek_states(&tile->states[word], unit);
  }

  uint16_t bytes = in_each_word(unit, byte_mask(unit.address, unit.size));
  uint16_t stale = in_each_word(unit, STATE_STALE), unseen = in_each_word(unit, STATE_UNSEEN);
  enum outcome outcome = (states & bytes) == bytes ? OUTCOME_UNWRITTEN
                         : states & stale          ? OUTCOME_STALE
                                                   : OUTCOME_FINE;
  if (!writes) {
    change_states(&tile->states[word], unit, states, unseen, 0);
    record_read(access, tile, unit, false, outcome == OUTCOME_FINE);
    return outcome;
  }
  bool is_quiet = record_write(access, tile, unit, false, !(states & bytes));
  change_states(&tile->states[word], unit, states, bytes | stale, is_quiet ? 0 : unseen);
  return outcome;
}

INLINE void judge_read(struct access access, enum outcome outcome) {
  if (outcome == OUTCOME_UNWRITTEN && !(access.tag & TAG_MERGES))
    report_unwritten(copy_of(access));
  else if (outcome == OUTCOME_STALE)
    report_stale(copy_of(access));
}

INLINE enum outcome check_word(struct access access, uintptr_t address, size_t size,
                               const char *value) {
  struct unit unit = {address, .size = size};
  if (value)
    memcpy(&unit.value, value, size);
  return check_unit(access, unit, access.tag & TAG_WRITES);
}

// Of any size and alignment. A write stores the bytes at `source`, or with a `step` of 0 its first
// word again and again. A struct may have padding, so only a read without any value is an error.
static void check_words(struct access access, const char *source, size_t step) {
  bool is_unwritten = true, is_stale = false;
  FOR_EACH_PART (word, range_of((void *)access.address, access.size), WORD_BYTES) {
    const char *value = source ? source + step * (word.begin - access.address) : NULL;
    // Nearly all are whole words, whose constant size spares calls of memcpy.
    enum outcome outcome = range_size(word) == WORD_BYTES
                               ? check_word(access, word.begin, WORD_BYTES, value)
                               : check_word(access, word.begin, range_size(word), value);
    if (outcome == OUTCOME_REFUSED)
      return;
    is_unwritten &= outcome == OUTCOME_UNWRITTEN;
    is_stale |= outcome == OUTCOME_STALE;
  }
  if (access.tag & TAG_READS && access.size)
    judge_read(access, is_unwritten ? OUTCOME_UNWRITTEN : is_stale ? OUTCOME_STALE : OUTCOME_FINE);
}

INLINE bool is_on_stack(const struct lane_notes *lane, uintptr_t address) {
  return address - lane->stack < lane->stack_bytes;
}

// --- Reads ---

// Whether an earlier read has made all checks, and its record serves for this one too.
INLINE bool is_covered(const struct lane_notes *lane, uintptr_t address, size_t size) {
  struct chunk *chunk = find_chunk(address);
  if (!chunk)
    return false;
  union record read = peek_record(record_at(chunk->tiles[tile_index(address)].reads, address));
  return read.is_quiet && !(byte_mask(size < WORD_BYTES ? address : 0, size) & ~read.bytes) &&
         read.time >= lane->launch_start &&
         (read.time < lane->team_start || read.time >= lane->team_known);
}

#define DEFINE_READ(size)                                                                          \
  __attribute__((noinline)) static void check_read_##size(uintptr_t address, uint32_t tag,         \
                                                          struct lane_notes *lane) {               \
    struct access access = {lane, address, size,                                                   \
                            (tag & (TAG_SITE | TAG_MERGES | TAG_PARTIAL)) | TAG_READS};            \
    if (address % (size))                                                                          \
      check_words(copy_of(access), NULL, 0);                                                       \
    else                                                                                           \
      judge_read(access, check_unit(access, (struct unit){address, size, 0}, false));              \
  }                                                                                                \
                                                                                                   \
  static void hook_read_##size(uintptr_t address, uint32_t tag) {                                  \
    struct lane_notes *lane = notes_of(this_lane);                                                 \
    if (!is_on_stack(lane, address) && !is_covered(lane, address, size))                           \
      check_read_##size(address, tag, lane);                                                       \
  }
DEFINE_READ(1)
DEFINE_READ(2)
DEFINE_READ(4)
DEFINE_READ(8)

void hook_read(uintptr_t address, uint32_t tag, size_t size) {
  struct lane_notes *lane = notes_of(this_lane);
  if (!is_on_stack(lane, address))
    check_words((struct access){lane, address, size, tag}, NULL, 0);
}

void hook_glance(uintptr_t address, uint32_t tag, size_t size) {
  FOR_EACH_PART (word, range_of((void *)address, size), WORD_BYTES) {
    uint8_t *state =
        find_chunk(word.begin) ? &tile_of(word.begin)->states[word_index(word.begin)] : NULL;
    if (state && PEEK(*state) & STATE_UNSEEN)
      __atomic_fetch_and(state, ~STATE_UNSEEN, __ATOMIC_RELAXED);
  }
}

// --- Writes ---

static void write_unaligned(uintptr_t address, uint32_t tag, uint64_t value, size_t size) {
  hook_copy(address, tag, (uintptr_t)&value, size);
}

#define DEFINE_WRITE(size)                                                                         \
  static void hook_write_##size(uintptr_t address, uint32_t tag, uint64_t value) {                 \
    struct lane_notes *lane = notes_of(this_lane);                                                 \
    if (is_on_stack(lane, address))                                                                \
      return;                                                                                      \
    if (address % (size))                                                                          \
      write_unaligned(address, tag, value, size);                                                  \
    else                                                                                           \
      check_unit((struct access){lane, address, size, (tag & TAG_SITE) | TAG_WRITES},              \
                 (struct unit){address, size, value}, true);                                       \
  }
DEFINE_WRITE(1)
DEFINE_WRITE(2)
DEFINE_WRITE(4)
DEFINE_WRITE(8)

void hook_copy(uintptr_t address, uint32_t tag, uintptr_t source, size_t size) {
  struct lane_notes *lane = notes_of(this_lane);
  bool overlaps = MAX(address, source) - MIN(address, source) < size;
  if (!is_on_stack(lane, address))
    check_words((struct access){lane, address, size, tag | TAG_WRITES | (overlaps ? TAG_MOVES : 0)},
                (const char *)source, 1);
}

void hook_fill(uintptr_t address, uint32_t tag, uint64_t byte, size_t size) {
  struct lane_notes *lane = notes_of(this_lane);
  uint32_t word = byte * 0x01010101;
  if (!is_on_stack(lane, address))
    check_words((struct access){lane, address, size, tag | TAG_WRITES}, (const char *)&word, 0);
}

// --- Synchronisation ---

void hook_atomic(uintptr_t address, uint32_t tag, uint64_t stored, size_t size) {
  struct lane_notes *lane = notes_of(this_lane);
  lane->site = tag & TAG_SITE ?: lane->site;
  if (is_on_stack(lane, address))
    return;
  check_words((struct access){lane, address, size, tag}, (const char *)&stored,
              size <= sizeof stored);
  if (tag & TAG_RELEASES)
    order_fence(lane);
  if (tag & TAG_WRITES)
    order_release(lane, address, tag & TAG_UNLOCKS);
}

void hook_acquire(uintptr_t address, uint32_t tag) { order_acquire(notes_of(this_lane), address); }

void hook_fence(uintptr_t address, uint32_t tag) { order_fence(notes_of(this_lane)); }

#define BY_SIZE(hook, size)                                                                        \
  ((size) == 1   ? (void *)hook##_1                                                                \
   : (size) == 2 ? (void *)hook##_2                                                                \
   : (size) == 4 ? (void *)hook##_4                                                                \
   : (size) == 8 ? (void *)hook##_8                                                                \
                 : NULL)

void *hook_for_read(size_t size) { return BY_SIZE(hook_read, size); }
void *hook_for_write(size_t size) { return BY_SIZE(hook_write, size); }
