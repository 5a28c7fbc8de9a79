// RUN: %compile && %t
// Host threads that all start the runtime at once, then map, launch and reduce their own data,
// each get their own results.
#include "offload.h"

#include <pthread.h>

enum { THREADS = 16, ROUNDS = 25, MAX_LENGTH = 3000 };

static pthread_barrier_t start;

static void run_round(uint64_t seed) {
  int n = 1 + scramble(seed) % MAX_LENGTH;
  uint64_t x[MAX_LENGTH], sum = 0, expected = 0;
  for (int i = 0; i < n; i++)
    expected += 3 * (x[i] = scramble(seed + i));

#pragma omp target data map(x[0 : n])
  {
#pragma omp target teams distribute parallel for map(x[0 : n])
    for (int i = 0; i < n; i++)
      x[i] *= 3;
#pragma omp target teams distribute parallel for map(x[0 : n]) reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += x[i];
  }
  EXPECT_EQ(sum, expected);
  for (int i = 0; i < n; i++)
    EXPECT_EQ(x[i], 3 * scramble(seed + i));
}

static void *run_thread(void *argument) {
  int thread = *(int *)argument;
  pthread_barrier_wait(&start);
  for (int round = 0; round < ROUNDS; round++) {
    CASE("thread %d, round %d", thread, round);
    run_round(thread * ROUNDS + round);
  }
  return NULL;
}

int main(void) {
  pthread_barrier_init(&start, NULL, THREADS);
  // The second generation of threads meets whatever the first left behind when it ended.
  for (int generation = 0; generation < 2; generation++) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int t = 0; t < THREADS; t++) {
      numbers[t] = generation * THREADS + t;
      EXPECT_EQ(pthread_create(&threads[t], NULL, run_thread, &numbers[t]), 0);
    }
    for (int t = 0; t < THREADS; t++)
      EXPECT_EQ(pthread_join(threads[t], NULL), 0);
  }
  return verdict();
}
