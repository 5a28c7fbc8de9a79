// The queue to the host by itself: requests a second, and the round trip of one.
#include "timing.h"

#include <ferry/proxy.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

static void count(void *served, const uint64_t *payload) {
  __atomic_store_n((uint64_t *)served, *(uint64_t *)served + payload[0], __ATOMIC_RELEASE);
}

static void flood(int service, const uint64_t *served, long requests, int teams) {
  uint64_t before = *served;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(128)
  for (long i = 0; i < requests; i++)
    ferry_post(service, (uint64_t[FERRY_PAYLOAD_WORDS]){1, i});
  check(*served - before == (uint64_t)requests, "the number of requests");
}

static void bounce(int service, const uint64_t *served, long trips) {
  uint64_t before = *served;
#pragma omp target is_device_ptr(served)
  for (long i = 1; i <= trips; i++) {
    ferry_post(service, (uint64_t[FERRY_PAYLOAD_WORDS]){1});
    ferry_await_word(served, before + i);
  }
}

int main(int argc, char **argv) {
  int device = omp_get_default_device(), service;
  uint64_t *served = llvm_omp_target_alloc_host(sizeof *served, device);
  *served = 0;
  check(!ferry_open_service(&(struct ferry_server){count, NULL, served}, &service, device), "open");
  long requests = scaled(1 << 20, argc, argv), trips = scaled(2000, argc, argv);
  TIME("queue: round trip", trips, bounce(service, served, trips));
  TIME("queue: requests from 1 team", requests, flood(service, served, requests, 1));
  TIME("queue: requests from 128 teams", requests, flood(service, served, requests, 128));
  TIME("queue: requests from a thread each", requests,
       flood(service, served, requests, (int)(requests + 127) / 128));
  return 0;
}
