// The entry points that Clang's host code calls. They decode, and leave the rest to the core.
//
// A `nowait` construct comes here from its task, whose `depend` clauses libomp has seen to, or
// earlier, from ahead.c.
#include "ahead.h"
#include "core/ending.h"
#include "core/registry.h"
#include "core/report.h"
#include "core/target.h"
#include "default_device.h"
#include "observe/info.h"
#include "support/segments.h"

// On anything else Clang's code runs the region's host version.
enum { OFFLOADED = 0, RUN_ON_HOST = ~0 };

EXPORT void __tgt_register_lib(const struct binary_descriptor *descriptor) {
  registry_add(descriptor);
  if (is_main_program(descriptor))
    start_drivers(true);
}

EXPORT void __tgt_unregister_lib(const struct binary_descriptor *descriptor) {
  registry_remove(descriptor);
}

// Only code from before Clang 19 calls this.
EXPORT void __tgt_register_requires(int64_t flags) { fatal("this program " ANOTHER_CLANG); }

// Programs call this themselves, to have LIBOMPTARGET_INFO for a part of their run.
EXPORT void __tgt_set_info_flag(uint32_t bits) { info_choose(bits); }

#define CONSTRUCT(name, loc, nowait)                                                               \
  (activity = (struct activity){name, (loc) ? (loc)->location : NULL,                              \
                                .caller = __builtin_return_address(0), .is_nowait = (nowait)})

static struct device *device_named(int64_t number) {
  stop_if_ending();
  return device_for(number_or_default(number));
}

EXPORT int __tgt_target_kernel(const struct ident *loc, int64_t number, int32_t num_teams,
                               int32_t thread_limit, const void *region,
                               const struct kernel_arguments *arguments) {
  bool is_nowait = arguments->flags & KERNEL_NOWAIT;
  CONSTRUCT("target", loc, is_nowait);
  struct device *device = device_named(number);
  if (arguments->version != KERNEL_ARGUMENTS_VERSION)
    fatal("this region " ANOTHER_CLANG);
  bool is_taken = is_nowait && ahead_takes(device, region, arguments);
  if (device && !is_taken)
    target_region(device, region, arguments, is_nowait);
  activity = (struct activity){0};
  return device || is_taken ? OFFLOADED : RUN_ON_HOST;
}

static void move_data(int64_t number, void (*move)(struct device *, const struct map_clauses *),
                      struct map_clauses clauses) {
  struct device *device = device_named(number);
  if (device)
    move(device, &clauses);
  activity = (struct activity){0};
}

#define DATA_ENTRY(name, construct, move, is_nowait)                                               \
  EXPORT void name(const struct ident *loc, int64_t device, uint32_t count, void **bases,          \
                   void **begins, const int64_t *sizes, const int64_t *types, const char **names,  \
                   const mapper_function *mappers) {                                               \
    CONSTRUCT(construct, loc, is_nowait);                                                          \
    move_data(device, move,                                                                        \
              (struct map_clauses){count, {bases, begins, sizes, types, names, mappers}});         \
  }

DATA_ENTRY(__tgt_target_data_begin_mapper, "mapping data", target_enter_data, false)
DATA_ENTRY(__tgt_target_data_begin_nowait_mapper, "mapping data", target_enter_data, true)
DATA_ENTRY(__tgt_target_data_end_mapper, "unmapping data", target_exit_data, false)
DATA_ENTRY(__tgt_target_data_end_nowait_mapper, "unmapping data", target_exit_data, true)
DATA_ENTRY(__tgt_target_data_update_mapper, "target update", target_update, false)
DATA_ENTRY(__tgt_target_data_update_nowait_mapper, "target update", target_update, true)

EXPORT int64_t __tgt_mapper_num_components(struct construct *construct) {
  return (int64_t)construct->items.count;
}

EXPORT void __tgt_push_mapper_component(struct construct *construct, void *base, void *begin,
                                        int64_t size, int64_t type, const char *name) {
  construct_add_component(construct,
                          (struct item){base, begin, size, type, name, .clause = FROM_MAPPER});
}
