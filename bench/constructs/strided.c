#include "constructs.h"

void update_even_to(size_t n, double *x) {
#pragma omp target update to(x[0 : (n + 1) / 2 : 2])
}

void update_even_from(size_t n, double *x) {
#pragma omp target update from(x[0 : (n + 1) / 2 : 2])
}
