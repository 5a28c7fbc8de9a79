// Two things that only AMD machine code shows.
// RUN: %amdgcn-code gfx90a > %t.gfx90a
// RUN: %amdgcn-code gfx942 > %t.gfx942

// Each of the runtime's write-backs of the L2 cache is waited for before anything else reaches
// memory. LLVM 22 drops that wait by itself, as it would here after the call of `puts`.
// RUN: sed '/_flush_l.*>:/,/s_endpgm/d' %t.gfx90a %t.gfx942 \
// RUN:   | grep -E 'buffer_(wbl2|inv)|store|atomic|branch|vmcnt\(0\)' \
// RUN:   | grep -A1 buffer_wbl2 > %t.pairs
// RUN: FileCheck %s --check-prefix=WAITED --implicit-check-not='{{store|atomic|branch|_inv}}' \
// RUN:   < %t.pairs
// WAITED-COUNT-20: buffer_wbl2

// A flush starts with one such.
// RUN: FileCheck %s --check-prefix=FLUSH < %t.gfx942
// FLUSH-LABEL: _flush_l{{[0-9]+}}>:
// FLUSH: buffer_wbl2 sc1
// FLUSH-NEXT: s_waitcnt vmcnt(0)

// A wave runs its branches in the order of its code. Lanes that cancel raise their flag before
// the others start to wait for it at the barrier, and not once all have left the loop.
// RUN: FileCheck %s < %t.gfx90a
// CHECK-LABEL: _cancel_l{{[0-9]+}}>:
// CHECK-NOT: s_swappc
// CHECK: ds_or_b32
// CHECK: s_swappc
// CHECK: s_endpgm
#include <omp.h>
#include <stdio.h>

void cancel(const int *threads, int count) {
#pragma omp target parallel
  for (int i = 0; i < count; i++) {
    if (threads[i] == omp_get_thread_num()) {
#pragma omp cancel parallel
    }
#pragma omp barrier
  }
}

void release(int *count, omp_lock_t *lock) {
#pragma omp target
  puts("hello");
#pragma omp target
  {
    omp_set_lock(lock);
    ++*count;
    omp_unset_lock(lock);
  }
}

void flush(void) {
#pragma omp target
  {
#pragma omp flush
  }
}
