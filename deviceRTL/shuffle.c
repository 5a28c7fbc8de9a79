// Shuffles: each lane gets the value of the lane `delta` above it, or its own if that one is
// outside its group of `width` lanes. All threads of the active region in a warp take part.
#include "state.h"

ENTRY int32_t __kmpc_shuffle_int32(int32_t value, int16_t delta, int16_t width) {
  uint32_t threads = __ferry_has_partial_regions ? nesting().active_size : 0;
  uint64_t lanes = threads ? gpu_warp_lanes(threads) : UINT64_MAX;
  return (int32_t)gpu_shuffle_down(lanes, value, delta, width);
}

ENTRY int64_t __kmpc_shuffle_int64(int64_t value, int16_t delta, int16_t width) {
  uint64_t low = (uint32_t)__kmpc_shuffle_int32((int32_t)value, delta, width);
  uint64_t high = (uint32_t)__kmpc_shuffle_int32((int32_t)(value >> 32), delta, width);
  return (int64_t)(high << 32 | low);
}
