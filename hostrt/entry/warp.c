// ferry/warp.h for regions that run on the host, where each thread is a warp.
#include "core/report.h"
#include "support/util.h"

#include <ferry/folds.h>
#include <omp.h>

EXPORT int ferry_warp_size(void) { return 1; }
EXPORT int ferry_lane(void) { return 0; }
EXPORT uint64_t ferry_ballot(int vote) { return vote != 0; }

static struct folds fold_team(struct fold fold, struct folds own) {
  uint64_t *totals = NULL;
#pragma omp single copyprivate(totals)
  totals = NEW_ARRAY(uint64_t, omp_get_num_threads());
  totals[omp_get_thread_num()] = own.total;
#pragma omp barrier
  struct folds place = folds_alone(fold, totals[0]);
  for (int next = 1; next < omp_get_num_threads(); next++) {
    place.before = next == omp_get_thread_num() ? place.total : place.before;
    place.total = fold_two(fold, place.total, totals[next]);
  }
#pragma omp barrier
#pragma omp masked
  free(totals);
  return folds_nested(fold, own, place, omp_get_thread_num() == 0);
}

EXPORT uint64_t ferry_exchange_bits(uint64_t bits, enum ferry_type type,
                                    enum ferry_exchange_kind kind, int operand) {
  if (kind < FERRY_WARP_TOTAL)
    return bits;
  struct fold fold = {type, operand};
  if (!fold_is_known(fold))
    fatal("a warp's or team's reduction or scan was given %d, which is no ferry_reduction",
          operand);
  struct folds folds = folds_alone(fold, bits);
  return folds_pick(fold, kind < FERRY_TEAM_TOTAL ? folds : fold_team(fold, folds), kind);
}
