// The inputs of each job and the host's reference for its result. An OpenMP program and its CUDA
// twin both answer to these, which is what makes them the same job.
#ifndef BENCH_PROBLEMS_H
#define BENCH_PROBLEMS_H

#include "bench.h"

#include <stdint.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__ static inline
#else
#define ANYWHERE static inline
#endif

enum {
  TILE = 128,        // Elements in a team-local array.
  TILE_SWEEPS = 14,  // With the load and the store, 16 parallel regions.
  MAPPED_INPUTS = 7, // With the output, 8 arrays.
  HOST_THREADS = 8,
  BINS = 16,
};

// ---- Inputs

enum series { SERIES_X, SERIES_Y, SERIES_SPIKED };

// Scrambled multiples of 1/64 in (0, 64]. With 12 significant bits, a float holds a sample times a
// stamp and a double holds a dot product of 128 Mi, so no order of evaluation rounds.
ANYWHERE double sample(enum series series, size_t i) {
  uint32_t bits = ((uint32_t)i + 0x3c6ef372u * (series + 1u)) * 0x9e3779b1u;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  return (int)((bits >> 20) + 1) / 64.0;
}

// Samples repeat, so any part of an array holds their extremes. A spiked series has a single
// greatest and a single least element, which a reduction has to find.
#define SPIKE 1000.5

ANYWHERE double input(enum series series, size_t i, size_t n) {
  if (series == SERIES_SPIKED && i == n - 1)
    return SPIKE;
  if (series == SERIES_SPIKED && i == n / 3)
    return -SPIKE;
  return sample(series, i);
}

ANYWHERE int bin_of(size_t i) { return (int)(sample(SERIES_X, i) * 64) % BINS; }

// Sizes vary, so that the compiler cannot move the block to the stack.
ANYWHERE size_t scratch_length(size_t i) { return 1 + i % 8; }

ANYWHERE double sum_through_heap(size_t i, double factor) {
  size_t length = scratch_length(i);
  double *scratch = (double *)malloc(length * sizeof(double));
  if (!scratch)
    return -1;
  for (size_t k = 0; k < length; k++)
    scratch[k] = sample(SERIES_X, i + k);
  double sum = 0;
  for (size_t k = length; k > 0; k--)
    sum += scratch[k - 1];
  free(scratch);
  return factor * sum;
}

// Volatile, or the compiler would never touch the storage.
ANYWHERE double sum_through_ends(volatile double *scratch, size_t n, double value) {
  scratch[0] = value;
  double first = scratch[0];
  scratch[n - 1] = 1;
  return first + scratch[n - 1];
}

// ---- References: element i of a result, or term i of a sum, after the last call

static inline double x_at(const struct bench *b, size_t i) { return input(SERIES_X, i, b->n); }

static inline double y_at(const struct bench *b, size_t i) { return input(SERIES_Y, i, b->n); }

static inline double spiked_at(const struct bench *b, size_t i) {
  return input(SERIES_SPIKED, i, b->n);
}

static inline double triad_at(const struct bench *b, size_t i) {
  return x_at(b, i) + b->stamp * y_at(b, i);
}

static inline double scale_at(const struct bench *b, size_t i) { return b->stamp * x_at(b, i); }

// The grid is n planes of width x width, and its faces are never written.
static inline double stencil_at(const struct bench *b, size_t i) {
  size_t row = b->width, plane = row * row;
  size_t z = i / plane, y = i % plane / row, x = i % row;
  if (z == 0 || z == b->n - 1 || y == 0 || y == row - 1 || x == 0 || x == row - 1)
    return POISON;
  return b->stamp * (x_at(b, i - 1) + x_at(b, i + 1) + x_at(b, i - row) + x_at(b, i + row) +
                     x_at(b, i - plane) + x_at(b, i + plane));
}

static inline double dot_at(const struct bench *b, size_t i) { return x_at(b, i) * y_at(b, i); }

