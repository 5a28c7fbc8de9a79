// The pool, over a fake back end that hands out addresses with no memory behind them.
// RUN: %compile-unit && %t
#include "core/pool.h"
#include "check.h"
#include "random.h"
#include "support/util.h"

enum { BLOCKS = 200, MOST_SLABS = 4096, STEPS = 20000 };
#define UNLIMITED UINT64_MAX

static struct {
  struct range slabs[MOST_SLABS];
  int slab_count, calls;
  uintptr_t next;
  uint64_t held, capacity;
} fake;

static struct pool pool;

// Other threads would wait for the driver too.
static void expect_unlocked(void) {
  EXPECT(pthread_mutex_trylock(&pool.lock) == 0 && pthread_mutex_unlock(&pool.lock) == 0);
}

// Slabs are as close together, and as poorly aligned, as a back end may make them.
static struct status allocate(backend_context *context, enum memory_kind kind, size_t size,
                              void **memory) {
  EXPECT(kind == MEMORY_DEVICE && fake.slab_count < MOST_SLABS);
  fake.calls++;
  expect_unlocked();
  if (size > fake.capacity - fake.held)
    return fail(STATUS_NO_MEMORY, "the fake is full");
  *memory = (void *)fake.next;
  fake.slabs[fake.slab_count++] = range_of(*memory, size);
  fake.next += round_up(size, BACKEND_ALIGNMENT);
  fake.held += size;
  return OK;
}

static struct range *slab_around(struct range range) {
  for (int i = 0; i < fake.slab_count; i++)
    if (range_contains(fake.slabs[i], range))
      return &fake.slabs[i];
  return NULL;
}

static struct range blocks[BLOCKS];

static bool is_in_use(struct range range) {
  for (int i = 0; i < BLOCKS; i++)
    if (blocks[i].begin < range.end && range.begin < blocks[i].end)
      return true;
  return false;
}

static void release(backend_context *context, enum memory_kind kind, void *memory, size_t size) {
  struct range *slab = slab_around(range_of(memory, size));
  EXPECT(slab && slab->end - slab->begin == size);
  EXPECT(!is_in_use(*slab));
  *slab = fake.slabs[--fake.slab_count];
  fake.held -= size;
  fake.calls++;
  expect_unlocked();
}

static uint64_t idle_bytes(void) {
  uint64_t bytes = 0;
  for (int i = 0; i < fake.slab_count; i++)
    bytes += is_in_use(fake.slabs[i]) ? 0 : fake.slabs[i].end - fake.slabs[i].begin;
  return bytes;
}

static void start(uint64_t capacity, uint64_t idle_limit) {
  static const struct backend backend = {.allocate = allocate, .release = release};
  fake = (__typeof__(fake)){.next = BACKEND_ALIGNMENT, .capacity = capacity};
  pool_init(&pool, &backend, NULL, idle_limit);
}

static bool take(int index, size_t size) {
  void *block;
  struct status status = pool_allocate(&pool, size, &block);
  if (status.code != STATUS_OK) {
    EXPECT_EQ(status.code, STATUS_NO_MEMORY);
    return false;
  }
  struct range range = range_of(block, size);
  EXPECT(slab_around(range));
  EXPECT(!is_in_use(range));
  EXPECT_EQ(range.begin % MIN(power_of_two_from(size), BACKEND_ALIGNMENT), 0);
  blocks[index] = range;
  return true;
}

static void give(int index) {
  void *block = (void *)blocks[index].begin;
  blocks[index] = (struct range){0};
  EXPECT(!block || pool_free(&pool, block));
}

static void give_all(void) {
  for (int i = 0; i < BLOCKS; i++)
    give(i);
  EXPECT_EQ(pool.live_bytes, 0);
}

// From one byte to 256 MiB, and often next to a power of two, where the size classes change.
static size_t random_size(void) {
  size_t magnitude = (size_t)2 << random_below(28);
  return random_below(2) ? magnitude - 1 + random_below(3) : 1 + random_below(magnitude);
}

