// The host's part of a walk: checking the arrays, and cutting them into packs and edges.
#include "walk.h"

#include <string.h>

enum { LINE_BYTES = 128 };
_Static_assert(LINE_BYTES + 3 * PACK_BYTES <= THREADS, "one team takes all edges");

// A launch takes at most so many elements, which lets a kernel count its packs in an int.
#define SLICE ((size_t)1 << 31)

static enum ferry_status check_arrays(const void *destination, size_t to_size, const void *source,
                                      size_t from_size, size_t count, int device) {
  if (!to_size || !from_size)
    return FERRY_BAD_TYPE;
  enum ferry_status status = ferry_check_device_array(destination, count, to_size, device)
                                 ?: ferry_check_device_array(source, count, from_size, device);
  if (status || !count)
    return status;
  uintptr_t to = (uintptr_t)destination, from = (uintptr_t)source;
  bool overlap = to < from + count * from_size && from < to + count * to_size;
  bool is_in_place = to == from && to_size == from_size;
  return to % to_size || from % from_size || (overlap && !is_in_place) ? FERRY_BAD_ARGUMENT
                                                                       : FERRY_SUCCESS;
}

// A lone team tells the host of its end sooner than a league does. Otherwise threads get several
// packs only once every processor has a team.
static uint32_t rows_for(size_t packs, int device) {
  size_t rows = divide_up(packs, THREADS);
  if (rows > MOST_ROWS)
    rows = divide_up(rows, 2 * (size_t)ferry_device_processors(device));
  return MIN(rows, MOST_ROWS) ?: 1;
}

static struct walk plan(char *destination, size_t to_size, const char *source, size_t from_size,
                        size_t count, int device) {
  size_t length = pack_length(from_size, to_size);
  size_t head = -(uintptr_t)destination % LINE_BYTES / to_size;
  size_t skew = ((uintptr_t)source / from_size + head) % length;
  // The aligned loads around a pack that is askew reach to either side of it.
  if (head < skew)
    head += LINE_BYTES / to_size;
  size_t margin = skew ? length - skew : 0;
  head = MIN(head, count);
  size_t packs = (count - MIN(head + margin, count)) / length;
  uint32_t rows = rows_for(packs, device);
  return (struct walk){.destination = destination + head * to_size,
                       .source = source + head * from_size,
                       .packs = packs,
                       .rows = rows,
                       .teams = divide_up(packs, rows * THREADS) ?: 1,
                       .head = head,
                       .edges = count - packs * length,
                       .device = device};
}

enum ferry_status ferry_walk_arrays(void *destination, const void *source, size_t count, int device,
                                    struct job job, launcher *launch,
                                    struct ferry_scalar (*apply)(struct ferry_scalar, struct job)) {
  size_t to_size = ferry_type_size(job.to), from_size = ferry_type_size(job.from);
  enum ferry_status status = check_arrays(destination, to_size, source, from_size, count, device);
  if (status)
    return status;

  char *to = destination;
  const char *from = source;
  if (ferry_device_processors(device)) {
    for (size_t i = 0; i < count; i += SLICE)
      launch(plan(to + i * to_size, to_size, from + i * from_size, from_size, MIN(count - i, SLICE),
                  device),
             job);
    return FERRY_SUCCESS;
  }
  // The host has no teams of a GPU's width.
  for (size_t i = 0; i < count; i++) {
    struct ferry_scalar x = {job.from, 0};
    memcpy(&x.bits, from + i * from_size, from_size);
    x = apply(x, job);
    memcpy(to + i * to_size, &x.bits, to_size);
  }
  return FERRY_SUCCESS;
}
