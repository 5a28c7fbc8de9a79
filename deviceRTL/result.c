// The scalar variables of a league reduction, where the plugin has found them (plugin/results.c).
//
// One that is mapped for this kernel alone need not be in memory at all. The host passes its value
// in place of its address, and the thread that has won the league sends the new one to the mailbox.
// Each word there says itself that it has come, so no flag follows, and no fence before that.
#include "state.h"

ENTRY uint64_t __ferry_fetch_result(int32_t has_won, void *variable, uint32_t size) {
  uint64_t value = (uintptr_t)variable;
  if (has_won && !launch().answers) {
    __builtin_assume(__builtin_is_aligned(variable, size));
    __builtin_memcpy(&value, variable, size);
  }
  return value;
}

// The winner has acquired the writes of all teams. If there are any, it `releases` them to the
// host, which takes the answers for the kernel's end.
ENTRY void __ferry_deliver_result(int32_t has_won, void *variable, uint32_t size, uint64_t value,
                                  uint32_t index, int32_t releases) {
  if (!has_won)
    return;
  if (!launch().answers) {
    __builtin_assume(__builtin_is_aligned(variable, size));
    __builtin_memcpy(variable, &value, size);
    return;
  }
  if (releases)
    gpu_fence(SCOPE_SYSTEM);
  gpu_store(&mailbox()->answers[index][0], (uint64_t)(uint32_t)value << 1 | 1, SCOPE_SYSTEM);
  gpu_store(&mailbox()->answers[index][1], value >> 32 << 1 | 1, SCOPE_SYSTEM);
}
