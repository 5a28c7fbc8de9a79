#include "ranges.h"
#include "util.h"

#include <search.h>

static int compare(const void *key, const void *member) {
  const struct range *a = key, *b = member;
  return a->end <= b->begin ? -1 : a->begin >= b->end;
}

struct probe {
  struct range query;
  struct range_search *result;
};

// The last turns on the way down a search tree are at the query's neighbours.
static int compare_and_note(const void *key, const void *member) {
  const struct probe *probe = key;
  int order = compare(&probe->query, member);
  struct range_search *result = probe->result;
  *(order < 0 ? &result->above : order > 0 ? &result->below : &result->overlap) = (void *)member;
  return order;
}

struct range_search ranges_find(const struct range_set *set, struct range query) {
  struct range_search result = {0};
  struct probe probe = {{query.begin, MAX(query.end, query.begin + 1)}, &result};
  tfind(&probe, &set->root, compare_and_note);
  return result;
}

void ranges_insert(struct range_set *set, struct range *range) {
  allocated(tsearch(range, &set->root, compare));
}

void ranges_remove(struct range_set *set, struct range *range) {
  tdelete(range, &set->root, compare);
}
