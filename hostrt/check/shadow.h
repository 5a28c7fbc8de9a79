// What the checker knows about each word of memory that device code may touch.
//
// The shadow of a tile is laid out so that little of it becomes resident. Data that is only read
// leaves `writes` alone, and an access of eight bytes is recorded at its even word only.
#ifndef FERRY_CHECK_SHADOW_H
#define FERRY_CHECK_SHADOW_H

#include "support/ranges.h"
#include "support/util.h"

enum {
  WORD_BYTES = 4,
  TILE_BYTES = 8 << 10,
  TILE_WORDS = TILE_BYTES / WORD_BYTES,
  CHUNK_BYTES = 16 << 20,
  CHUNK_TILES = CHUNK_BYTES / TILE_BYTES,
  CHUNKS = (1ull << 47) / CHUNK_BYTES,
};

enum state {
  STATE_UNWRITTEN = 0xf, // a bit for each byte that has no value yet
  STATE_VALID = 0x10,    // all of the word is in a live object; otherwise objects.h must be asked
  STATE_UNSEEN = 0x20,   // the device has changed it, and nothing has read or copied it since
  STATE_PAIRED = 0x40,   // its digest is that of the host's word when last seen
  STATE_STALE = 0x80,    // the host's word has changed since the device's was last set
};

// One access. Teams on other cores may replace it at any time, so it is read and written whole.
union record {
  uint64_t bits;
  struct {
    uint32_t time; // see order.h
    uint32_t thread : 10;
    uint32_t bytes : 4;
    uint32_t is_atomic : 1;
    // A write that left the value as it was, or a read of what this launch has not written.
    uint32_t is_quiet : 1;
    uint32_t site : 16;
  };
};

struct tile {
  union record reads[2][TILE_WORDS / 2], writes[2][TILE_WORDS / 2];
  uint8_t states[TILE_WORDS], digests[TILE_WORDS];
};

struct chunk {
  struct tile tiles[CHUNK_TILES];
  uint32_t compared[CHUNK_TILES]; // when each tile was last compared with the host's memory
};

extern __attribute__((visibility("hidden"))) struct chunk *shadow_chunks[CHUNKS];

#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define POKE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

// NULL if nothing near the address has a shadow yet.
static inline struct chunk *find_chunk(uintptr_t address) {
  return PEEK(shadow_chunks[address / CHUNK_BYTES % CHUNKS]);
}

struct chunk *make_chunk(uintptr_t address);

static inline size_t tile_index(uintptr_t address) { return address / TILE_BYTES % CHUNK_TILES; }
static inline size_t word_index(uintptr_t address) { return address / WORD_BYTES % TILE_WORDS; }

static inline struct tile *tile_of(uintptr_t address) {
  return &(find_chunk(address) ?: make_chunk(address))->tiles[tile_index(address)];
}

static inline struct range tile_around(uintptr_t address) {
  return range_of((void *)(address / TILE_BYTES * TILE_BYTES), TILE_BYTES);
}

static inline union record *record_at(union record records[2][TILE_WORDS / 2], uintptr_t address) {
  return &records[word_index(address) % 2][word_index(address) / 2];
}

static inline union record peek_record(const union record *record) {
  return (union record){PEEK(record->bits)};
}

// The bits of a word's bytes from `address` on, up to `size` of them.
static inline uint8_t byte_mask(uintptr_t address, size_t size) {
  return ((1u << MIN(size, WORD_BYTES)) - 1) << address % WORD_BYTES & STATE_UNWRITTEN;
}

// The parts of a range between multiples of `unit`.
#define FOR_EACH_PART(part, whole, unit)                                                           \
  for (struct range part##_whole = (whole), part = part##_whole;                                   \
       (part).end = MIN(((part).begin | ((unit) - 1)) + 1, part##_whole.end),                      \
                    (part).begin < part##_whole.end;                                               \
       (part).begin = (part).end)

static inline size_t range_size(struct range range) { return range.end - range.begin; }

static inline struct range overlap_of(struct range a, struct range b) {
  return (struct range){MAX(a.begin, b.begin), MIN(a.end, b.end)};
}

// What is left of a range without the partial units at its ends. It lies within the range.
static inline struct range whole_units(struct range range, size_t unit) {
  uintptr_t begin = MIN(round_up(range.begin, unit), range.end);
  return (struct range){begin, MAX(range.end / unit * unit, begin)};
}

// Clears and sets bits in the state of each word that the range touches. STATE_UNWRITTEN concerns
// only the range's own bytes, and STATE_VALID only whole words.
void shadow_mark(struct range range, uint8_t clear, uint8_t set);

// The bytes of the range in words that have any of these bits.
struct tally {
  size_t bytes, longest_run;
  uintptr_t first;
};
struct tally shadow_tally(struct range range, uint8_t bits);

// Forgets all about the range.
void shadow_erase(struct range range);

#endif
