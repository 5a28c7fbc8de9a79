#include "objects.h"
#include "backend/backend.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  // A wide gap catches an index that is far off, and tells whose it is. But an object between wide
  // gaps shares no page of data or shadow with another, so only so many at a time get them.
  MOST_SPACIOUS = 256,
  WIDE_GAP = 16 << 20,
  NARROW_GAP = BACKEND_ALIGNMENT,
  // Released objects whose addresses are not used again.
  QUARANTINE = 256,
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static struct range_set objects;
static VECTOR(struct object *) spares;
static struct object *quarantine[QUARANTINE];
static size_t released;
static _Atomic size_t spacious;

static void insert(struct object object) {
  pthread_rwlock_wrlock(&lock);
  struct object *record = spares.count ? spares.at[--spares.count] : NEW(struct object);
  *record = object;
  ranges_insert(&objects, &record->reach);
  pthread_rwlock_unlock(&lock);
}

// With the lock held.
static void forget(struct object *object) {
  ranges_remove(&objects, &object->reach);
  PUSH(spares, object);
}

// The object starts a tile, so that its shadow can be given back in whole pages.
static char *map_spacious(size_t size, struct range *reach) {
  size_t gap = WIDE_GAP + round_up(size, TILE_BYTES), length = 3 * gap - WIDE_GAP + TILE_BYTES;
  char *memory = mmap(NULL, length, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  *reach = range_of(memory, length);
  return memory == MAP_FAILED ? NULL : __builtin_align_up(memory + gap, TILE_BYTES);
}

static char *allocate_narrow(size_t size, struct range *reach) {
  size_t length = NARROW_GAP + round_up(size, NARROW_GAP) + NARROW_GAP;
  char *memory = aligned_alloc(BACKEND_ALIGNMENT, length);
  *reach = range_of(memory, length);
  // Threads may have used these addresses as team-shared memory.
  if (memory)
    shadow_erase(*reach);
  return memory ? memory + NARROW_GAP : NULL;
}

void *objects_allocate(size_t size) {
  if (size > PTRDIFF_MAX / 4)
    return NULL;
  struct object object = {.is_spacious = spacious < MOST_SPACIOUS || size >= WIDE_GAP};
  char *memory = (object.is_spacious ? map_spacious : allocate_narrow)(size, &object.reach);
  if (!memory)
    return NULL;
  spacious += object.is_spacious;
  object.bytes = range_of(memory, size);
  insert(object);
  return memory;
}

void objects_release(void *memory) {
  struct object *object = objects_find(range_of(memory, 1));
  object->is_dead = true;
  spacious -= object->is_spacious;
  shadow_erase((struct range){(uintptr_t)memory,
                              round_up(object->bytes.end, object->is_spacious ? TILE_BYTES : 1)});
  // The quarantine keeps addresses, and no more memory than it has to.
  struct range pages = whole_units(object->reach, getpagesize());
  if (range_size(pages))
    madvise((void *)pages.begin, range_size(pages), MADV_DONTNEED);

  pthread_rwlock_wrlock(&lock);
  struct object **place = &quarantine[released++ % QUARANTINE], *oldest = *place;
  *place = object;
  if (oldest) {
    forget(oldest);
    if (oldest->is_spacious)
      munmap((void *)oldest->reach.begin, range_size(oldest->reach));
    else
      free((void *)oldest->reach.begin);
  }
  pthread_rwlock_unlock(&lock);
}

void objects_add_variable(struct range bytes, size_t gap, const char *name) {
  insert((struct object){{bytes.begin, bytes.end + gap}, bytes, OBJECT_VARIABLE, .name = name});
}

void objects_remove_variable(uintptr_t address) {
  struct object *object = objects_find((struct range){address, address + 1});
  shadow_erase(object->bytes);
  pthread_rwlock_wrlock(&lock);
  forget(object);
  pthread_rwlock_unlock(&lock);
}

static struct object *first_in(struct range range) {
  return range.begin < range.end ? (struct object *)ranges_find(&objects, range).overlap : NULL;
}

struct object *objects_find(struct range range) {
  pthread_rwlock_rdlock(&lock);
  struct object *object = first_in(range);
  pthread_rwlock_unlock(&lock);
  return object;
}

#define FOR_EACH_OBJECT(object)                                                                    \
  for (const struct object *object = first_in((struct range){0, UINTPTR_MAX}); object;             \
       (object) = first_in((struct range){(object)->reach.end, UINTPTR_MAX}))

const struct object *objects_find_copy(uintptr_t host) {
  const struct object *latest = NULL;
  pthread_rwlock_rdlock(&lock);
  FOR_EACH_OBJECT (object)
    if (object->host && host - (uintptr_t)object->host < range_size(object->bytes) &&
        (!latest || object->operation > latest->operation))
      latest = object;
  pthread_rwlock_unlock(&lock);
  return latest;
}

void objects_visit(void (*visit)(const struct object *)) {
  pthread_rwlock_rdlock(&lock);
  FOR_EACH_OBJECT (object)
    visit(object);
  pthread_rwlock_unlock(&lock);
}
