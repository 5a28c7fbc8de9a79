#include "target.h"
#include "construct.h"
#include "geometry.h"
#include "registry.h"
#include "report.h"

// A reduction's variable is read and written once, by the last team, so it is quickest left in host
// memory. A counter for `omp atomic` has the same map, and must not be left there. Clang does not
// say which is which, but the reduction's has the reduction's size: if just one item is no larger,
// it is that one.
static const struct item *find_lone_reduction_variable(const struct construct *construct,
                                                       const struct kernel *kernel) {
  size_t size = kernel->environment.reduction_size;
  const struct item *found = NULL;
  if (!size || size > sizeof(uint64_t))
    return NULL;
  FOR_EACH (item, construct->items) {
    if (item->type & (MAP_LITERAL | MAP_PRIVATE | MAP_ATTACH) || !item->size || item->size > size)
      continue;
    if (found)
      return NULL;
    found = item;
  }
  bool fits = found && found->size == size && found->base == found->begin &&
              (uintptr_t)found->begin % size == 0 && (size & (size - 1)) == 0;
  return fits && found->type & MAP_FROM ? found : NULL;
}

static void launch(struct construct *construct, struct kernel *kernel,
                   const struct kernel_arguments *arguments) {
  void *values[1 + arguments->count];
  size_t count = 1;
  FOR_EACH (item, construct->items)
    if (item->clause != FROM_MAPPER && item->type & MAP_KERNEL_ARGUMENT)
      values[count++] = item_device_base(item);

  struct geometry geometry = choose_geometry(kernel, arguments);
  if (kernel->environment.reduction_size && geometry.grid.teams > 1)
    queue_reserve_reduction(construct->queue, geometry.grid.teams,
                            ferry_slot_bytes(&kernel->environment));
  union ferry_launch facts = {.signals = kernel->environment.mode != FERRY_MODE_BARE,
                              .thread_limit = geometry.thread_limit};
  queue_launch(construct->queue, kernel->info.handle, geometry.grid, facts, values, count);
}

void target_region(struct device *device, const void *region,
                   const struct kernel_arguments *arguments, bool is_nowait) {
  struct kernel *kernel = registry_find_kernel(device, region);
  if (!kernel)
    fatal("this region has no device code; link every file that has one with ferry-cc");
  activity.kernel = kernel->name;

  struct construct construct;
  construct_open(&construct, device, &(struct map_clauses){arguments->count, arguments->arrays});
  kernel_resolve(kernel, construct.queue);
  // Packed maps are this construct's alone, which would make regions that share them take turns.
  construct.may_pack =
      !is_nowait && !atomic_load_explicit(&kernel->shares_small_maps, memory_order_relaxed);
  construct.result = find_lone_reduction_variable(&construct, kernel);
  construct_enter(&construct);
  launch(&construct, kernel, arguments);
  construct_leave(&construct);
  construct_close(&construct);
  if (construct.was_awaited)
    atomic_store_explicit(&kernel->shares_small_maps, true, memory_order_relaxed);
}

void target_enter_data(struct device *device, const struct map_clauses *clauses) {
  struct construct construct;
  construct_open(&construct, device, clauses);
  construct_enter(&construct);
  FOR_EACH (item, construct.items)
    if (item->clause != FROM_MAPPER && item->type & MAP_RETURN_ADDRESS)
      clauses->arrays.bases[item->clause] = item_device_base(item);
  construct_close(&construct);
}

void target_exit_data(struct device *device, const struct map_clauses *clauses) {
  struct construct construct;
  construct_open(&construct, device, clauses);
  construct_exit(&construct);
  construct_close(&construct);
}

void target_update(struct device *device, const struct map_clauses *clauses) {
  struct construct construct;
  construct_open(&construct, device, clauses);
  construct_update(&construct);
  construct_close(&construct);
}
