// Starting a program that has hardly any device code.
#include "../start.h"
#include "program.h"

static double add(double value, int addend) {
#pragma omp target map(tofrom : value)
  value += addend;
  return value;
}

void job_start(struct bench *b) { time_start(b, "start", add); }
