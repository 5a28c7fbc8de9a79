// An explicit section may not extend one that is mapped, at either end or at both.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile && not %t above 2>&1 | %check --check-prefixes=CHECK,PLAIN
// RUN: %compile -g -o %t.g
// RUN: not %t.g above 2>&1 | %check --check-prefixes=CHECK,ABOVE
// RUN: not %t.g below 2>&1 | %check --check-prefixes=CHECK,BELOW
// RUN: not %t.g around 2>&1 | %check --check-prefixes=CHECK,AROUND
// RUN: %t.g adjacent
#include "errors.h"

int main(int argc, char **argv) {
  char whole[100] = {0}, *alias = whole;
#pragma omp target enter data map(to : whole[40 : 20])
  checkpoint_on_device();
  // CHECK: checkpoint

  if (IS_CASE("above")) {
    // PLAIN-NEXT: ferry: error: line [[#@LINE+5]], in main: target: a variable (10 bytes at
    // PLAIN-SAME: overlaps in part with a variable, which is already mapped (20 bytes at
    // ABOVE-NEXT: ferry: error: {{.*}}partial_overlap.c:[[#@LINE+3]]: target:
    // ABOVE-SAME: 'alias[59:10]' (10 bytes at {{.*}}) overlaps in part with 'whole[40:20]',
    // ABOVE-SAME: which is already mapped (20 bytes at
#pragma omp target map(alias[59 : 10])
    alias[59] = 1;
  }
  if (IS_CASE("below")) {
    // BELOW-NEXT: ferry: error: {{.*}}partial_overlap.c:[[#@LINE+2]]: mapping data:
    // BELOW-SAME: 'alias[31:10]' {{.*}} overlaps in part with 'whole[40:20]'
#pragma omp target enter data map(to : alias[31 : 10])
  }
  if (IS_CASE("around")) {
    // AROUND-NEXT: ferry: error: {{.*}}partial_overlap.c:[[#@LINE+2]]: target update:
    // AROUND-SAME: 'alias[0:100]' {{.*}} overlaps in part with 'whole[40:20]'
#pragma omp target update to(alias[0 : 100])
  }
  if (IS_CASE("adjacent")) {
#pragma omp target enter data map(to : alias[30 : 10])
#pragma omp target enter data map(to : alias[60 : 10])
  }
  return verdict();
}
