// The example of training checks its own result, built for this variant.
// REQUIRES: mpi, O2, !double
// RUN: %compile -lferry-collective %mpi -lm && mpiexec -n 2 %t | FileCheck %s
// CHECK: ranks: 2, device:
// CHECK-NOT: host
// CHECK-COUNT-3: : correct
#include "../../../examples/adasum.c" // NOLINT(bugprone-suspicious-include)
