#include "segments.h"

#include <dlfcn.h>
#include <link.h>

static int protects(struct dl_phdr_info *object, size_t size, void *address) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &object->dlpi_phdr[i];
    bool is_read_only = segment->p_type == PT_GNU_RELRO ||
                        (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W));
    if (is_read_only &&
        (Elf64_Addr)address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
      return true;
  }
  return false;
}

// The first test takes no lock, and settles it for the stack and the heap.
bool is_constant_data(const void *address) {
  struct dl_find_object object;
  return _dl_find_object((void *)address, &object) == 0 &&
         dl_iterate_phdr(protects, (void *)address);
}
