#include "target.h"
#include "construct.h"
#include "launch.h"
#include "registry.h"
#include "report.h"

void target_region(struct device *device, const void *region,
                   const struct kernel_arguments *arguments, bool is_nowait) {
  struct kernel *kernel = registry_find_kernel(device, region);
  if (!kernel)
    fatal("this region has no device code; link every file that has one with ferry-cc");
  activity.kernel = kernel->name;

  struct construct construct;
  construct_open(&construct, OPERATION_TARGET, device,
                 &(struct map_clauses){arguments->count, arguments->arrays});
  kernel_resolve(kernel, construct.queue);
  // Packed maps are this construct's alone, which would make regions that share them take turns.
  construct.may_pack =
      !is_nowait && !atomic_load_explicit(&kernel->shares_small_maps, memory_order_relaxed);
  construct_enter_and_launch(&construct, kernel, arguments);
  construct_leave(&construct);
  construct_close(&construct);
  if (construct.was_awaited)
    atomic_store_explicit(&kernel->shares_small_maps, true, memory_order_relaxed);
}

void target_enter_data(struct device *device, const struct map_clauses *clauses) {
  struct construct construct;
  construct_open(&construct, OPERATION_ENTER_DATA, device, clauses);
  construct_enter(&construct);
  FOR_EACH (item, construct.items)
    if (item->clause != FROM_MAPPER && item->type & MAP_RETURN_ADDRESS)
      clauses->arrays.bases[item->clause] = item_device_base(item);
  construct_close(&construct);
}

void target_exit_data(struct device *device, const struct map_clauses *clauses) {
  struct construct construct;
  construct_open(&construct, OPERATION_EXIT_DATA, device, clauses);
  construct_exit(&construct);
  construct_close(&construct);
}

void target_update(struct device *device, const struct map_clauses *clauses) {
  struct construct construct;
  construct_open(&construct, OPERATION_UPDATE, device, clauses);
  construct_update(&construct);
  construct_close(&construct);
}
