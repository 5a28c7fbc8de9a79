// Loops as portability layers write them: a few templates, and each loop's body as a lambda.
#ifndef BENCH_FORALL_H
#define BENCH_FORALL_H

#include "constructs.h"

template <class Body> void for_all(size_t n, Body body) {
#pragma omp target teams distribute parallel for firstprivate(body)
  for (size_t i = 0; i < n; i++)
    body(i);
}

template <class T, class Term> T add_all(size_t n, T total, Term term) {
#pragma omp target teams distribute parallel for firstprivate(term) reduction(+ : total)
  for (size_t i = 0; i < n; i++)
    total += term(i);
  return total;
}

#endif
