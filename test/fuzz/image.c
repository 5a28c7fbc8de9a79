// Device images, and the metadata in an AMD GPU's.
// RUN: rm -rf %t.seeds && mkdir %t.seeds && cd %t.seeds
// RUN: %ferry-cc --offload-arch=gfx90a %if cuda-toolkit %{ --offload-arch=sm_90 %} -O2 \
// RUN:   %S/../unit/Inputs/kernel.c -o %t.program
// RUN: llvm-offload-binary %t.program --image=arch=gfx90a,file=amd
// RUN: %if cuda-toolkit %{ llvm-offload-binary %t.program --image=arch=sm_90,file=nvidia %}
// RUN: llvm-objcopy --dump-section .note=notes amd %t.unused
// RUN: %compile-fuzzer %root/hostrt/core/image.c %root/hostrt/backend/hsa/metadata.c
// RUN: %fuzz %t.seeds
#define _GNU_SOURCE 1
#include "core/image.h"
#include "backend/hsa/metadata.h"
#include "check.h"

#include <string.h>

static void read_name(const char *name, void *length) { *(size_t *)length += strlen(name); }

static bool is_within(struct bytes part, struct bytes whole) {
  return !part.size || (part.data >= whole.data && part.size <= whole.size &&
                        (size_t)(part.data - whole.data) <= whole.size - part.size);
}

// The first kernel that the notes name is the one to look for.
static void read_metadata(struct bytes notes) {
  static const char prefix[] = "__omp_offloading_";
  const char *start = notes.size ? memmem(notes.data, notes.size, prefix, strlen(prefix)) : NULL;
  char name[128] = "";
  for (size_t i = 0; start && i + 1 < sizeof name && start + i < notes.data + notes.size; i++)
    name[i] = (unsigned char)start[i] < 128 ? start[i] : 0;
  struct kernel_metadata kernel = {0};
  if (read_kernel_metadata(notes, name, &kernel).code != STATUS_OK)
    return;
  FOR_EACH (parameter, kernel.parameters)
    EXPECT((uint64_t)parameter->offset + parameter->size <= kernel.argument_bytes);
  free(kernel.parameters.at);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  struct bytes bytes = {data, size};
  struct image image;
  read_metadata(bytes);
  if (image_parse(bytes, &image).code != STATUS_OK)
    return 0;
  EXPECT(is_within(image.bitcode, bytes) && is_within(image.notes, bytes));
  size_t length = 0;
  read_name(image.target, &length);
  image_visit_symbols(&image, "", read_name, &length);
  read_metadata(image.notes);
  return 0;
}
