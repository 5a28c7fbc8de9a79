// For amdgcn, Clang loads the plugin twice. The second run of a pass adds nothing.
// RUN: %ferry-cc --offload-arch=sim-amdgcn --offload-device-only -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=@__ferry_wants_lookup
// CHECK: @__ferry_wants_lookup =
int one(void) { return 1; }
#pragma omp declare target to(one) indirect
