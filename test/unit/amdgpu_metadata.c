// A kernel's metadata from a real code object: whole, cut short at every length, and damaged.
// RUN: %ferry-cc --offload-arch=gfx1100 -O0 %S/Inputs/kernel.c -o %t.program
// RUN: llvm-offload-binary %t.program --image=file=%t.image,arch=gfx1100
// RUN: llvm-readelf --notes %t.image > %t.notes
// RUN: %compile-unit && %t %t.image > %t.ours
// RUN: cat %t.ours %t.notes | FileCheck %s
// CHECK: ours: [[#ARGUMENTS:]] [[#GROUP:]] [[#PRIVATE:]] [[#THREADS:]] [[#REGISTERS:]] [[#LAST:]]
// CHECK: .offset: [[#LAST]]{{$}}
// CHECK: .group_segment_fixed_size: [[#GROUP]]{{$}}
// CHECK: .kernarg_segment_size: [[#ARGUMENTS]]{{$}}
// CHECK: .max_flat_workgroup_size: [[#THREADS]]{{$}}
// CHECK: .private_segment_fixed_size: [[#PRIVATE]]{{$}}
// CHECK: .vgpr_count: [[#REGISTERS]]{{$}}
#include "backend/hsa/metadata.h"
#include "check.h"
#include "random.h"

#include <string.h>
#include <sys/mman.h>

enum { LARGEST_IMAGE = 1 << 20, DAMAGED_COPIES = 20000 };

static char name[128];
static char *guard;

// The copy ends at memory that cannot be read.
static char *guarded_copy(struct bytes notes) {
  return memcpy(guard - notes.size, notes.data, notes.size);
}

static void check_damaged(const char *copy, size_t size) {
  struct kernel_metadata kernel;
  if (read_kernel_metadata((struct bytes){copy, size}, name, &kernel).code != STATUS_OK)
    return;
  EXPECT(kernel.max_threads && kernel.visible_count <= kernel.parameters.count);
  FOR_EACH (parameter, kernel.parameters)
    EXPECT((uint64_t)parameter->offset + parameter->size <= kernel.argument_bytes);
  free(kernel.parameters.at);
}

int main(int argc, char **argv) {
  static char bytes[LARGEST_IMAGE];
  FILE *file = fopen(argv[1], "rb");
  EXPECT(file);
  struct image image;
  EXPECT(!image_parse((struct bytes){bytes, fread(bytes, 1, sizeof bytes, file)}, &image).code);
  fclose(file);
  struct bytes notes = image.notes;
  EXPECT((uint32_t)notes.size > 0);
  for (size_t i = 0; i < notes.size && !*name; i++)
    if (strncmp(notes.data + i, "__omp_", strlen("__omp_")) == 0)
      sscanf(notes.data + i, "%127[a-z0-9_]", name);

  struct kernel_metadata kernel;
  EXPECT_EQ(read_kernel_metadata(notes, "__omp", &kernel).code, STATUS_NOT_FOUND);
  EXPECT_EQ(read_kernel_metadata(notes, name, &kernel).code, STATUS_OK);
  EXPECT(kernel.warp_size == 32 && kernel.visible_count >= 1);
  printf("ours: %u %u %u %u %u %u\n", kernel.argument_bytes, kernel.group_bytes,
         kernel.private_bytes, kernel.max_threads, kernel.vector_registers,
         kernel.parameters.at[kernel.parameters.count - 1].offset);

  char *memory = mmap(NULL, 2 * LARGEST_IMAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(memory != MAP_FAILED && mprotect(memory, LARGEST_IMAGE, PROT_READ | PROT_WRITE) == 0);
  guard = memory + LARGEST_IMAGE;
  for (size_t size = 0; size < notes.size; size++)
    check_damaged(guarded_copy((struct bytes){notes.data, size}), size);
  for (int i = 0; i < DAMAGED_COPIES; i++) {
    char *copy = guarded_copy(notes);
    for (int hits = 0; hits < 3; hits++)
      copy[random_below(notes.size)] = (char)random_below(256);
    check_damaged(copy, notes.size);
  }
}
