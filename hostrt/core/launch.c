#include "launch.h"
#include "geometry.h"
#include "journal.h"

// --- The variables of a league reduction ---
//
// The last team touches them once, so they are quickest left in host memory.

static bool fits_result_slot(const struct item *item) {
  return is_mapped_kind(item) && item->size && item->size <= sizeof(uint64_t) &&
         item->size == power_of_two_from(item->size) && item->base == item->begin &&
         (uintptr_t)item->begin % item->size == 0;
}

// Without the plugin's facts, a counter for `omp atomic` has the same map, and must not be left
// there. But the reduction's variable has the reduction's size: if just one item is no larger, it
// is that one.
static struct item *guess_result(struct construct *construct, size_t size) {
  struct item *found = NULL;
  FOR_EACH (item, construct->items) {
    if (!is_mapped_kind(item) || !item->size || item->size > size)
      continue;
    if (found)
      return NULL;
    found = item;
  }
  return found && found->size == size && has(found, MAP_FROM) ? found : NULL;
}

static void offer_result_slots(struct construct *construct, const struct kernel *kernel,
                               struct item **parameters) {
  struct item *results[FERRY_RESULTS];
  size_t count = 0;
  FOR_EACH_BIT (parameter, kernel->facts.results)
    results[count++] = parameters[parameter];
  if (!count && kernel->environment.reduction_size)
    results[count++] = guess_result(construct, kernel->environment.reduction_size);
  for (size_t i = 0; i < count; i++)
    if (results[i] && fits_result_slot(results[i]))
      results[i]->result_slot = construct->queue->mailbox->results[i];
}

// If each result is in its slot, and the kernel has no other way to it, its value replaces its
// address. Returns how many that are.
static uint32_t pass_results(const struct kernel *kernel, struct item **parameters, void **values) {
  FOR_EACH_BIT (parameter, kernel->facts.results) {
    const struct item *item = parameters[parameter];
    if (!item->result_slot || values[parameter] != item->result_slot ||
        (item->mapping && item->mapping->pins > 1))
      return 0;
  }
  FOR_EACH_BIT (parameter, kernel->facts.results)
    values[parameter] = pointer_at(values[parameter]);
  return __builtin_popcountll(kernel->facts.results);
}

// --- The variant for long loops ---

// A pointer may be used only within its mapping. Any other may reach anything.
static struct range reach_of(const struct item *item) {
  const struct mapping *mapping = item->mapping;
  return item->private_copy ? range_of(item->private_copy, item->size)
         : mapping          ? range_of(mapping->device, mapping->host.end - mapping->host.begin)
                            : (struct range){0, UINTPTR_MAX};
}

static bool are_apart(const struct ferry_kernel_facts *facts, struct item **parameters) {
  FOR_EACH_BIT (written, facts->writes)
    FOR_EACH_BIT (other, (facts->reads | facts->writes) & ~(1ull << written)) {
      struct range a = reach_of(parameters[written]), b = reach_of(parameters[other]);
      if (a.begin < b.end && b.begin < a.end)
        return false;
    }
  return true;
}

// Of the two, the one to launch. `geometry` is the kernel's, and becomes that one's.
static struct kernel *choose_kernel(struct queue *queue, struct kernel *kernel,
                                    const struct kernel_arguments *arguments,
                                    struct item **parameters, struct geometry *geometry) {
  const struct ferry_kernel_facts *facts = &kernel->facts;
  if (!kernel->variant || !geometry->is_long || arguments->trip_count > facts->most_iterations ||
      (facts->mixes_iterations && !geometry->is_ours) || !are_apart(facts, parameters))
    return kernel;
  kernel_resolve(kernel->variant, queue);
  struct geometry other = choose_geometry(kernel->variant, arguments);
  // With its loads in flight, half as many threads do.
  if (other.grid.threads != facts->variant_threads || 2 * other.room < geometry->room)
    return kernel;
  *geometry = other;
  return kernel->variant;
}

// --- Launching ---

// `parameters[0]` stands for the runtime's own argument.
__attribute__((always_inline)) static void launch_kernel(struct construct *construct,
                                                         struct kernel *kernel,
                                                         const struct kernel_arguments *arguments,
                                                         struct item **parameters, size_t count) {
  void *values[count];
  for (size_t i = 1; i < count; i++)
    values[i] = item_device_base(parameters[i]);
  uint32_t answers = pass_results(kernel, parameters, values);
  uint64_t results = answers ? kernel->facts.results : 0;

  struct geometry geometry = choose_geometry(kernel, arguments);
  kernel = choose_kernel(construct->queue, kernel, arguments, parameters, &geometry);

  const struct ferry_kernel_environment *environment = &kernel->environment;
  union ferry_launch launch = {.signals = environment->mode != FERRY_MODE_BARE,
                               .thread_limit = geometry.thread_limit};
  if (environment->reduction_size && geometry.grid.teams > 1)
    launch.has_far_slots = queue_reserve_reduction(construct->queue, geometry.grid.teams,
                                                   ferry_slot_bytes(environment));
  activity.launched = construct;
  JOURNAL(before_launch, construct, kernel, arguments, &geometry, parameters, values, count,
          results, &launch);
  queue_launch(construct->queue, kernel->info.handle, kernel->replays, geometry.grid, launch,
               values, count, answers);
  JOURNAL(after_launch, construct);
}

void construct_enter_and_launch(struct construct *construct, struct kernel *kernel,
                                const struct kernel_arguments *arguments) {
  struct item *parameters[1 + arguments->count];
  size_t count = 1;
  FOR_EACH (item, construct->items)
    if (item->clause != FROM_MAPPER && has(item, MAP_KERNEL_ARGUMENT))
      parameters[count++] = item;
  if (!construct->device->pool.is_exact)
    offer_result_slots(construct, kernel, parameters);
  if (construct->is_visit || construct_visit(construct))
    JOURNAL(visit, construct);
  else
    construct_enter(construct);
  launch_kernel(construct, kernel, arguments, parameters, count);
}
