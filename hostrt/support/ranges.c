// A B+ tree, so that a look-up among a million ranges misses the cache in one leaf, not in twenty
// places. A leaf's members are ranges, and the others' are nodes. Each member is filed under the
// highest end in it. No node is empty.
#include "ranges.h"
#include "util.h"

#include <string.h>

// Wider nodes make fewer levels, but more to search and to shift in each.
enum { FANOUT = 32 };

struct range_node {
  uint32_t count;
  bool is_leaf;
  uintptr_t ends[FANOUT];   // UINTPTR_MAX beyond the count
  uintptr_t begins[FANOUT]; // in a leaf, so that a search reads no range itself
  void *members[FANOUT];
};

// The index of the first member that ends after the address, or the count if none does. It counts
// instead of branching, which the processor could not predict.
static uint32_t first_past(const struct range_node *node, uintptr_t address) {
  enum { STRIDE = 4 };
  uint32_t start = 0;
  for (uint32_t i = STRIDE - 1; i < FANOUT - 1; i += STRIDE)
    start += node->ends[i] <= address ? STRIDE : 0;
  uint32_t index = start;
  for (uint32_t i = 0; i < STRIDE; i++)
    index += node->ends[start + i] <= address;
  return MIN(index, node->count);
}

static uint32_t child_for(const struct range_node *node, uintptr_t address) {
  return MIN(first_past(node, address), node->count - 1);
}

static struct range *last_range(const struct range_node *node) {
  while (!node->is_leaf)
    node = node->members[node->count - 1];
  return node->members[node->count - 1];
}

// A search would otherwise miss the cache on one line of a node after the other.
static void prefetch(const struct range_node *node) {
  enum { LINE_BYTES = 64 };
  for (size_t offset = 0; offset < sizeof *node; offset += LINE_BYTES)
    __builtin_prefetch((const char *)node + offset);
}

struct range_search ranges_find(const struct range_set *set, struct range query) {
  const struct range_node *node = set->root, *before = NULL;
  if (!node)
    return (struct range_search){0};
  while (!node->is_leaf) {
    uint32_t index = child_for(node, query.begin);
    before = index ? node->members[index - 1] : before;
    node = node->members[index];
    prefetch(node);
  }
  uint32_t index = first_past(node, query.begin);
  struct range *next = index < node->count ? node->members[index] : NULL;
  if (next && (node->begins[index] <= query.begin || node->begins[index] < query.end))
    return (struct range_search){.overlap = next};
  struct range *below = index ? node->members[index - 1] : before ? last_range(before) : NULL;
  return (struct range_search){.below = below, .above = next};
}

static void shorten(struct range_node *node, uint32_t count, uint32_t old_count) {
  node->count = count;
  for (uint32_t i = count; i < old_count; i++)
    node->ends[i] = UINTPTR_MAX;
}

static struct range_node *new_node(bool is_leaf) {
  struct range_node *node = allocated(malloc(sizeof *node));
  shorten(node, 0, FANOUT);
  node->is_leaf = is_leaf;
  return node;
}

static uintptr_t end_of(const struct range_node *node) { return node->ends[node->count - 1]; }

// Moves the members from `first` on to the place `at`, which is the end of another node or any
// place in the same one.
static void move_tail(struct range_node *to, uint32_t at, struct range_node *from, uint32_t first) {
  uint32_t count = from->count - first;
  if (count) {
    memmove(&to->ends[at], &from->ends[first], count * sizeof *to->ends);
    memmove(&to->begins[at], &from->begins[first], count * sizeof *to->begins);
    memmove(&to->members[at], &from->members[first], count * sizeof *to->members);
  }
  shorten(from, to == from ? at + count : first, from->count);
  to->count = at + count;
}

// Returns the node's new upper part if it was full. Ranges that come in order leave full nodes.
static struct range_node *add_member(struct range_node *node, uint32_t index, struct range bounds,
                                     void *member) {
  struct range_node *upper = NULL;
  if (node->count == FANOUT) {
    uint32_t kept = index == FANOUT ? FANOUT : FANOUT / 2;
    upper = new_node(node->is_leaf);
    move_tail(upper, 0, node, kept);
    if (index > FANOUT / 2) {
      node = upper;
      index -= kept;
    }
  }
  move_tail(node, index + 1, node, index);
  node->ends[index] = bounds.end;
  node->begins[index] = bounds.begin;
  node->members[index] = member;
  return upper;
}

static struct range_node *add_child(struct range_node *node, uint32_t index,
                                    struct range_node *child) {
  return add_member(node, index, (struct range){.end = end_of(child)}, child);
}

static struct range_node *insert_below(struct range_node *node, struct range *range) {
  if (node->is_leaf)
    return add_member(node, first_past(node, range->begin), *range, range);
  uint32_t index = child_for(node, range->begin);
  struct range_node *upper = insert_below(node->members[index], range);
  node->ends[index] = end_of(node->members[index]);
  return upper ? add_child(node, index + 1, upper) : NULL;
}

void ranges_insert(struct range_set *set, struct range *range) {
  struct range_node *root = set->root ?: new_node(true);
  struct range_node *upper = insert_below(root, range);
  set->root = upper ? new_node(false) : root;
  if (upper) {
    add_child(set->root, 0, root);
    add_child(set->root, 1, upper);
  }
}

// Two neighbours that are half empty together become one, which bounds the memory for each range.
static void join_if_sparse(struct range_node *node, uint32_t index) {
  if (index + 1 >= node->count)
    return;
  struct range_node *lower = node->members[index], *upper = node->members[index + 1];
  if (lower->count + upper->count > FANOUT / 2)
    return;
  move_tail(lower, lower->count, upper, 0);
  free(upper);
  node->members[index + 1] = lower;
  move_tail(node, index, node, index + 1);
}

static void remove_below(struct range_node *node, const struct range *range) {
  uint32_t index = child_for(node, range->begin);
  if (!node->is_leaf) {
    struct range_node *child = node->members[index];
    remove_below(child, range);
    if (child->count) {
      node->ends[index] = end_of(child);
      join_if_sparse(node, index);
      if (index)
        join_if_sparse(node, index - 1);
      return;
    }
    free(child);
  }
  move_tail(node, index, node, index + 1);
}

void ranges_remove(struct range_set *set, struct range *range) {
  remove_below(set->root, range);
  while (set->root && set->root->count < (set->root->is_leaf ? 1 : 2)) {
    struct range_node *root = set->root;
    set->root = root->count ? root->members[0] : NULL;
    free(root);
  }
}
