// When a kernel is recorded and replayed, over a fake back end that counts.
// RUN: %compile-unit && %t
#include "core/replay.h"
#include "check.h"
#include "core/device.h"

enum { MANY = 1000 };

struct backend_recording {
  backend_stream *stream; // of its first replay
};

static struct counts {
  int launches, attempts, replays, forgotten;
  bool declines;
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
  return fake.declines ? NULL : NEW(backend_recording);
}

static struct status replay(backend_context *context, backend_stream *stream,
                            backend_recording *recording, struct grid grid, void **arguments,
                            size_t count) {
  recording->stream = recording->stream ?: stream;
  EXPECT(recording->stream == stream);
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
static void run(int launches, uint32_t queues, uint32_t taken, bool is_chain, bool declines) {
  fake = (struct counts){.declines = declines};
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
  EXPECT_EQ(fake.forgotten, declines ? 0 : fake.attempts);
}

int main(void) {
  CASE("a few launches");
  run(3, 1, 0x1, false, false);
  EXPECT_EQ(fake.attempts, 0);

  CASE("many, on two queues");
  run(MANY, 2, 0x3, false, false);
  EXPECT_EQ(fake.attempts, 2);
  EXPECT(fake.launches < MANY / 10);

  CASE("among many threads");
  run(MANY, 1, 0xff, false, false);
  EXPECT_EQ(fake.attempts, 0);

  CASE("a chain among many threads");
  run(MANY, 1, 0xff, true, false);
  EXPECT(fake.launches < MANY / 10);

  CASE("a back end that declines");
  run(MANY, 1, 0x1, false, true);
  EXPECT_EQ(fake.attempts, 1);
  EXPECT_EQ(fake.replays, 0);
  return 0;
}
