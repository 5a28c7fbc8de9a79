#include "geometry.h"
#include "ending.h"
#include "report.h"

#include <omp.h>

enum {
  // For a kernel whose thread limit is known only at run time, and turns out to be absent.
  DEFAULT_THREADS = 128,
  // Most teams for each place on the device, in a `distribute` loop whose iterations are whole
  // teams' work. More even out iterations of uneven cost, but each has to be started.
  DISTRIBUTE_WAVES = 8,
  // Fewest teams for each place, before those of a loop with heavy iterations get several rows. The
  // last wave is partly empty, which matters less the shorter it is.
  HEAVY_WAVES = 16,
  // If such a loop reduces a few scalars, it gets up to so many waves, of at least so many rows.
  // They even out iterations of uneven cost, but each wave adds about 5 us.
  HEAVY_REDUCTION_WAVES = 4,
  HEAVY_REDUCTION_ROWS = 12,
  CHEAP_REDUCTION_BYTES = 64,
};

// What the slots of a reduction over large arrays may take, unless num_teams asks for more.
#define REDUCTION_BUDGET_BYTES (64 * MIB)

static uint32_t resident_teams(struct kernel *kernel, uint32_t threads) {
  struct device *device = kernel->module->device;
  uint64_t known = atomic_load_explicit(&kernel->occupancy, memory_order_relaxed);
  if (known >> 32 != threads) {
    uint32_t teams;
    require(device->backend->occupancy(device->context, kernel->info.handle, threads, &teams),
            "find the kernel's occupancy");
    known = (uint64_t)threads << 32 | MAX(teams, 1);
    atomic_store_explicit(&kernel->occupancy, known, memory_order_relaxed);
  }
  return (uint32_t)known * device->info.processors;
}

// A device that has no value of its own follows the host's ICV, which is 0 until it is set.
static uint64_t icv_or(uint64_t setting, int (*host_icv)(void), uint64_t fallback) {
  if (setting != UNSET)
    return setting;
  stop_if_ending();
  int value = host_icv();
  return value > 0 ? (uint64_t)value : fallback;
}

static void choose_threads(const struct kernel *kernel, int32_t clause, struct geometry *geometry) {
  int32_t bound = kernel->environment.max_threads;
  uint32_t most =
      bound > 0 ? MIN((uint32_t)bound, kernel->info.max_threads) : kernel->info.max_threads;
  uint64_t wanted = clause > 0 ? (uint64_t)clause
                               : icv_or(kernel->module->device->settings.teams_thread_limit,
                                        omp_get_teams_thread_limit,
                                        bound > 0 ? (uint64_t)bound : DEFAULT_THREADS);
  if (kernel->environment.mode != FERRY_MODE_GENERIC) {
    geometry->grid.threads = geometry->thread_limit = MIN(wanted, most);
    return;
  }
  // The main thread comes after the workers' last warp.
  uint32_t warp = kernel->info.warp_size;
  uint32_t workers = MIN(wanted, (most - 1) / warp * warp);
  geometry->thread_limit = MAX(workers, 1);
  geometry->grid.threads = workers > 1 ? round_up(workers, warp) + 1 : 1;
}

// `one_wave` rows would share the loop among just the teams that the device holds at once. A
// reduction mostly keeps to that, since every team has the cost of reducing.
static uint64_t rows_for_team(const struct kernel *kernel, uint64_t one_wave) {
  bool is_heavy = kernel->facts.is_heavy;
  int32_t reduction_size = kernel->environment.reduction_size;
  if (!reduction_size)
    return MIN(is_heavy ? divide_up(one_wave, HEAVY_WAVES) : one_wave,
               MAX(kernel->unrolled_rows, FERRY_STREAMING_ROWS));
  if (!is_heavy || reduction_size > CHEAP_REDUCTION_BYTES)
    return one_wave;
  return divide_up(one_wave, MAX(1, MIN(one_wave / HEAVY_REDUCTION_ROWS, HEAVY_REDUCTION_WAVES)));
}

// `rows` is the loop's length in chunks of one iteration per thread.
static uint64_t teams_for_loop(const struct kernel *kernel, uint64_t rows, uint64_t resident) {
  const struct ferry_kernel_environment *environment = &kernel->environment;
  if (!rows)
    return resident;
  if (rows <= resident)
    return rows;
  if (environment->mode != FERRY_MODE_SPMD)
    return MIN(rows, resident * DISTRIBUTE_WAVES);
  uint64_t each = rows_for_team(kernel, divide_up(rows, resident));
  // Each row beyond a multiple of those that a loop takes at once would wait for its own load.
  uint64_t unrolled = MAX(kernel->unrolled_rows, 1);
  return divide_up(rows, each >= unrolled / 2 ? round_up(each, unrolled) : each);
}

