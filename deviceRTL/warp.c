// ferry/warp.h. Its calls have constant kinds and types, so little is left of this once inlined.
#include "sync.h"

#include <ferry/folds.h>

enum { NARROWEST_WARP = 32, WIDEST_WARP = 64 };

// Each warp writes its total before a first barrier. The first warp folds those, and writes the
// rest before a second. So nothing is overwritten until a barrier after its last read.
static TEAM_SHARED uint64_t warp_totals[GPU_MAX_THREADS / NARROWEST_WARP];
static TEAM_SHARED uint64_t before_warps[GPU_MAX_THREADS / NARROWEST_WARP], team_total;

// The calling thread's. It has the first `size` lanes.
struct warp {
  uint32_t lane, size;
  uint64_t lanes;
};

INLINE struct warp own_warp(void) {
  uint32_t threads = thread_rank(GTID_UNKNOWN).size;
  return threads == 1 ? (struct warp){.size = 1}
                      : (struct warp){gpu_lane(), gpu_warp_share(threads), gpu_warp_lanes(threads)};
}

INLINE struct warp whole_warp(void) {
  return (struct warp){gpu_lane(), gpu_warp_size(), UINT64_MAX >> (64 - gpu_warp_size())};
}

// In a region of whole warps, `warp` is constant. The GPU then need not compare the lanes' masks.
#define ON_OWN_WARP(warp, result)                                                                  \
  ({                                                                                               \
    struct warp warp = whole_warp();                                                               \
    thread_rank(GTID_UNKNOWN).size % gpu_warp_size() == 0 ? (result)                               \
                                                          : ((warp) = own_warp(), (result));       \
  })

ENTRY int ferry_warp_size(void) { return (int)gpu_warp_size(); }
ENTRY int ferry_lane(void) { return (int)own_warp().lane; }

ENTRY uint64_t ferry_ballot(int vote) {
  return ON_OWN_WARP(warp, warp.lanes ? __gpu_ballot(warp.lanes, vote) : vote != 0);
}

INLINE uint64_t fetch(struct warp warp, uint64_t bits, enum ferry_type type, uint32_t lane) {
  uint64_t low = gpu_shuffle(warp.lanes, bits, lane);
  if (ferry_type_size(type) == sizeof(uint32_t))
    return low;
  return (uint64_t)gpu_shuffle(warp.lanes, bits >> 32, lane) << 32 | low;
}

INLINE uint64_t shuffle(struct warp warp, uint64_t bits, enum ferry_type type,
                        enum ferry_exchange_kind kind, uint32_t operand) {
  uint32_t source = kind == FERRY_FROM_LANE    ? operand
                    : kind == FERRY_FROM_BELOW ? warp.lane - operand
                    : kind == FERRY_FROM_ABOVE ? warp.lane + operand
                                               : warp.lane ^ operand;
  return warp.lanes ? fetch(warp, bits, type, source < warp.size ? source : warp.lane) : bits;
}

// Neighbouring groups of lanes join, doubling in width. All lanes of a group have its total, so in
// a partial one the last stands in for those that are missing.
INLINE struct folds fold_warp(struct warp warp, struct fold fold, uint64_t bits) {
  struct folds folds = folds_alone(fold, bits);
  if (!warp.lanes)
    return folds;
#pragma clang loop unroll(full)
  for (uint32_t width = 1; width < WIDEST_WARP; width *= 2) {
    if (width >= gpu_warp_size())
      continue;
    uint32_t partner = warp.lane ^ width;
    uint64_t other = fetch(warp, folds.total, fold.type, min(partner, warp.size - 1));
    if ((partner & -width) < warp.size)
      folds = folds_join(fold, folds, other, partner < warp.lane);
  }
  return folds;
}

INLINE struct folds fold_team(struct fold fold, struct folds own) {
  struct rank rank = thread_rank(GTID_UNKNOWN);
  uint32_t warp = rank.id / gpu_warp_size(), warps = (rank.size - 1) / gpu_warp_size() + 1;
  if (warps == 1)
    return own;
  if (gpu_lane() == 0)
    warp_totals[warp] = own.total;
  region_barrier(rank.size);
  if (warp == 0) {
    // The other lanes come along, for the sake of a constant mask.
    struct warp first = {gpu_lane(), warps, whole_warp().lanes};
    struct folds place = fold_warp(first, fold, warp_totals[min(gpu_lane(), warps - 1)]);
    if (gpu_lane() < warps)
      before_warps[gpu_lane()] = place.before;
    if (gpu_lane() == 0)
      team_total = place.total;
  }
  region_barrier(rank.size);
  return folds_nested(fold, own, (struct folds){team_total, .before = before_warps[warp]},
                      warp == 0);
}

ENTRY uint64_t ferry_exchange_bits(uint64_t bits, enum ferry_type type,
                                   enum ferry_exchange_kind kind, int operand) {
  if (kind < FERRY_WARP_TOTAL)
    return ON_OWN_WARP(warp, shuffle(warp, bits, type, kind, operand));
  struct fold fold = {type, operand};
  if (!fold_is_known(fold))
    fault(FERRY_FAULT_UNKNOWN_REDUCTION);
  struct folds folds = ON_OWN_WARP(warp, fold_warp(warp, fold, bits));
  return folds_pick(fold, kind < FERRY_TEAM_TOTAL ? folds : fold_team(fold, folds), kind);
}
