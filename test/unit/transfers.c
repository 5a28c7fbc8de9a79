// What constructs ask of a back end, over a fake whose operations run late, on a thread of its own,
// and which counts them.
// RUN: %compile-unit -fopenmp && %t
#include "check.h"
#include "core/construct.h"
#include "core/memory.h"
#include "core/target.h"

#include <unistd.h>

enum { MOST_ALLOCATIONS = 256, BACKLOG = 1 << 12, STRUCTS = 1000, THREADS = 8 };

struct work {
  char *to;
  const char *from; // NULL to raise a flag
  size_t width;
  struct axis rows;
  uint32_t value; // for the flag
};

static struct {
  pthread_mutex_t lock;
  struct {
    struct range range;
    enum memory_kind kind;
  } allocations[MOST_ALLOCATIONS];
  int allocation_count, transfers;
  size_t pinned_bytes;
  const void *last_host_side;
  struct work backlog[BACKLOG];
  _Atomic size_t enqueued, finished;
} fake = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *run_operations(void *unused) {
  for (;; fake.finished++) {
    while (fake.finished == fake.enqueued)
      usleep(100);
    struct work operation = fake.backlog[fake.finished % BACKLOG];
    for (size_t i = 0; i < operation.rows.count; i++)
      memcpy(operation.to + i * operation.rows.to_pitch,
             operation.from + i * operation.rows.from_pitch, operation.width);
    if (!operation.from)
      __atomic_store_n((uint32_t *)operation.to, operation.value, __ATOMIC_RELEASE);
  }
}

static struct status enqueue(struct work operation) {
  pthread_mutex_lock(&fake.lock);
  EXPECT(fake.enqueued - fake.finished < BACKLOG);
  fake.backlog[fake.enqueued % BACKLOG] = operation;
  fake.enqueued++;
  fake.transfers += operation.from != NULL;
  pthread_mutex_unlock(&fake.lock);
  return OK;
}

static struct status allocate(backend_context *context, enum memory_kind kind, size_t size,
                              void **memory) {
  *memory = aligned_alloc(BACKEND_ALIGNMENT, round_up(size, BACKEND_ALIGNMENT));
  pthread_mutex_lock(&fake.lock);
  EXPECT(fake.allocation_count < MOST_ALLOCATIONS);
  fake.allocations[fake.allocation_count].range = range_of(*memory, size);
  fake.allocations[fake.allocation_count++].kind = kind;
  fake.pinned_bytes += kind == MEMORY_PINNED ? size : 0;
  pthread_mutex_unlock(&fake.lock);
  return OK;
}

static bool is_inside(enum memory_kind kind, const void *begin, size_t size) {
  bool found = false;
  pthread_mutex_lock(&fake.lock);
  for (int i = 0; i < fake.allocation_count; i++)
    found |= fake.allocations[i].kind == kind &&
             range_contains(fake.allocations[i].range, range_of(begin, size));
  pthread_mutex_unlock(&fake.lock);
  return found;
}

static bool reaches(backend_context *context, const void *host, size_t size) {
  return is_inside(MEMORY_PINNED, host, size);
}

// Each side must lie in one allocation, so pageable memory never gets here.
static struct status copy_rows(backend_context *context, backend_stream *stream,
                               enum direction direction, void *to, const void *from, size_t width,
                               struct axis rows) {
  bool is_upload = direction == HOST_TO_DEVICE;
  EXPECT(is_inside(is_upload ? MEMORY_DEVICE : MEMORY_PINNED, to,
                   (rows.count - 1) * rows.to_pitch + width));
  EXPECT(is_inside(is_upload ? MEMORY_PINNED : MEMORY_DEVICE, from,
                   (rows.count - 1) * rows.from_pitch + width));
  __atomic_store_n(&fake.last_host_side, is_upload ? from : to, __ATOMIC_RELAXED);
  return enqueue((struct work){to, from, width, .rows = rows});
}

