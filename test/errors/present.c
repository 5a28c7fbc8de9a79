// Every construct that takes the present modifier refuses an item that is not mapped.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile && not %t target 2>&1 | %check --check-prefixes=CHECK,PLAIN
// RUN: %compile -g -o %t.g
// RUN: not %t.g target 2>&1 | %check --check-prefixes=CHECK,TARGET
// RUN: not %t.g enter 2>&1 | %check --check-prefixes=CHECK,ENTER
// RUN: not %t.g exit 2>&1 | %check --check-prefixes=CHECK,EXIT
// RUN: not %t.g update 2>&1 | %check --check-prefixes=CHECK,UPDATE
// RUN: not %t.g alias 2>&1 | %check --check-prefixes=CHECK,ALIAS
#include "errors.h"

int main(int argc, char **argv) {
  int gone = 0;
#pragma omp target data map(gone)
#pragma omp target map(present, tofrom : gone)
  gone = 1;
  EXPECT_EQ(gone, 1);
  checkpoint_on_device();
  // CHECK: checkpoint

  if (IS_CASE("target")) {
    // PLAIN-NEXT: ferry: error: line [[#@LINE+2]], in main: target: a variable
    // TARGET-NEXT: ferry: error: {{.*}}present.c:[[#@LINE+1]]: target: 'gone'
#pragma omp target map(present, tofrom : gone)
    gone = 2;
  }
  if (IS_CASE("enter")) {
    // ENTER-NEXT: ferry: error: {{.*}}present.c:[[#@LINE+1]]: mapping data: 'gone'
#pragma omp target enter data map(present, to : gone)
  }
  if (IS_CASE("exit")) {
    // EXIT-NEXT: ferry: error: {{.*}}present.c:[[#@LINE+1]]: unmapping data: 'gone'
#pragma omp target exit data map(present, from : gone)
  }
  if (IS_CASE("update")) {
    // UPDATE-NEXT: ferry: error: {{.*}}present.c:[[#@LINE+1]]: target update: 'gone'
#pragma omp target update from(present : gone)
  }
  if (IS_CASE("alias")) {
    int *alias = &gone;
    // ALIAS-NEXT: ferry: error: {{.*}}present.c:[[#@LINE+1]]: target: 'alias[0:1]'
#pragma omp target map(alloc : gone) map(present, alloc : alias[0 : 1])
    gone = *alias;
  }
  // CHECK-SAME: (4 bytes at {{.*}}) has the present modifier, but is not mapped
}
