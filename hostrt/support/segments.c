#include "segments.h"

#include <dlfcn.h>
#include <link.h>

enum { ELSEWHERE, WRITABLE, READ_ONLY };

static int find_protection(struct dl_phdr_info *object, size_t size, void *address) {
  int protection = ELSEWHERE;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &object->dlpi_phdr[i];
    if ((Elf64_Addr)address - object->dlpi_addr - segment->p_vaddr >= segment->p_memsz)
      continue;
    if (segment->p_type == PT_GNU_RELRO ||
        (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W)))
      return READ_ONLY;
    if (segment->p_type == PT_LOAD)
      protection = WRITABLE;
  }
  return protection;
}

// The first test takes no lock, and settles it for the stack and the heap.
bool is_constant_data(const void *address) {
  struct dl_find_object object;
  return _dl_find_object((void *)address, &object) == 0 &&
         dl_iterate_phdr(find_protection, (void *)address) == READ_ONLY;
}

bool is_main_program(const void *address) {
  struct dl_find_object object;
  return _dl_find_object((void *)address, &object) == 0 && !object.dlfo_link_map->l_prev;
}