static struct status copy(backend_context *context, backend_stream *stream,
                          enum direction direction, void *to, const void *from, size_t size) {
  return copy_rows(context, stream, direction, to, from, size, (struct axis){.count = 1});
}

static struct status fill(backend_context *context, backend_stream *stream, void *to, uint8_t byte,
                          size_t size) {
  memset(to, byte, size);
  return OK;
}

static struct status raise_flag(backend_context *context, backend_stream *stream, uint32_t *flag,
                                uint32_t value) {
  return enqueue((struct work){(char *)flag, .value = value});
}

static struct status poll_stream(backend_context *context, backend_stream *stream) {
  size_t enqueued = fake.enqueued;
  return fake.finished >= enqueued ? OK : (struct status){STATUS_BUSY, ""};
}

static struct status create_stream(backend_context *context, backend_stream **stream) {
  *stream = (backend_stream *)&fake;
  return OK;
}

static const struct backend backend = {.allocate = allocate,
                                       .reaches = reaches,
                                       .create_stream = create_stream,
                                       .copy = copy,
                                       .copy_rows = copy_rows,
                                       .fill = fill,
                                       .signal = raise_flag,
                                       .poll = poll_stream};
static struct device device = {.backend = &backend};

// Returns how many transfers the construct takes.
static int run(void (*construct)(struct device *, const struct map_clauses *), void *base,
               void *begin, int64_t size, int64_t type, mapper_function mapper) {
  int before = fake.transfers;
  construct(&device, &(struct map_clauses){1, {&base, &begin, &size, &type, NULL, &mapper}});
  return fake.transfers - before;
}

// --- Many small parts ---

static struct record {
  size_t length;
  char *bytes;
  int first, unused, second;
} records[STRUCTS];

static void add(void *construct, void *base, void *begin, size_t size, uint64_t type) {
  construct_add_component(construct, (struct item){base, begin, size, type, .clause = FROM_MAPPER});
}

static void map_deeply(void *construct, void *base, void *begin, int64_t size, int64_t type,
                       const char *name) {
  add(construct, base, begin, size, MAP_IMPLICIT);
  for (struct record *r = records; r < records + STRUCTS; r++) {
    add(construct, r, r, sizeof *r, type);
    add(construct, (void *)&r->bytes, r->bytes, r->length, type | MAP_POINTER_AND_OBJECT);
  }
}

static void map_two_members(void *construct, void *base, void *begin, int64_t size, int64_t type,
                            const char *name) {
  for (struct record *r = records; r < records + STRUCTS; r++) {
    add(construct, r, &r->first, sizeof r->first, type);
    add(construct, r, &r->second, sizeof r->second, type);
  }
}

static int run_on_records(void (*construct)(struct device *, const struct map_clauses *),
                          int64_t type, mapper_function mapper) {
  return run(construct, records, records, sizeof records, type, mapper);
}

// The structs have a block of their own, and all their arrays share another.
static void deep_copy_takes_few_transfers(void) {
  static char memory[STRUCTS][101];
  for (int i = 0; i < STRUCTS; i++)
    records[i] = (struct record){1 + i * 7 % 100, memory[i], .second = i};
  for (int round = 0; round < 3; round++) {
    CASE("deep copy, round %d", round);
    int allocations = fake.allocation_count;
    memset(memory, round + 1, sizeof memory);
    EXPECT_EQ(run_on_records(target_enter_data, MAP_TO, map_deeply), 2);
    EXPECT_EQ(run_on_records(target_update, MAP_TO, map_deeply), 2);
    EXPECT_EQ(run_on_records(target_update, MAP_TO, map_two_members), 2);
    EXPECT_EQ(run_on_records(target_update, MAP_FROM, map_two_members), 1);
    struct section_dimension every_third[] = {{0, STRUCTS / 3, 3 * sizeof *records},
                                              {0, 1, sizeof *records}};
    EXPECT_EQ(run(target_update, records, every_third, 2, MAP_TO | MAP_NON_CONTIGUOUS, NULL), 1);
    memset(memory, 0, sizeof memory);
    EXPECT_EQ(run_on_records(target_exit_data, MAP_FROM, map_deeply), 2);
    for (int i = 0; i < STRUCTS; i++) {
      size_t length = records[i].length;
      EXPECT(records[i].bytes == memory[i] && records[i].second == i);
      EXPECT(memory[i][0] == round + 1 && memory[i][length - 1] == round + 1 && !memory[i][length]);
    }
    EXPECT_EQ(fake.allocation_count > allocations, round == 0);
  }
}

