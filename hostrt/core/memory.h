// Memory that the program allocates and moves itself. A NULL device is the host. All has happened
// on return.
#ifndef FERRY_MEMORY_H
#define FERRY_MEMORY_H

#include "device.h"

// NULL if there is no room.
void *memory_allocate(struct device *device, enum memory_kind kind, size_t size);
// False if the device did not give out this memory as this kind.
bool memory_free(struct device *device, enum memory_kind kind, void *memory);

// Whether the range is device memory, or host memory that the program has made the device's too.
bool memory_is_usable(struct device *device, const void *memory, size_t size);

void memory_fill(struct device *device, void *memory, uint8_t byte, size_t size);

// Every axis at least doubles a copy's size, which fits in a size_t.
enum { MOST_AXES = 64 };

// A run of bytes, repeated along any number of axes.
struct copy {
  struct device *to_device, *from_device;
  char *to;
  const char *from;
  size_t width;
  int rank;
  struct axis axes[MOST_AXES]; // from the innermost
};

// Repeats all that the copy has so far.
void copy_add_axis(struct copy *copy, struct axis axis);
void memory_copy(const struct copy *copy);

#endif
