// What an AMDGPU code object says about a kernel, in a note in MessagePack. The HSA runtime does
// not read it.
#ifndef FERRY_HSA_METADATA_H
#define FERRY_HSA_METADATA_H

#include "core/image.h"
#include "support/util.h"

struct kernel_parameter {
  uint32_t offset, size;
  char kind[32]; // such as "by_value" or "hidden_group_size_x"
};

struct kernel_metadata {
  uint32_t argument_bytes, group_bytes, private_bytes;
  uint32_t max_threads, warp_size, vector_registers;
  uint32_t has_dynamic_stack;                 // so `private_bytes` is not all that a thread needs
  VECTOR(struct kernel_parameter) parameters; // the program's, and then the hidden ones
  uint32_t visible_count;
};

// `notes` is the code object's section of that name. On success the caller frees
// `parameters.at`.
struct status read_kernel_metadata(struct bytes notes, const char *name,
                                   struct kernel_metadata *kernel);

#endif
