// A streaming loop and a reduction over each type of element.
#include "program.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `Part` is a type.
#define DEFINE_JOBS(name, Part, parts)                                                             \
  static Part *marked_##name(size_t n) {                                                           \
    Part *x = resident(n * sizeof(Part));                                                          \
    _Pragma("omp target teams distribute parallel for") for (size_t i = 0; i < n; i++) x[i] =      \
        (Part)mark(i);                                                                             \
    return x;                                                                                      \
  }                                                                                                \
                                                                                                   \
  void job_add_##name(struct bench *b) {                                                           \
    size_t n = b->n * (parts), right = 0;                                                          \
    Part *x = marked_##name(n), *out = marked_##name(n);                                           \
    while (bench_repeat(b))                                                                        \
      typed_add_##name(b->n, out, x, small_stamp(b));                                              \
    int addend = small_stamp(b);                                                                   \
    _Pragma("omp target teams distribute parallel for reduction(+ : right)") for (size_t i = 0;    \
                                                                                  i < n; i++)      \
        right += out[i] == mark(i) + addend;                                                       \
    bench_expect(b, "the count of right elements", right, n);                                      \
    release(out);                                                                                  \
    release(x);                                                                                    \
  }                                                                                                \
                                                                                                   \
  void job_sum_##name(struct bench *b) {                                                           \
    size_t n = b->n * (parts);                                                                     \
    Part *x = marked_##name(n);                                                                    \
    while (bench_repeat(b))                                                                        \
      bench_expect(b, "the sum", typed_sum_##name(b->n, x), (Part)marks_below(n));                 \
    release(x);                                                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
FOR_EACH_TYPE(DEFINE_JOBS)
