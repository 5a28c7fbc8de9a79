// Regions that are more than a plain loop, or less.
#include "program.h"

void job_empty(struct bench *b) {
  while (bench_repeat(b))
    region_empty();
}

void job_team_local(struct bench *b) {
  size_t tiles = b->n;
  double *in = resident_doubles(SERIES_X, tiles * TILE);
  double *out = resident_poison(tiles * TILE * sizeof(double));
  while (bench_repeat(b))
    region_team_local(tiles, out, in, b->stamp);
  check_resident(b, out, sizeof *out, tiles * TILE, team_local_at);
  release(out);
  release(in);
}

static void accumulate(struct bench *b, void (*add)(size_t n, double *y, const double *x)) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double *y = resident_doubles(SERIES_Y, n);
  while (bench_repeat(b))
    add(n, y, x);
  check_resident(b, y, sizeof *y, n, dynamic_at);
  release(y);
  release(x);
}

void job_dynamic(struct bench *b) { accumulate(b, region_dynamic); }
void job_guided(struct bench *b) { accumulate(b, region_guided); }

void job_chain(struct bench *b) {
  size_t n = b->width;
  double *x = resident_doubles(SERIES_X, n);
  while (bench_repeat(b))
    region_chain(b->n, n, x);
  check_resident(b, x, sizeof *x, n, chain_at);
  release(x);
}

void job_sum_min_max(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_SPIKED, n);
  double expected = bench_total(b, n, spiked_at);
  while (bench_repeat(b)) {
    double results[3] = {b->stamp};
    region_sum_min_max(n, x, results);
    bench_expect(b, "the sum", results[0], b->stamp + expected);
    bench_expect(b, "the minimum", results[1], spiked_at(b, n / 3));
    bench_expect(b, "the maximum", results[2], SPIKE);
  }
  release(x);
}

void job_histogram(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double expected = bench_total(b, n, in_first_bin_at);
  while (bench_repeat(b)) {
    int64_t bins[BINS] = {(int64_t)b->stamp}, total = 0;
    region_histogram(n, x, bins);
    for (int bin = 0; bin < BINS; bin++)
      total += bins[bin];
    bench_expect(b, "the first bin", bins[0], b->stamp + expected);
    bench_expect(b, "the total", total, b->stamp + n);
  }
  release(x);
}
