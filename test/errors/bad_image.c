// Records and images that Clang 22 would not have made, handed over as a library's would be.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile -I%root/hostrt
// RUN: not %t old-entries 2>&1 | %check --check-prefixes=CHECK,CLANG
// RUN: not %t seven-old-entries 2>&1 | %check --check-prefixes=CHECK,CLANG
// RUN: not %t new-entries 2>&1 | %check --check-prefixes=CHECK,CLANG
// RUN: not %t old-requires 2>&1 | %check --check-prefixes=CHECK,CLANG
// RUN: not %t new-arguments 2>&1 | %check --check-prefixes=CHECK,CLANG
// RUN: not %t truncated 2>&1 | %check --check-prefixes=CHECK,TRUNCATED
// RUN: not %t foreign 2>&1 | %check --check-prefixes=CHECK,FOREIGN
// RUN: %if sim %{ not %t bitcode 2>&1 | %check --check-prefixes=CHECK,BITCODE %}

// CHECK: checkpoint
// CLANG: ferry: error: {{.*}} was built by another version of Clang; rebuild it with ferry-cc
// TRUNCATED-NEXT: ferry: error: {{.*}}bad_image{{.*}} has a damaged device image: {{.*}} cut short
// FOREIGN-NEXT: ferry: error: {{.*}}no usable device, and OMP_TARGET_OFFLOAD is mandatory:
// FOREIGN-SAME: bad_image{{.*}} was built for an unknown device, not for
// BITCODE: ferry: error: {{.*}}cannot load the device code of {{.*}}bad_image
// BITCODE-SAME: its bitcode is damaged or from another Clang
#include "core/abi.h"
#include "errors.h"

#include <elf.h>

void __tgt_register_lib(const struct binary_descriptor *descriptor);
void __tgt_register_requires(int64_t flags);
int __tgt_target_kernel(const struct ident *loc, int64_t device, int32_t num_teams,
                        int32_t thread_limit, const void *region,
                        const struct kernel_arguments *arguments);

static struct device_image image;
static struct binary_descriptor descriptor = {.images = &image};

static void register_entries(const void *entries, size_t size) {
  descriptor.entries_begin = entries;
  descriptor.entries_end = (const void *)((const char *)entries + size);
  __tgt_register_lib(&descriptor);
}

static void register_image(const void *bytes, size_t size) {
  image = (struct device_image){bytes, .end = (const char *)bytes + size};
  descriptor.image_count = 1;
  __tgt_register_lib(&descriptor);
}

int main(int argc, char **argv) {
  // Clang 19's entries. Seven of them are as long as four of today's.
  struct {
    void *address;
    const char *name;
    uint64_t size;
    int32_t flags, data;
  } old[7] = {{&image, .name = "kernel"}};
  struct offload_entry future = {.version = ENTRY_VERSION + 1, .kind = ENTRY_KIND_OPENMP};
  Elf64_Ehdr header = {ELFMAG, .e_machine = EM_CUDA, .e_shoff = sizeof header, .e_shnum = 3};
  static const char spirv[32] = "\x03\x02\x23\x07", bitcode[32] = "BC\xc0\xde";

  checkpoint();
  if (IS_CASE("old-entries"))
    register_entries(old, sizeof *old);
  if (IS_CASE("seven-old-entries"))
    register_entries(old, sizeof old);
  if (IS_CASE("new-entries"))
    register_entries(&future, sizeof future);
  if (IS_CASE("old-requires"))
    __tgt_register_requires(0);
  if (IS_CASE("new-arguments"))
    __tgt_target_kernel(NULL, DEFAULT_DEVICE, 1, 1, &image,
                        &(struct kernel_arguments){.version = KERNEL_ARGUMENTS_VERSION + 2});
  if (IS_CASE("truncated"))
    register_image(&header, sizeof header);
  if (IS_CASE("foreign"))
    register_image(spirv, sizeof spirv);
  if (IS_CASE("bitcode"))
    register_image(bitcode, sizeof bitcode);
  return verdict();
}