static inline double in_first_bin_at(const struct bench *b, size_t i) {
  (void)b;
  return bin_of(i) == 0;
}

static inline double gemv_at(const struct bench *b, size_t i) {
  double sum = 0;
  for (size_t j = 0; j < b->width; j++)
    sum += x_at(b, i * b->width + j) * y_at(b, j);
  return b->stamp * sum;
}

// Each sweep adds to an element its right neighbour in the tile, which builds binomial weights.
static inline double team_local_at(const struct bench *b, size_t i) {
  double sum = 0, weight = 1;
  for (size_t k = 0; k <= TILE_SWEEPS; k++) {
    sum += weight * x_at(b, i / TILE * TILE + (i + k) % TILE);
    weight = weight * (TILE_SWEEPS - k) / (k + 1);
  }
  return b->stamp * sum;
}

// Accumulating exposes an iteration that is handed out twice.
static inline double dynamic_at(const struct bench *b, size_t i) {
  return y_at(b, i) + b->calls * x_at(b, i);
}

static inline double heap_at(const struct bench *b, size_t i) {
  double sum = 0;
  for (size_t k = 0; k < scratch_length(i); k++)
    sum += x_at(b, i + k);
  return b->stamp * sum;
}

static inline double eight_at(const struct bench *b, size_t i) {
  double sum = 0;
  for (size_t k = 0; k < MAPPED_INPUTS; k++)
    sum += x_at(b, k * b->n + i);
  return b->stamp * sum;
}

static inline double incremented_at(const struct bench *b, size_t i) {
  return x_at(b, i) + b->calls;
}

static inline double incremented_n_times_at(const struct bench *b, size_t i) {
  return x_at(b, i) + b->calls * b->n;
}

static inline double ends_at(const struct bench *b, size_t i) {
  (void)i;
  return b->stamp + 1;
}

static inline double stamped_at(const struct bench *b, size_t i) {
  return i == b->n - 1 ? b->stamp : x_at(b, i);
}

// Link k of a chain maps x to k - x. In order, and only so, each pair of links adds 1. A chain of
// odd length undoes the one before.
static inline double chain_at(const struct bench *b, size_t i) {
  size_t pairs = b->n / 2;
  if (b->n % 2)
    return b->calls % 2 ? pairs - x_at(b, i) : x_at(b, i);
  return x_at(b, i) + b->calls * pairs;
}

// ---- Arrays of other types

// Ones are so sparse that a float holds the sum of 2^31 parts.
ANYWHERE int mark(size_t i) { return i % 509 == 0; }
static inline int64_t marks_below(size_t n) { return (int64_t)(n + 508) / 509; }

static inline int small_stamp(const struct bench *b) { return (int)b->stamp % 100; }

// ---- Scattered host data

// Part `index` of series X cut into parts of `length`, in an allocation of its own.
static inline double *part_of_x(size_t index, size_t length) {
  double *part = (double *)bench_alloc(length * sizeof(double));
  for (size_t i = 0; i < length; i++)
    part[i] = sample(SERIES_X, index * length + i);
  return part;
}

struct record {
  size_t length;
  double *values;
};

static inline struct record *make_records(const struct bench *b) {
  struct record *records = (struct record *)bench_alloc(b->n * sizeof(struct record));
  for (size_t r = 0; r < b->n; r++) {
    records[r].length = b->width;
    records[r].values = part_of_x(r, b->width);
  }
  return records;
}

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it cannot see that a case keeps its sizes.
static inline void check_and_free_records(struct bench *b, struct record *records) {
  for (size_t r = 0; r < b->n; r++) {
    bench_expect(b, "a record's length", records[r].length, b->width);
    for (size_t i = 0; i < b->width; i++)
      bench_expect(b, "a record's value", records[r].values[i],
                   incremented_at(b, r * b->width + i));
    free(records[r].values);
  }
  free(records);
}
// NOLINTEND(clang-analyzer-security.ArrayBound)

#endif
