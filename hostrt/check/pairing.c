#include "pairing.h"

#include <pthread.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LOCKS = 64 };

static pthread_mutex_t locks[LOCKS];

// A part of a tile, with zeros for the bytes of its first and last words that lie outside it.
struct snapshot {
  uint32_t words[TILE_WORDS];
  size_t first, last;
};

static char *prepare(struct snapshot *snapshot, struct range part) {
  snapshot->first = word_index(part.begin);
  snapshot->last = word_index(part.end - 1);
  snapshot->words[snapshot->first] = snapshot->words[snapshot->last] = 0;
  return (char *)snapshot->words + part.begin % TILE_BYTES;
}

static uint8_t digest_of(uint32_t word) { return (word ^ word >> 15) * 0x9e3779b1 >> 24; }

static const char *host_address_of(const struct object *object, uintptr_t device) {
  return object->host + (device - object->bytes.begin);
}

static void pair(const struct object *object, struct range range, const char *origin) {
  range = overlap_of(object->bytes, (struct range){range.begin / WORD_BYTES * WORD_BYTES,
                                                   round_up(range.end, WORD_BYTES)});
  FOR_EACH_PART (part, range, TILE_BYTES) {
    struct snapshot snapshot;
    memcpy(prepare(&snapshot, part), origin + (part.begin - object->bytes.begin), range_size(part));
    uint8_t *digests = tile_of(part.begin)->digests;
    for (size_t i = snapshot.first; i <= snapshot.last; i++)
      digests[i] = digest_of(snapshot.words[i]);
  }
  shadow_mark(range, STATE_STALE, STATE_PAIRED);
}

void pairing_renew(const struct object *object, struct range part) {
  pair(object, part, object->host);
}

// An address in the initial value differs between host and device with no change at all.
void pairing_start(const struct object *object) {
  pair(object, object->bytes, (const char *)object->bytes.begin);
  FOR_EACH_PART (part, object->bytes, sizeof(uintptr_t)) {
    uintptr_t value = 0;
    memcpy(&value, (void *)part.begin, range_size(part));
    if (value >> 40 && !(value >> 47))
      shadow_mark(part, STATE_PAIRED, 0);
  }
}

// The program may have freed the host's memory, so the kernel is asked to read it.
static void compare_part(const struct object *object, struct range part) {
  struct snapshot host;
  struct iovec to = {prepare(&host, part), range_size(part)};
  struct iovec from = {(void *)host_address_of(object, part.begin), range_size(part)};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != (ssize_t)range_size(part))
    return;
  struct tile *tile = tile_of(part.begin);
  uint8_t changes = 0;
  for (size_t i = host.first; i <= host.last; i++)
    changes |= digest_of(host.words[i]) ^ tile->digests[i];
  if (!changes)
    return;
  FOR_EACH_PART (word, part, WORD_BYTES) {
    size_t i = word_index(word.begin);
    if (!(tile->states[i] & STATE_PAIRED) || digest_of(host.words[i]) == tile->digests[i])
      continue;
    tile->digests[i] = digest_of(host.words[i]);
    bool differs = memcmp((char *)host.words + word.begin % TILE_BYTES, (void *)word.begin,
                          range_size(word)) != 0;
    tile->states[i] = (tile->states[i] & ~STATE_STALE) | (differs ? STATE_STALE : 0);
  }
}

void pairing_compare(uintptr_t address, uint32_t time) {
  uint32_t *compared = &find_chunk(address)->compared[tile_index(address)];
  pthread_mutex_t *lock = &locks[address / TILE_BYTES % LOCKS];
  pthread_mutex_lock(lock);
  if (*compared < time) {
    struct range rest = tile_around(address);
    for (const struct object *object; (object = objects_find(rest));
         rest.begin = object->reach.end) {
      struct range part = overlap_of(rest, object->bytes);
      if (object->host && !object->is_dead && part.begin < part.end)
        compare_part(object, part);
    }
    POKE(*compared, time);
  }
  pthread_mutex_unlock(lock);
}
