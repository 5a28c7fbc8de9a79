// Adasum on a device, in at most two launches for any number of layers.
//
// Each layer is cut into tiles, one for each team. The first kernel leaves each tile's products in
// device memory. In the second, every team adds up those of its layer, in the same order, and then
// mixes its tile. No sum depends on which team comes first, so the bits are the same on every run.
// If no layer has more than one tile, the second kernel does it all.
#include "formula.h"
#include "kernel.h"

enum {
  // Narrow teams waste less on short layers.
  THREADS = 128,
  SMALLEST_TILE_BYTES = 4 * THREADS * PACK_BYTES,
  // With more tiles, a team would spend longer on adding up their products than on its own.
  LEAST_TILE_BYTES_PER_TILE = 32,
  // Threads that add up by shuffles. Every GPU's warp has that many.
  GROUP = 32,
};

struct cut {
  ptrdiff_t tile_bytes;
  size_t drift; // the most by which a boundary's number and its tile's differ
};

struct tile {
  struct span span;
  size_t first, end; // the tiles of its layer
};

// The device is sent only the boundaries between layers, so a single layer needs no copy.
INLINE struct tile find_tile(size_t index, const struct boundary *between, size_t count,
                             struct boundary low, struct boundary high, struct cut cut) {
  size_t from = index - MIN(index, cut.drift + 1), to = MIN(index + cut.drift + 1, count);
  while (from < to) {
    size_t middle = (from + to) / 2;
    if (between[middle].tile <= index) {
      low = between[middle];
      from = middle + 1;
    } else {
      high = between[middle];
      to = middle;
    }
  }
  ptrdiff_t begin = low.offset + (index - low.tile) * cut.tile_bytes;
  return (struct tile){{begin, MIN(begin + cut.tile_bytes, high.offset)}, low.tile, high.tile};
}

// Numbers the boundaries' tiles.
static struct cut cut_into_tiles(struct boundary *at, size_t layers, bool *splits_layers) {
  size_t bytes = at[layers].offset - at[0].offset, tile = SMALLEST_TILE_BYTES, drift = 0;
  while (divide_up(bytes, tile) > MIN(tile / LEAST_TILE_BYTES_PER_TILE, MOST_TILES))
    tile *= 2;
  at[0].tile = 0;
  *splits_layers = false;
  for (size_t i = 1, tiles = 0; i <= layers; i++) {
    size_t own = (at[i].offset - at[i - 1].offset + tile - 1) >> __builtin_ctzl(tile);
    at[i].tile = tiles += own;
    *splits_layers |= own > 1;
    drift = MAX(drift, MAX(tiles, i) - MIN(tiles, i));
  }
  return (struct cut){tile, drift};
}

// Leaves the products of each whole layer with its first tile, and zeros with the others.
static void complete(struct adasum *adasum, struct dots *on_device) {
  const struct boundary *at = adasum->boundaries;
  struct dots *of_layers = adasum->dots, *of_tiles = of_layers + adasum->layers;
  size_t bytes = at[adasum->layers].tile * sizeof *of_tiles;
  omp_target_memcpy(of_tiles, on_device, bytes, 0, 0, omp_get_initial_device(), adasum->device);
  for (size_t i = 0; i < adasum->layers; i++) {
    of_layers[i] = (struct dots){0};
    for (size_t tile = at[i].tile; tile < at[i + 1].tile; tile++)
      add_dots(&of_layers[i], of_tiles[tile]);
  }
  adasum->complete(adasum->context, of_layers);
  for (size_t i = 0; i < adasum->layers; i++)
    for (size_t tile = at[i].tile; tile < at[i + 1].tile; tile++)
      of_tiles[tile] = tile == at[i].tile ? of_layers[i] : (struct dots){0};
  omp_target_memcpy(on_device, of_tiles, bytes, 0, 0, adasum->device, omp_get_initial_device());
}

// Every thread gets the sum.
INLINE struct dots add_up_team(struct dots own) {
#pragma clang loop unroll(disable)
  for (int delta = GROUP / 2; delta; delta /= 2)
    add_dots(&own, (struct dots){ompx_shfl_down_sync_d(-1, own.ab, delta, GROUP),
                                 ompx_shfl_down_sync_d(-1, own.aa, delta, GROUP),
                                 ompx_shfl_down_sync_d(-1, own.bb, delta, GROUP)});
  struct dots *of_groups = llvm_omp_target_dynamic_shared_alloc(), total = {0};
  if (ompx_thread_id_x() % GROUP == 0)
    of_groups[ompx_thread_id_x() / GROUP] = own;
  ompx_sync_block_acq_rel();
  for (int i = 0; i < THREADS / GROUP; i++)
    add_dots(&total, of_groups[i]);
  return total;
}

INLINE struct dots share_of_layer(const struct dots *products, struct tile tile) {
  struct dots own = {0};
  for (size_t i = tile.first + ompx_thread_id_x(); i < tile.end; i += THREADS)
    add_dots(&own, products[i]);
  return own;
}

#define FOR_EACH_TILE                                                                              \
  FOR_EACH_THREAD(tiles, THREADS,                                                                  \
                  device(adasum->device) is_device_ptr(result, a, b, between, products)            \
                      ompx_dyn_cgroup_mem(THREADS / GROUP * sizeof(struct dots)))
#define TILE(index)                                                                                \
  find_tile(index, between, inner, (struct boundary){begin, 0}, (struct boundary){end, tiles},     \
            (struct cut){tile_bytes, drift})

void __ferry_adasum_on_device(struct adasum *adasum, char *result, const char *a, const char *b) {
  size_t layers = adasum->layers, inner = layers - 1;
  bool splits_layers;
  struct cut cut = cut_into_tiles(adasum->boundaries, layers, &splits_layers);
  // Scalars go to a kernel as its arguments, where a struct would take a copy.
  size_t tiles = adasum->boundaries[layers].tile, tile_bytes = cut.tile_bytes, drift = cut.drift;
  ptrdiff_t begin = adasum->boundaries[0].offset, end = adasum->boundaries[layers].offset;
  enum ferry_type type = adasum->type;
  struct boundary *between = adasum->device_memory;
  struct dots *products = (struct dots *)(between + layers);
  bool measures_first = splits_layers || adasum->complete;

  if (layers > 1)
    omp_target_memcpy(between, adasum->boundaries + 1, inner * sizeof *between, 0, 0,
                      adasum->device, omp_get_initial_device());
  if (measures_first)
    FOR_EACH_TILE {
      struct tile tile = TILE(THIS_TEAM);
      struct dots dots = add_up_team(measure(a, b, tile.span, type, ompx_thread_id_x(), THREADS));
      if (ompx_thread_id_x() == 0)
        products[THIS_TEAM] = dots;
    }
  if (adasum->complete)
    complete(adasum, products);
  FOR_EACH_TILE {
    // Backwards, since the last tiles are still in the cache.
    struct tile tile = TILE(tiles - 1 - THIS_TEAM);
    struct dots own = measures_first ? share_of_layer(products, tile)
                                     : measure(a, b, tile.span, type, ompx_thread_id_x(), THREADS);
    mix(result, a, b, tile.span, add_up_team(own), type, ompx_thread_id_x(), THREADS);
  }
}