static void strided_update_takes_one_transfer(void) {
  CASE("strided");
  static float x[3 * STRUCTS];
  struct section_dimension every_third[] = {{0, STRUCTS, 3 * sizeof *x}, {0, 1, sizeof *x}};
  for (int i = 0; i < COUNT(x); i++)
    x[i] = i;
  run(target_enter_data, x, x, sizeof x, MAP_TO, NULL);
  EXPECT_EQ(run(target_update, x, every_third, 2, MAP_TO | MAP_NON_CONTIGUOUS, NULL), 1);
  memset(x, 0, sizeof x);
  EXPECT_EQ(run(target_update, x, every_third, 2, MAP_FROM | MAP_NON_CONTIGUOUS, NULL), 1);
  for (int i = 0; i < COUNT(x); i++)
    EXPECT_EQ(x[i], i % 3 ? 0 : i);
}

// --- Large copies ---

// The fake's device memory can be read, so each direction is checked by itself.
static void there_and_back(uint32_t *host, size_t count, uint32_t seed) {
  size_t size = count * sizeof *host;
  uint32_t *on_device = memory_allocate(&device, MEMORY_DEVICE, size);
  for (size_t i = 0; i < count; i++)
    host[i] = seed + i;
  memory_copy(&(struct copy){&device, NULL, (char *)on_device, (char *)host, .width = size});
  EXPECT(memcmp(on_device, host, size) == 0);
  memset(host, 0, size);
  memory_copy(&(struct copy){NULL, &device, (char *)host, (char *)on_device, .width = size});
  EXPECT(memcmp(on_device, host, size) == 0);
  memory_free(&device, MEMORY_DEVICE, on_device);
}

static void pinned_memory_goes_direct(void) {
  CASE("pinned");
  uint32_t *host = memory_allocate(&device, MEMORY_PINNED, 4 * MIB);
  int before = fake.transfers;
  there_and_back(host, MIB, 1);
  EXPECT(fake.transfers - before == 2 && fake.last_host_side == host);
}

static void pinned_memory_is_capped(void) {
  size_t before = fake.pinned_bytes;
#pragma omp parallel for num_threads(THREADS)
  for (int thread = 0; thread < THREADS; thread++) {
    size_t count = (thread ? 3 * MIB : 9 * MIB) + 12345 * thread;
    uint32_t *host = malloc(count * sizeof *host);
    for (int round = 0; round < 4; round++) {
      CASE("thread %d, round %d", thread, round);
      there_and_back(host, count, thread << 28 | round << 24);
    }
    free(host);
  }
  EXPECT(fake.pinned_bytes - before <= THREADS * (2 * MIB + KIB) + 64 * MIB);
}

int main(void) {
  pthread_t thread;
  EXPECT_EQ(pthread_create(&thread, NULL, run_operations, NULL), 0);
  pool_init(&device.pool, &backend, NULL, UINT64_MAX);
  table_init(&device.table, &device.pool);
  pipelines_init(&device.pipelines);
  queues_init(&device);

  deep_copy_takes_few_transfers();
  strided_update_takes_one_transfer();
  pinned_memory_goes_direct();
  pinned_memory_is_capped();
}
