// The harness of every benchmark program, in C or CUDA C++: choosing cases, timing and checking.
//
//   PROGRAM [--shrink N] [CASE[@SIZE]...]
//
// prints "CASE ok MICROSECONDS REPEATS" or "CASE failed REASON" for each case, and exits with 1 if
// any failed. --shrink, or BENCH_SHRINK, divides the sizes by N and makes the fewest calls, which
// turns a program into a test that a simulator can finish. A case with a size of its own is one
// point of many, and is timed more briefly.
#ifndef BENCH_H
#define BENCH_H

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define Ki ((size_t)1024)
#define Mi (Ki * Ki)
#define POISON __builtin_nan("")

enum {
  BENCH_WARM_UP_US = 30000, // Long enough for an idle GPU to raise its clocks.
  BENCH_BUDGET_US = 150000, // Trades a steady median against the length of the whole comparison.
  BENCH_SLOW_US = 1000000,  // A call that takes longer is timed only once.
  BENCH_BRIEF_DIVISOR = 16,
  BENCH_MIN_REPEATS = 3,
  BENCH_MAX_REPEATS = 16384,
  BENCH_STAMPS = 1000,
  BENCH_SWEEP_THREADS = 16,
  BENCH_SWEEP_GRAIN = 512, // Small, since one element of a reference may take a whole row.
};

// One run of one case.
struct bench {
  size_t n, width; // See cases.def.
  size_t calls;    // Calls begun so far, warm-up included.
  double stamp;    // A small whole number that changes with every call. Results depend on it or on
                   // `calls`, so what an earlier call left behind cannot pass for the last one's.

  bool shrunk, warm;
  double haste; // Divides the times of warming up and of repeating.
  double phase_start, call_start;
  size_t repeats;
  double times[BENCH_MAX_REPEATS];
  char failure[200];
};

// Weak, so that the table holds null for the jobs that this program leaves out.
#define CASE(name, job, n, width, title) __attribute__((weak)) void job_##job(struct bench *b);
#include "cases.def"
#undef CASE

// For failures that leave nothing to measure in the rest of the program.
__attribute__((noreturn, format(printf, 1, 2))) static inline void bench_die(const char *format,
                                                                             ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(2);
}

static inline void *bench_alloc(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory)
    bench_die("cannot allocate %zu bytes on the host", bytes);
  return memory;
}

// ---- Timing

static inline double bench_now_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec * 1e-3;
}

static inline bool bench_has_enough(const struct bench *b, double elapsed) {
  if (b->repeats < BENCH_MIN_REPEATS)
    return b->times[0] > BENCH_SLOW_US;
  return b->shrunk || elapsed * b->haste >= BENCH_BUDGET_US || b->repeats == BENCH_MAX_REPEATS;
}

// `while (bench_repeat(b)) call;` warms up, then times each pass through the loop.
static inline bool bench_repeat(struct bench *b) {
  double now = bench_now_us();
  if (b->failure[0])
    return false;
  if (b->calls == 0) {
    b->phase_start = now;
  } else if (b->warm) {
    b->times[b->repeats++] = now - b->call_start;
    if (bench_has_enough(b, now - b->phase_start))
      return false;
  } else if (b->shrunk || (now - b->phase_start) * b->haste >= BENCH_WARM_UP_US) {
    b->warm = true;
    b->phase_start = now;
  }
  b->stamp = 2 + b->calls++ % BENCH_STAMPS;
  b->call_start = bench_now_us();
  return true;
}

static inline int bench_order(const void *left, const void *right) {
  double l = *(const double *)left, r = *(const double *)right;
  return (l > r) - (l < r);
}

static inline double bench_median(struct bench *b) {
  qsort(b->times, b->repeats, sizeof(double), bench_order);
  return (b->times[(b->repeats - 1) / 2] + b->times[b->repeats / 2]) / 2;
}

// ---- Sweeps over large host arrays
//
// These use threads of their own: OpenMP's would go on spinning afterwards, and take cores from
// the runtime that is being timed.

typedef double bench_formula(const struct bench *b, size_t i);

struct bench_sweep {
  double (*visit)(const struct bench_sweep *sweep, size_t i);
  const struct bench *b;
  bench_formula *formula;
  void *array;
  size_t element_size;
  size_t begin, end;
  double total;
};

static inline void *bench_sweep_part(void *part) {
  struct bench_sweep *sweep = (struct bench_sweep *)part;
  double total = 0;
  for (size_t i = sweep->begin; i < sweep->end; i++)
    total += sweep->visit(sweep, i);
  sweep->total = total;
  return NULL;
}

// Returns the sum of what the visits return.
static inline double bench_sweep_all(struct bench_sweep whole) {
  struct bench_sweep parts[BENCH_SWEEP_THREADS];
  pthread_t threads[BENCH_SWEEP_THREADS];
  size_t count = whole.end / BENCH_SWEEP_GRAIN + 1;
  if (count > BENCH_SWEEP_THREADS)
    count = BENCH_SWEEP_THREADS;
  for (size_t t = 0; t < count; t++) {
    parts[t] = whole;
    parts[t].begin = whole.end * t / count;
    parts[t].end = whole.end * (t + 1) / count;
    if (pthread_create(&threads[t], NULL, bench_sweep_part, &parts[t]))
      bench_die("cannot start a host thread");
  }
  double total = 0;
  for (size_t t = 0; t < count; t++) {
    pthread_join(threads[t], NULL);
    total += parts[t].total;
  }
  return total;
}

