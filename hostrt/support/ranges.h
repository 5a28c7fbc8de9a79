// An ordered set of disjoint address ranges. The caller owns the ranges and does the locking.
#ifndef FERRY_RANGES_H
#define FERRY_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
  uintptr_t begin, end;
};

static inline struct range range_of(const void *begin, size_t size) {
  return (struct range){(uintptr_t)begin, (uintptr_t)begin + size};
}

static inline bool range_contains(struct range outer, struct range inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

struct range_set {
  struct range_node *root;
};

struct range_search {
  struct range *overlap;       // the first range that overlaps the query
  struct range *below, *above; // if there is none, its neighbours
};

// An empty query stands for the byte at its start.
struct range_search ranges_find(const struct range_set *set, struct range query);
// The range must not be empty, overlap another, or change while it is in the set.
void ranges_insert(struct range_set *set, struct range *range);
void ranges_remove(struct range_set *set, struct range *range);

#endif