// For a loop that ends before it starts, Clang gives the negative difference, in the index's width.
// Teams for that many iterations would take seconds to find that they have none. 0 is unknown.
static uint64_t plausible(uint64_t trip_count) {
  enum { LEAST_NEGATIVE = -(1 << 28) };
  bool is_negative = (int64_t)trip_count < 0 ||
                     (trip_count <= UINT32_MAX && trip_count >= (uint32_t)LEAST_NEGATIVE);
  return is_negative ? 0 : trip_count;
}

static struct grid bare_grid(const struct kernel_arguments *arguments) {
  struct grid grid = linear_grid(1, 1);
  for (int axis = 0; axis < 3; axis++) {
    grid.team_shape[axis] = MAX(arguments->num_teams[axis], 1);
    grid.thread_shape[axis] = MAX(arguments->thread_limit[axis], 1);
    if (__builtin_mul_overflow(grid.teams, grid.team_shape[axis], &grid.teams) ||
        __builtin_mul_overflow(grid.threads, grid.thread_shape[axis], &grid.threads))
      fatal("an ompx_bare kernel cannot have 2^32 teams or threads");
  }
  return grid;
}

static struct geometry openmp_geometry(struct kernel *kernel,
                                       const struct kernel_arguments *arguments) {
  const struct ferry_kernel_environment *environment = &kernel->environment;
  struct geometry geometry = {0};
  choose_threads(kernel, arguments->thread_limit[0], &geometry);

  // Only in a kernel that Clang made SPMD do a team's threads share the `distribute` loop.
  bool is_combined = environment->mode == FERRY_MODE_SPMD;
  // The checker sees a race between teams only if there are two, however short the loop.
  if (kernel->module->device->info.is_checked && is_combined && !arguments->num_teams[0] &&
      !arguments->thread_limit[0] && arguments->trip_count > 1 &&
      arguments->trip_count <= geometry.grid.threads)
    geometry.grid.threads = geometry.thread_limit = divide_up(arguments->trip_count, 2);
  uint64_t rows =
      divide_up(plausible(arguments->trip_count), is_combined ? geometry.grid.threads : 1);

  int32_t clause = arguments->num_teams[0];
  uint64_t teams =
      clause == NO_TEAMS_CONSTRUCT ? 1
      : clause > 0 ? (uint64_t)clause
                   : icv_or(kernel->module->device->settings.num_teams, omp_get_max_teams, UNSET);
  bool is_ours = teams == UNSET;
  uint64_t resident = resident_teams(kernel, geometry.grid.threads);
  if (is_ours)
    teams = teams_for_loop(kernel, rows, resident);
  if (is_ours && environment->reduction_size)
    teams = MAX(1, MIN(teams, REDUCTION_BUDGET_BYTES / environment->reduction_size));
  teams = MIN(teams, kernel->module->device->info.max_teams);

  // Each team gets the same number of rows, and rounding that up may leave the last ones without.
  if (is_ours && is_combined && rows)
    teams = divide_up(rows, divide_up(rows, teams));
  geometry.is_ours = is_ours;
  geometry.is_long = rows > MIN(teams, resident);
  geometry.room = MIN(is_ours ? MAX(rows, 1) : teams, resident) * geometry.grid.threads;
  geometry.grid = linear_grid(teams, geometry.grid.threads);
  return geometry;
}

struct geometry choose_geometry(struct kernel *kernel, const struct kernel_arguments *arguments) {
  struct geometry geometry = kernel->environment.mode == FERRY_MODE_BARE
                                 ? (struct geometry){.grid = bare_grid(arguments)}
                                 : openmp_geometry(kernel, arguments);
  if (geometry.grid.threads > kernel->info.max_threads)
    fatal("a team of this kernel can have %u threads, not %u", kernel->info.max_threads,
          geometry.grid.threads);
  const struct device *device = kernel->module->device;
  uint64_t shared_bytes = arguments->dynamic_shared_bytes ?: device->settings.shared_bytes;
  if (shared_bytes > device->info.shared_bytes)
    fatal("a team can have %s of shared memory, not %s", size_text(device->info.shared_bytes).text,
          size_text(shared_bytes).text);
  geometry.grid.shared_bytes = shared_bytes;
  return geometry;
}
