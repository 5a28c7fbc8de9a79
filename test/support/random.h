// Pseudo-random numbers that are the same on every run and with every C library.
#ifndef FERRY_TEST_RANDOM_H
#define FERRY_TEST_RANDOM_H

#include <stdint.h>

static uint64_t random_state = 1;

// The low bits of a linear congruential generator have short periods, so they are dropped.
static inline uint32_t random_below(uint32_t bound) {
  random_state = random_state * 6364136223846793005u + 1;
  return (uint32_t)(random_state >> 32) % bound;
}

#endif
