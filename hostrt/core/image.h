// What a device image is, as far as its own bytes say.
#ifndef FERRY_IMAGE_H
#define FERRY_IMAGE_H

#include "support/status.h"

#include <stdbool.h>
#include <stddef.h>

struct bytes {
  const char *data;
  size_t size;
};

enum image_kind {
  IMAGE_CUBIN,
  IMAGE_AMDGPU,
  IMAGE_BITCODE,       // for the simulator
  IMAGE_NVPTX_BITCODE, // to be compiled for the GPU at hand
  IMAGE_FOREIGN,
};

struct image {
  struct bytes bytes;
  enum image_kind kind;
  char target[32];      // for messages: "sm_90", "gfx90a:xnack+", "the simulator"
  unsigned sm;          // a cubin's compute capability, such as 90
  struct bytes bitcode; // the image itself, or what the linker kept beside the native code
  struct bytes notes;   // of an AMDGPU code object
  unsigned code_object_version;
  bool uses_heap, uses_proxy;
  bool has_unbounded_stack; // some kernel of a cubin recurses
};

struct status image_parse(struct bytes bytes, struct image *image);

// Calls `visit` with the name of each symbol of a cubin that starts with `prefix`.
void image_visit_symbols(const struct image *image, const char *prefix,
                         void (*visit)(const char *name, void *state), void *state);

#endif
