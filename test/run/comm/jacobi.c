// The example agrees with its serial solver, down to one row for each rank.
// REQUIRES: mpi, O2
// RUN: %compile -lferry-comm %mpi
// RUN: mpiexec -n 1 %t 300 500 9 | FileCheck %s
// RUN: mpiexec -n 2 %t 3 3 40 | FileCheck %s
// RUN: mpiexec -n 2 %t | FileCheck %s
// CHECK: (correct)
// CHECK-NOT: device: host
#include "../../../examples/jacobi.c" // NOLINT(bugprone-suspicious-include)
