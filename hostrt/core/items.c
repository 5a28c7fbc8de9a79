// From a construct's clauses to its list of items: a user-defined mapper or a strided section makes
// many of one.
#include "construct.h"
#include "report.h"
#include "support/segments.h"

static void add_item(struct construct *construct, struct item item) {
  if (!has(&item, MAP_LITERAL) && (ptrdiff_t)item.size < 0)
    fatal("%s has a negative length (%td bytes)", item_text(item.name).text, (ptrdiff_t)item.size);
  if (is_mapped_kind(&item) && !item.begin)
    item.size = 0;
  // For a captured `this`, Clang gives the pointer's address in place of its value.
  if (is_capture(&item))
    item.begin = item_base(&item);
  // Clang maps a `const` table both ways by default, and a write to it would crash.
  if (has(&item, MAP_FROM) && is_mapped_kind(&item) && is_constant_data(item.begin))
    item.type &= ~MAP_FROM;
  PUSH(construct->items, item);
}

// --- Mappers ---

// A mapper lists a struct once for its storage, and once more if it is copied whole.
static bool supersedes(const struct item *item, const struct item *earlier) {
  uint64_t flags = (UINT64_C(1) << MAP_PARENT_SHIFT) - 1;
  return earlier->clause == FROM_MAPPER && earlier->begin == item->begin &&
         earlier->base == item->base && earlier->size == item->size &&
         (earlier->type & flags) == (item->type & flags & ~(MAP_TO | MAP_FROM));
}

// Clang's mapper functions hand on only the direction of the clause that invokes them. `present`
// concerns the list item itself, not what it points to.
void construct_add_component(struct construct *construct, struct item component) {
  const struct item *whole = construct->expanding;
  if (is_mapped_kind(&component)) {
    component.type |= whole->type & (MAP_ALWAYS | MAP_DELETE | MAP_HOLD | MAP_CLOSE);
    if (component.size && range_contains(item_range(whole), item_range(&component)))
      component.type |= whole->type & MAP_PRESENT;
  }
  size_t count = construct->items.count;
  if (count && supersedes(&component, &construct->items.at[count - 1]))
    construct->items.count--;
  add_item(construct, component);
}

static void add_contiguous(struct construct *construct, struct item item, mapper_function mapper) {
  if (mapper && is_mapped_kind(&item)) {
    construct->expanding = &item;
    mapper(construct, item.base, item.begin, (int64_t)item.size, (int64_t)item.type, item.name);
    construct->expanding = NULL;
    // What is left of the item is a pointer into what its mapper maps.
    item.size = 0;
    item.type &= MAP_KERNEL_ARGUMENT | MAP_RETURN_ADDRESS | MAP_POINTER_AND_OBJECT | MAP_HOLD;
  }
  add_item(construct, item);
}

// --- Strided sections ---

// The dimension that stands for one element. Clang gives the number of dimensions as the item's
// size, unless the innermost length is a variable: then the size stays that length in bytes.
static const struct section_dimension *find_element(const struct item *item) {
  enum { MOST_DIMENSIONS = 32 };
  const struct section_dimension *dimensions = (const struct section_dimension *)item->begin;
  for (size_t i = 1; i < MOST_DIMENSIONS; i++)
    if (dimensions[i].lower_bound == 0 && dimensions[i].length == 1 &&
        (item->size == i + 1 || item->size == dimensions[i - 1].length * dimensions[i].stride))
      return &dimensions[i];
  fatal("cannot make sense of the strided section %s", item_text(item->name).text);
}

static uint64_t parent_of(const struct map_clauses *clauses, uint32_t index) {
  return (uint64_t)clauses->arrays.types[index] >> MAP_PARENT_SHIFT;
}

// Clang leaves out the section's first address. For a struct's member it leaves out the member's
// offset too, but the struct's own item starts at the first address of all its members.
static char *first_element(const struct map_clauses *clauses, const struct item *item,
                           const struct section_dimension *element) {
  uint64_t parent = parent_of(clauses, item->clause);
  if (parent) {
    for (uint32_t i = 0; i < clauses->count; i++)
      if (i != (uint32_t)item->clause && parent_of(clauses, i) == parent)
        fatal("Clang does not say where the strided section of %s starts; update it apart from the "
              "other members of its struct",
              item_text(item->name).text);
    return clauses->arrays.begins[parent - 1];
  }
  // An outer dimension's stride cannot be told from the length of its rows, so its lower bound is
  // taken to count in strides. That is right if either the bound is 0 or the stride is 1.
  char *first = item_base(item);
  for (const struct section_dimension *at = (void *)item->begin; at < element; at++)
    first += at->lower_bound * (at + 1 == element ? element->stride : at->stride);
  return first;
}

// One item can stand for all the rows of a dimension, if they need no rules of their own.
static bool add_rows(struct construct *construct, struct item run,
                     const struct section_dimension *dimension) {
  if ((int64_t)dimension->length < 2 || !run.size || run.size > WIDEST_ROW ||
      dimension->stride < run.size || dimension->stride > INT32_MAX || has(&run, MAP_IMPLICIT))
    return false;
  run.width = run.size;
  run.pitch = dimension->stride;
  run.size += (dimension->length - 1) * run.pitch;
  struct table *table = &construct->device->table;
  table_share(table);
  const struct mapping *mapping = table_find(table, item_range(&run));
  bool is_plain =
      !mapping || (range_contains(mapping->host, item_range(&run)) && !mapping->attachments.count);
  table_unshare(table);
  if (is_plain)
    add_item(construct, run);
  return is_plain;
}

static void add_runs(struct construct *construct, struct item run, mapper_function mapper,
                     const struct section_dimension *outer, const struct section_dimension *end) {
  if (outer == end) {
    add_contiguous(construct, run, mapper);
    return;
  }
  if (outer + 1 == end && !mapper && add_rows(construct, run, outer))
    return;
  for (int64_t i = 0; i < (int64_t)outer->length; i++, run.begin += outer->stride)
    add_runs(construct, run, mapper, outer + 1, end);
}

static void add_strided(struct construct *construct, const struct map_clauses *clauses,
                        const struct item *item, mapper_function mapper) {
  const struct section_dimension *outermost = (void *)item->begin, *end = find_element(item);
  struct item run = *item;
  run.begin = first_element(clauses, item, end);
  run.type &= ~MAP_NON_CONTIGUOUS;
  for (run.size = end->stride; end > outermost && end[-1].stride == run.size; end--)
    run.size *= end[-1].length;
  add_runs(construct, run, mapper, outermost, end);
}

void construct_list(struct construct *construct, struct device *device,
                    const struct map_clauses *clauses) {
  *construct = (struct construct){.device = device};
  for (uint32_t i = 0; i < clauses->count; i++) {
    struct item item = {clauses->arrays.bases[i],
                        clauses->arrays.begins[i],
                        clauses->arrays.sizes[i],
                        clauses->arrays.types[i],
                        clauses->arrays.names ? clauses->arrays.names[i] : NULL,
                        .clause = (int32_t)i};
    mapper_function mapper = clauses->arrays.mappers ? clauses->arrays.mappers[i] : NULL;
    if (has(&item, MAP_NON_CONTIGUOUS))
      add_strided(construct, clauses, &item, mapper);
    else
      add_contiguous(construct, item, mapper);
  }
}
