// When a kernel is recorded and replayed, over a fake back end that counts.
// RUN: %compile-unit && %t
#include "core/replay.h"
#include "check.h"
#include "core/device.h"

enum { MANY = 1000 };

struct backend_recording {
  backend_stream *stream; // of its first replay
};

enum trouble { NONE, DECLINES, HAS_NO_MEMORY };

static struct counts {
  int launches, attempts, replays, forgotten;
  enum trouble trouble;
} fake;

static struct status launch(backend_context *context, backend_stream *stream,
                            backend_kernel *kernel, struct grid grid, void **arguments,
                            size_t count) {
  fake.launches++;
  return OK;
}

static backend_recording *record(backend_context *context, backend_kernel *kernel, struct grid grid,
                                 void **arguments, size_t count) {
  fake.attempts++;
  return fake.trouble == DECLINES ? NULL : NEW(backend_recording);
}

static struct status replay(backend_context *context, backend_stream *stream,
                            backend_recording *recording, struct grid grid, void **arguments,
                            size_t count) {
  recording->stream = recording->stream ?: stream;
  EXPECT(recording->stream == stream);
  if (fake.trouble == HAS_NO_MEMORY)
    return (struct status){STATUS_NO_MEMORY, ""};
  fake.replays++;
  return OK;
}

static void forget(backend_context *context, backend_recording *recording) {
  fake.forgotten++;
  free(recording);
}

static const struct backend backend = {
    .launch = launch, .record = record, .replay = replay, .forget = forget};
static struct device device = {.backend = &backend};

// Launches a new kernel so many times on each of the first queues.
static void run(int launches, uint32_t queues, uint32_t taken, bool is_chain,
                enum trouble trouble) {
  fake = (struct counts){.trouble = trouble};
  device.queues.taken = taken;
  struct replays *replays = NEW(struct replays);
  for (int i = 0; i < launches; i++)
    for (uint32_t index = 0; index < queues; index++) {
      struct queue queue = {&device, index, (backend_stream *)&device.queues.queues[index],
                            .is_chain = is_chain};
      EXPECT(launch_or_replay(&queue, replays, NULL, linear_grid(1, 1), NULL, 0).code == STATUS_OK);
    }
  replays_free(&device, replays);
  EXPECT_EQ(fake.launches + fake.replays, launches * (int)queues);
  EXPECT_EQ(fake.forgotten, trouble == DECLINES ? 0 : fake.attempts);
}

int main(void) {
  CASE("a few launches");
  run(3, 1, 0x1, false, NONE);
  EXPECT_EQ(fake.attempts, 0);

  CASE("many, on two queues");
  run(MANY, 2, 0x3, false, NONE);
  EXPECT_EQ(fake.attempts, 2);
  EXPECT(fake.launches < MANY / 10);

  CASE("among many threads");
  run(MANY, 1, 0xff, false, NONE);
  EXPECT_EQ(fake.attempts, 0);

  CASE("a chain");
  run(MANY, 1, 0x1, true, NONE);
  EXPECT_EQ(fake.attempts, 0);

  CASE("beside another's kernel");
  device.queues.queues[1].has_kernel = true;
  run(MANY, 1, 0x3, false, NONE);
  EXPECT_EQ(fake.attempts, 0);
  device.queues.queues[1].has_kernel = false;

  for (enum trouble trouble = DECLINES; trouble <= HAS_NO_MEMORY; trouble++) {
    CASE("trouble %d", trouble);
    run(MANY, 1, 0x1, false, trouble);
    EXPECT_EQ(fake.attempts, 1);
    EXPECT_EQ(fake.replays, 0);
  }
  return 0;
}