static inline double bench_visit_term(const struct bench_sweep *sweep, size_t i) {
  return sweep->formula(sweep->b, i);
}

static inline double bench_total(const struct bench *b, size_t n, bench_formula *term) {
  struct bench_sweep sweep = {bench_visit_term, b, term, NULL, 0, 0, n, 0};
  return bench_sweep_all(sweep);
}

static inline double bench_visit_store(const struct bench_sweep *sweep, size_t i) {
  ((double *)sweep->array)[i] = sweep->formula(sweep->b, i);
  return 0;
}

static inline void bench_fill(const struct bench *b, void *array, size_t n, bench_formula *value) {
  struct bench_sweep sweep = {bench_visit_store, b, value, array, sizeof(double), 0, n, 0};
  bench_sweep_all(sweep);
}

// A pageable host array of n doubles.
static inline double *bench_array(const struct bench *b, size_t n, bench_formula *value) {
  double *array = (double *)bench_alloc(n * sizeof(double));
  bench_fill(b, array, n, value);
  return array;
}

static inline double bench_poison(const struct bench *b, size_t i) {
  (void)b, (void)i;
  return POISON;
}

// ---- Checking
//
// Comparisons are exact: problems.h chooses data that never rounds. Poison equals only poison.

static inline bool bench_same(double got, double expected) {
  return got == expected || (__builtin_isnan(got) && __builtin_isnan(expected));
}

static inline void bench_expect(struct bench *b, const char *what, double got, double expected) {
  if (!bench_same(got, expected) && !b->failure[0])
    snprintf(b->failure, sizeof b->failure, "%s is %.17g, not %.17g, after call %zu", what, got,
             expected, b->calls);
}

static inline double bench_element(const struct bench_sweep *sweep, size_t i) {
  return sweep->element_size == sizeof(float) ? ((float *)sweep->array)[i]
                                              : ((double *)sweep->array)[i];
}

static inline double bench_visit_mismatch(const struct bench_sweep *sweep, size_t i) {
  return !bench_same(bench_element(sweep, i), sweep->formula(sweep->b, i));
}

// Checks a host array of floats or doubles.
static inline void bench_check(struct bench *b, void *array, size_t element_size, size_t n,
                               bench_formula *expected) {
  struct bench_sweep sweep = {bench_visit_mismatch, b, expected, array, element_size, 0, n, 0};
  double wrong = bench_sweep_all(sweep);
  for (size_t i = 0; wrong && i < n && !b->failure[0]; i++) {
    if (bench_visit_mismatch(&sweep, i)) {
      char what[80];
      snprintf(what, sizeof what, "%.0f of %zu elements differ: [%zu]", wrong, n, i);
      bench_expect(b, what, bench_element(&sweep, i), expected(b, i));
    }
  }
}

// ---- Running cases

struct bench_case {
  const char *name;
  void (*job)(struct bench *b);
  size_t n, width;
};

// The result is seldom a multiple of a warp, so that a shrunken run tests partly filled teams.
static inline size_t bench_shrink(size_t n, size_t divisor) {
  size_t shrunk = n / divisor / 4 * 4 + 4;
  return shrunk < n ? shrunk : n;
}

static inline size_t bench_parse_count(const char *text) {
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < 1)
    bench_die("a size, or a factor to shrink by, must be a positive whole number, not '%s'", text);
  return count;
}

static inline bool bench_run(const struct bench_case *c, const char *label, size_t divisor) {
  static struct bench b;
  memset(&b, 0, sizeof b);
  const char *size = strchr(label, '@');
  b.n = bench_shrink(size ? bench_parse_count(size + 1) : c->n, divisor);
#ifdef __CUDACC__
  // The twins' 16-byte loads have no remainder loop.
  b.n = size ? (b.n + 3) / 4 * 4 : b.n;
#endif
  b.width = c->width;
  b.shrunk = divisor > 1;
  b.haste = size ? BENCH_BRIEF_DIVISOR : 1;
  c->job(&b);
  if (b.failure[0])
    printf("%s failed %s\n", label, b.failure);
  else
    printf("%s ok %.3f %zu\n", label, bench_median(&b), b.repeats);
  fflush(stdout);
  return !b.failure[0];
}

static inline const struct bench_case *bench_find(const struct bench_case *c, const char *name) {
  size_t length = strcspn(name, "@");
  for (; c->name; c++)
    if (c->job && strlen(c->name) == length && strncmp(c->name, name, length) == 0)
      return c;
  bench_die("this program has no case '%s'; usage: [--shrink N] [CASE[@SIZE]...]", name);
}

static inline int bench_main(int argc, char **argv) {
  const struct bench_case cases[] = {
#define CASE(name, job, n, width, title) {name, job_##job, n, width},
#include "cases.def"
#undef CASE
      {NULL, NULL, 0, 0}};

  const char *shrink = getenv("BENCH_SHRINK");
  int first = 1;
  if (argc > 2 && strcmp(argv[1], "--shrink") == 0) {
    shrink = argv[2];
    first = 3;
  }
  size_t divisor = shrink ? bench_parse_count(shrink) : 1;

  bool passed = true;
  for (int i = first; i < argc; i++)
    passed &= bench_run(bench_find(cases, argv[i]), argv[i], divisor);
  for (const struct bench_case *c = cases; first == argc && c->name; c++)
    if (c->job)
      passed &= bench_run(c, c->name, divisor);
  return passed ? 0 : 1;
}

#endif