static void churn(uint64_t capacity, uint64_t idle_limit) {
  start(capacity, idle_limit);
  int refusals = 0;
  for (int step = 0; step < STEPS; step++) {
    int index = random_below(BLOCKS);
    size_t size = random_size();
    CASE("capacity %#lx, idle limit %#lx, step %d", capacity, idle_limit, step);
    if (blocks[index].begin) {
      give(index);
      EXPECT(idle_bytes() <= idle_limit);
    } else if (!take(index, size)) {
      refusals++;
      EXPECT_EQ(idle_bytes(), 0);
      EXPECT(capacity - fake.held < round_up(size, 2 * MIB));
    }
  }
  EXPECT_EQ(refusals > 0, capacity != UNLIMITED);
  give_all();
  EXPECT(fake.held <= idle_limit);
}

static void steady_program_leaves_the_back_end_alone(void) {
  start(UNLIMITED, UNLIMITED);
  size_t sizes[BLOCKS];
  for (int i = 0; i < BLOCKS; i++)
    sizes[i] = random_size();
  for (int round = 0; round < 4; round++) {
    CASE("steady, round %d", round);
    fake.calls = 0;
    for (int i = 0; i < BLOCKS; i++)
      EXPECT(take((i + 7 * round) % BLOCKS, sizes[(i + 50 * round) % BLOCKS]));
    give_all();
    EXPECT_EQ(fake.calls > 0, round == 0);
  }
}

static void oversized_block_evicts_no_other(void) {
  CASE("oversized block");
  start(UNLIMITED, 64 * MIB);
  EXPECT(take(0, 8 * MIB) && take(1, 1025 * MIB));
  EXPECT_EQ(fake.held, (8 + 1026) * MIB);
  give_all();
  EXPECT_EQ(fake.held, 8 * MIB);
}

static void full_slab_reuses_a_freed_block(void) {
  CASE("full slab");
  start(2 * MIB, UNLIMITED);
  int count = 0;
  while (take(count, 64 * KIB))
    count++;
  EXPECT_EQ(count, 32);
  give(5);
  EXPECT(take(5, 64 * KIB));
  give_all();
}

// Rounding a large size up must not cost the program a device that it just fits.
static void whole_device_is_usable(void) {
  CASE("whole device");
  start(1026 * MIB, UNLIMITED);
  EXPECT(take(0, 100) && take(1, 500 * MIB));
  give_all();
  EXPECT(take(0, 1026 * MIB));
  EXPECT(!take(1, 1));
  give_all();
  EXPECT(!take(0, SIZE_MAX));
}

static void strangers_are_refused(void) {
  CASE("strangers");
  start(UNLIMITED, UNLIMITED);
  EXPECT(take(0, 1000));
  char *block = (char *)blocks[0].begin;
  EXPECT(!pool_free(&pool, block + 1));
  EXPECT(!pool_free(&pool, block + 2 * MIB));
  give_all();
  EXPECT(!pool_free(&pool, block));
}

static void blocks_beyond_the_threshold_go_back(void) {
  CASE("threshold");
  start(UNLIMITED, UNLIMITED);
  pool.largest_kept = 4 * MIB;
  EXPECT(take(0, 4 * MIB) && take(1, 4 * MIB + 1) && take(2, 1));
  give_all();
  EXPECT_EQ(idle_bytes(), 6 * MIB);
}

int main(void) {
  churn(UNLIMITED, 0);
  churn(UNLIMITED, 64 * MIB);
  churn(512 * MIB, UNLIMITED);
  steady_program_leaves_the_back_end_alone();
  oversized_block_evicts_no_other();
  full_slab_reuses_a_freed_block();
  whole_device_is_usable();
  strangers_are_refused();
  blocks_beyond_the_threshold_go_back();
}
