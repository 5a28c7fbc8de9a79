#include "shadow.h"

#include <string.h>
#include <sys/mman.h>

struct chunk *shadow_chunks[CHUNKS];

struct chunk *make_chunk(uintptr_t address) {
  struct chunk *made = mmap(NULL, sizeof *made, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  made = allocated(made == MAP_FAILED ? NULL : made);
  // Huge pages would make the untouched parts of each tile resident.
  madvise(made, sizeof *made, MADV_NOHUGEPAGE);
  struct chunk *other = NULL;
  if (__atomic_compare_exchange_n(&shadow_chunks[address / CHUNK_BYTES % CHUNKS], &other, made,
                                  false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return made;
  munmap(made, sizeof *made);
  return allocated(other);
}

static void mark_part_of_word(struct range part, uint8_t clear, uint8_t set) {
  if (part.begin >= part.end)
    return;
  uint8_t scope = byte_mask(part.begin, range_size(part)) | ~STATE_UNWRITTEN;
  uint8_t *state = &tile_of(part.begin)->states[word_index(part.begin)];
  *state = (*state & ~(clear & scope)) | (set & scope & ~STATE_VALID);
}

void shadow_mark(struct range range, uint8_t clear, uint8_t set) {
  struct range words = whole_units(range, WORD_BYTES);
  mark_part_of_word((struct range){range.begin, words.begin}, clear, set);
  mark_part_of_word((struct range){words.end, range.end}, clear, set);
  FOR_EACH_PART (part, words, TILE_BYTES) {
    uint8_t *states = &tile_of(part.begin)->states[word_index(part.begin)];
    for (size_t i = 0, count = range_size(part) / WORD_BYTES; i < count; i++)
      states[i] = (states[i] & ~clear) | set;
  }
}

static bool has_any(struct range part, uint8_t bits) {
  const uint8_t *states = tile_of(part.begin)->states;
  uint8_t all = 0;
  for (size_t i = word_index(part.begin), last = word_index(part.end - 1); i <= last; i++)
    all |= states[i];
  return all & bits;
}

struct tally shadow_tally(struct range range, uint8_t bits) {
  struct tally tally = {0};
  struct range run = {0};
  FOR_EACH_PART (part, range, TILE_BYTES) {
    if (!has_any(part, bits))
      continue;
    const uint8_t *states = tile_of(part.begin)->states;
    FOR_EACH_PART (word, part, WORD_BYTES) {
      uint8_t scope = byte_mask(word.begin, range_size(word)) | ~STATE_UNWRITTEN;
      if (!(states[word_index(word.begin)] & bits & scope))
        continue;
      run = (struct range){run.end == word.begin ? run.begin : word.begin, word.end};
      tally.first = tally.first ?: word.begin;
      tally.bytes += range_size(word);
      tally.longest_run = MAX(tally.longest_run, range_size(run));
    }
  }
  return tally;
}

// Storing only where there is something keeps untouched pages from becoming resident.
static void erase_words(struct tile *tile, struct range range) {
  FOR_EACH_PART (word, range, WORD_BYTES) {
    union record *read = record_at(tile->reads, word.begin);
    union record *write = record_at(tile->writes, word.begin);
    if (read->bits)
      read->bits = 0;
    if (write->bits)
      write->bits = 0;
    if (tile->states[word_index(word.begin)])
      tile->states[word_index(word.begin)] = 0;
  }
}

void shadow_erase(struct range range) {
  FOR_EACH_PART (part, range, CHUNK_BYTES) {
    struct chunk *chunk = find_chunk(part.begin);
    if (!chunk)
      continue;
    struct range tiles = whole_units(part, TILE_BYTES);
    erase_words(tile_of(part.begin), (struct range){part.begin, tiles.begin});
    erase_words(tile_of(part.end - 1), (struct range){tiles.end, part.end});
    if (range_size(tiles))
      madvise(tile_of(tiles.begin), range_size(tiles) / TILE_BYTES * sizeof(struct tile),
              MADV_DONTNEED);
  }
}
