// image_parse on a real code object: whole, cut short at every length, and with damaged headers.
// RUN: rm -rf %t.temps && mkdir %t.temps && cd %t.temps
// RUN: %ferry-cc --offload-arch=gfx90a -O2 -save-temps %S/Inputs/kernel.c -o kernel
// RUN: %compile-unit && %t %t.temps/*.img
#include "core/image.h"
#include "check.h"
#include "random.h"

#include <elf.h>
#include <string.h>
#include <sys/mman.h>

enum { LARGEST_IMAGE = 1 << 20, GUARD_BYTES = 1 << 20, DAMAGED_COPIES = 20000 };

static char original[LARGEST_IMAGE];
static char *guard;

// The copy ends at memory that cannot be read, so a read past its end is a crash.
static char *guarded_copy(size_t size) { return memcpy(guard - size, original, size); }

static void check_whole(size_t size) {
  CASE("whole");
  struct image image;
  EXPECT_EQ(image_parse((struct bytes){guarded_copy(size), size}, &image).code, STATUS_OK);
  EXPECT_EQ(image.kind, IMAGE_AMDGPU);
  EXPECT(strcmp(image.target, "gfx90a") == 0);
  EXPECT(!image.uses_heap);
  struct image embedded;
  EXPECT_EQ(image_parse(image.bitcode, &embedded).code, STATUS_OK);
  EXPECT_EQ(embedded.kind, IMAGE_BITCODE);
}

static void check_truncations(size_t whole) {
  for (size_t size = 0; size < whole; size++) {
    CASE("the first %zu of %zu bytes", size, whole);
    struct image image;
    struct status status = image_parse((struct bytes){guarded_copy(size), size}, &image);
    EXPECT_EQ(status.code, size < SELFMAG ? STATUS_OK : STATUS_FAILED);
    EXPECT_EQ(image.kind, IMAGE_FOREIGN);
  }
}

static void check_damage(size_t size) {
  Elf64_Ehdr header;
  memcpy(&header, original, sizeof header);
  for (int i = 0; i < DAMAGED_COPIES; i++) {
    CASE("damaged copy %d", i);
    char *copy = guarded_copy(size);
    for (int hits = 0; hits < 3; hits++) {
      size_t at = random_below(4)
                      ? header.e_shoff + random_below(header.e_shnum * sizeof(Elf64_Shdr))
                      : random_below(sizeof header);
      copy[at] = (char)random_below(256);
    }
    struct image image;
    if (image_parse((struct bytes){copy, size}, &image).code != STATUS_OK)
      continue;
    EXPECT(memchr(image.target, '\0', sizeof image.target));
    EXPECT(!image.bitcode.size || (image.bitcode.data >= copy && image.bitcode.data < guard &&
                                   image.bitcode.size <= (size_t)(guard - image.bitcode.data)));
  }
}

int main(int argc, char **argv) {
  EXPECT_EQ(argc, 2);
  FILE *file = fopen(argv[1], "rb");
  EXPECT(file);
  size_t size = fread(original, 1, sizeof original, file);
  EXPECT(feof(file));
  fclose(file);

  char *memory =
      mmap(NULL, LARGEST_IMAGE + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(memory != MAP_FAILED && mprotect(memory, LARGEST_IMAGE, PROT_READ | PROT_WRITE) == 0);
  guard = memory + LARGEST_IMAGE;

  check_whole(size);
  check_truncations(size);
  check_damage(size);
}
