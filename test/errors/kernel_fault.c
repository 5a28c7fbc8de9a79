// A fault in one thread of a league ends the program, at the construct that launched it.
// RUN: %compile
// RUN: not %t address 2>&1 | %check --check-prefixes=CHECK,ADDRESS%if sim %{,SIM-ADDRESS%}
// RUN: not %t trap 2>&1 | %check --check-prefixes=CHECK,TRAP%if sim %{,SIM-TRAP%}
// RUN: %compile -g -o %t.g && not %t.g address 2>&1 | %check --check-prefixes=CHECK,DEBUG
#include "errors.h"

int main(int argc, char **argv) {
  checkpoint_on_device();
  // CHECK: checkpoint

  if (IS_CASE("address")) {
    uintptr_t address = 64;
    // ADDRESS-NEXT: ferry: error: line [[#@LINE+4]], in main: target: the kernel failed on
    // ADDRESS-SAME: illegal memory access
    // SIM-ADDRESS-SAME: at address 0x40
    // DEBUG-NEXT: ferry: error: {{.*}}kernel_fault.c:[[#@LINE+1]]: target: the kernel failed on
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 1000; i++)
      if (i == 777)
        *(int *)address = i;
  }
  if (IS_CASE("trap")) {
    // TRAP-NEXT: ferry: error: line [[#@LINE+2]], in main: target: the kernel failed on
    // SIM-TRAP-SAME: simulator: thread 5 of team 2: it executed a trap instruction
#pragma omp target teams num_teams(4)
    {
      stay_generic();
#pragma omp parallel
      if (omp_get_team_num() == 2 && omp_get_thread_num() == 5)
        __builtin_trap();
    }
  }
}
