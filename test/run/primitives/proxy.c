// The queue to the host loses, repeats and reorders nothing: with a ring of two slots, with tickets
// that wrap (they start just below 2^32), and with more producers than the device holds at once.
// RUN: %compile
// RUN: %t %if gpu && !double %{ 4096 %} %else %{ 140 %} | FileCheck %s
// RUN: env FERRY_PROXY_SLOTS=2 %t %if gpu && !double %{ 40 %} %else %{ 2 %} | FileCheck %s
// RUN: not %t 0 2>&1 | FileCheck %s --check-prefix=CLOSED
// RUN: not %t -1 2>&1 | FileCheck %s --check-prefix=HOST
// CHECK-COUNT-2: printed among the requests
// CLOSED: ferry: error: a kernel has posted to service 1, which is not open on its device
// HOST: ferry: error: ferry_post is for kernels, but was called on the host
#include "offload.h"

#include <ferry/proxy.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *memory, int device);

enum { THREADS = 128, EACH = 2, ROUND_TRIPS = 150 };

struct tally {
  uint8_t *seen; // for each producer
  uint64_t *served;
};

static void tally_request(void *context, const uint64_t *payload) {
  struct tally *tally = context;
  uint64_t producer = payload[0] / EACH;
  EXPECT_EQ(tally->seen[producer]++, payload[0] % EACH);
  for (int i = 1; i < FERRY_PAYLOAD_WORDS; i++)
    EXPECT(payload[i] == scramble(payload[i - 1]));
  __atomic_store_n(tally->served, *tally->served + 1, __ATOMIC_RELEASE);
}

static void post_numbered(int service, uint64_t number) {
  uint64_t payload[FERRY_PAYLOAD_WORDS] = {number};
  for (int i = 1; i < FERRY_PAYLOAD_WORDS; i++)
    payload[i] = scramble(payload[i - 1]);
  ferry_post(service, payload);
}

static void check_flood(int teams) {
  struct tally tally = {calloc(teams, THREADS), llvm_omp_target_alloc_host(sizeof(uint64_t), 0)};
  uint64_t *served = tally.served;
  *served = 0;
  int service;
  EXPECT_EQ(ferry_open_service(&(struct ferry_server){tally_request, NULL, &tally}, &service, 0),
            FERRY_SUCCESS);
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(THREADS)            \
    is_device_ptr(served)
  for (int i = 0; i < teams * THREADS; i++) {
    for (int j = 0; j < EACH; j++)
      post_numbered(service, i * EACH + j);
    if (i == 1 || i == teams * THREADS - 1) {
      printf("printed among the requests, in more bytes than any one of them has room for\n");
      ferry_await_served();
      DEVICE_EXPECT(ferry_await_word(served, 0) >= EACH);
    }
  }
  EXPECT_EQ(*served, teams * THREADS * EACH);
  EXPECT_EQ(ferry_close_service(service, 0), FERRY_SUCCESS);
  EXPECT_EQ(ferry_close_service(service, 0), FERRY_BAD_ARGUMENT);
  llvm_omp_target_free_host(served, 0);
  free(tally.seen);
}

// The answer comes from `progress`, some calls after the request.
struct echo {
  uint64_t *words; // the kernel's question, the answer, and the number of answers
  int delay;
};

static void note_question(void *context, const uint64_t *payload) {
  ((struct echo *)context)->delay = 1 + (int)(payload[0] % 3);
}

static int answer(void *context) {
  struct echo *echo = context;
  if (!echo->delay)
    return 0;
  if (--echo->delay)
    return 1;
  echo->words[1] = ~echo->words[0];
  __atomic_store_n(&echo->words[2], echo->words[2] + 1, __ATOMIC_RELEASE);
  return 1;
}

static void check_round_trips(void) {
  uint64_t *words = llvm_omp_target_alloc_host(3 * sizeof *words, 0);
  words[2] = 0;
  struct echo echo = {.words = words};
  int service;
  ferry_open_service(&(struct ferry_server){note_question, answer, &echo}, &service, 0);
#pragma omp target is_device_ptr(words)
  for (uint64_t i = 1; i <= ROUND_TRIPS; i++) {
    words[0] = scramble(i);
    ferry_release_to_host();
    post_numbered(service, i);
    DEVICE_EXPECT(ferry_await_word(&words[2], i) == i && words[1] == ~scramble(i));
  }
  ferry_close_service(service, 0);
  llvm_omp_target_free_host(words, 0);
}

int main(int argc, char **argv) {
  int teams = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1, service = 0;
  struct ferry_server server = {.serve = note_question};
  EXPECT_EQ(ferry_open_service(NULL, &service, 0), FERRY_NULL_POINTER);
  EXPECT_EQ(ferry_open_service(&server, &service, omp_get_initial_device()), FERRY_BAD_DEVICE);
  check_round_trips();
  if (teams <= 0) {
#pragma omp target if (teams == 0)
    post_numbered(1, 0);
  }
  check_flood(teams);
  return verdict();
}
