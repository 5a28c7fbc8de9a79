#include "image.h"

#include <elf.h>
#include <ferry/layout.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

// Empty unless it lies wholly inside `whole`.
static struct bytes slice(struct bytes whole, uint64_t offset, uint64_t size) {
  if (offset > whole.size || size > whole.size - offset)
    return (struct bytes){0};
  return (struct bytes){whole.data + offset, size};
}

// Images have no alignment that can be relied on, so their records are copied out.
static bool read_record(struct bytes whole, uint64_t offset, void *record, size_t size) {
  struct bytes part = slice(whole, offset, size);
  if (part.size)
    memcpy(record, part.data, size);
  return part.size != 0;
}

static bool has_string_at(struct bytes strings, uint64_t offset, const char *string) {
  struct bytes part = slice(strings, offset, strlen(string) + 1);
  return part.size && memcmp(part.data, string, part.size) == 0;
}

static const char *search(struct bytes bytes, const char *text) {
  return memmem(bytes.data, bytes.size, text, strlen(text));
}

struct elf {
  struct bytes bytes;
  Elf64_Ehdr header;
};

static Elf64_Shdr section_header(const struct elf *elf, unsigned index) {
  Elf64_Shdr section = {0};
  if (index < elf->header.e_shnum)
    read_record(elf->bytes, elf->header.e_shoff + index * sizeof section, &section, sizeof section);
  return section;
}

static struct bytes section_bytes(const struct elf *elf, unsigned index) {
  Elf64_Shdr section = section_header(elf, index);
  return slice(elf->bytes, section.sh_offset, section.sh_size);
}

// The index of the section with this name, or of the null section.
static unsigned find_section(const struct elf *elf, const char *name) {
  struct bytes names = section_bytes(elf, elf->header.e_shstrndx);
  for (unsigned i = 1; i < elf->header.e_shnum; i++)
    if (has_string_at(names, section_header(elf, i).sh_name, name))
      return i;
  return 0;
}

// False past the last symbol. A name that is not a whole string reads as empty.
static bool read_symbol(const struct elf *elf, unsigned table, size_t index, Elf64_Sym *symbol,
                        const char **name) {
  if (!read_record(section_bytes(elf, table), index * sizeof *symbol, symbol, sizeof *symbol))
    return false;
  struct bytes names = section_bytes(elf, section_header(elf, table).sh_link);
  struct bytes rest = slice(names, symbol->st_name, names.size - symbol->st_name);
  *name = rest.data && memchr(rest.data, 0, rest.size) ? rest.data : "";
  return true;
}

static struct bytes symbol_bytes(const struct elf *elf, const char *wanted) {
  unsigned table = find_section(elf, ".symtab");
  Elf64_Sym symbol;
  const char *name;
  for (size_t i = 0; read_symbol(elf, table, i, &symbol, &name); i++)
    if (strcmp(name, wanted) == 0)
      return slice(section_bytes(elf, symbol.st_shndx),
                   symbol.st_value - section_header(elf, symbol.st_shndx).sh_addr, symbol.st_size);
  return (struct bytes){0};
}

void image_visit_symbols(const struct image *image, const char *prefix,
                         void (*visit)(const char *name, void *state), void *state) {
  struct elf elf = {.bytes = image->bytes};
  if (image->kind != IMAGE_CUBIN || !read_record(elf.bytes, 0, &elf.header, sizeof elf.header))
    return;
  unsigned table = find_section(&elf, ".symtab");
  Elf64_Sym symbol;
  const char *name;
  for (size_t i = 0; read_symbol(&elf, table, i, &symbol, &name); i++)
    if (strncmp(name, prefix, strlen(prefix)) == 0)
      visit(name, state);
}

// .nv.info is a list of attributes: a format, a tag, and either a 16-bit value or a 16-bit length
// and that many bytes. nvlink gives a kernel whose stack it cannot bound a minimum of -1.
static bool has_unbounded_stack(struct bytes info) {
  enum { FORMAT_SIZED = 4, TAG_MIN_STACK_SIZE = 0x12 };
  struct {
    uint8_t format, tag;
    uint16_t length;
  } attribute;
  for (size_t at = 0; read_record(info, at, &attribute, sizeof attribute);) {
    at += sizeof attribute;
    uint32_t symbol_and_size[2];
    if (attribute.tag == TAG_MIN_STACK_SIZE &&
        read_record(info, at, symbol_and_size, sizeof symbol_and_size) &&
        symbol_and_size[1] == UINT32_MAX)
      return true;
    at += attribute.format == FORMAT_SIZED ? attribute.length : 0;
  }
  return false;
}

static void describe_cubin(const struct elf *elf, struct image *image) {
  // CUDA 13 moved the compute capability, and raised the ABI version to 8.
  unsigned shift = elf->header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
  image->kind = IMAGE_CUBIN;
  image->sm = elf->header.e_flags >> shift & 0xff;
  snprintf(image->target, sizeof image->target, "sm_%u", image->sm);
  image->bitcode = symbol_bytes(elf, "llvm_$_embedded_$_module");
  image->has_unbounded_stack =
      has_unbounded_stack(section_bytes(elf, find_section(elf, ".nv.info")));
}

static void describe_amdgpu(const struct elf *elf, struct image *image) {
  static const char prefix[] = "amdgcn-amd-amdhsa--";
  image->kind = IMAGE_AMDGPU;
  image->bitcode = section_bytes(elf, find_section(elf, ".llvmbc"));
  image->code_object_version = elf->header.e_ident[EI_ABIVERSION] + 2;
  struct bytes notes = image->notes = section_bytes(elf, find_section(elf, ".note"));
  const char *triple = notes.size ? search(notes, prefix) : NULL;
  char name[sizeof image->target] = "";
  if (triple) {
    size_t start = triple - notes.data + strlen(prefix);
    read_record(notes, start, name, MIN(sizeof name - 1, notes.size - start));
  }
  if (sscanf(name, "%31[0-9a-z:+-]", image->target) != 1)
    snprintf(image->target, sizeof image->target, "an AMD GPU");
}

static bool is_whole(const struct elf *elf) {
  if (!slice(elf->bytes, elf->header.e_shoff, elf->header.e_shnum * sizeof(Elf64_Shdr)).size)
    return false;
  for (unsigned i = 1; i < elf->header.e_shnum; i++) {
    Elf64_Shdr section = section_header(elf, i);
    if (section.sh_type == SHT_PROGBITS && section_bytes(elf, i).size != section.sh_size)
      return false;
  }
  return true;
}

struct status image_parse(struct bytes bytes, struct image *image) {
  *image = (struct image){.bytes = bytes, .kind = IMAGE_FOREIGN, .target = "an unknown device"};
  struct elf elf = {.bytes = bytes};
  if (bytes.size >= 4 && memcmp(bytes.data, "BC\xc0\xde", 4) == 0) {
    bool is_for_gpu =
        !search(bytes, FERRY_SIMULATOR_SYMBOL) && search(bytes, "nvptx64-nvidia-cuda");
    *image = is_for_gpu
                 ? (struct image){bytes, IMAGE_NVPTX_BITCODE, "NVIDIA GPUs", .bitcode = bytes}
                 : (struct image){bytes, IMAGE_BITCODE, "the simulator", .bitcode = bytes};
  } else if (bytes.size >= SELFMAG && memcmp(bytes.data, ELFMAG, SELFMAG) == 0) {
    if (!read_record(bytes, 0, &elf.header, sizeof elf.header) || !is_whole(&elf))
      return fail(STATUS_FAILED, "it is an ELF file that has been cut short");
    if (elf.header.e_machine == EM_CUDA)
      describe_cubin(&elf, image);
    else if (elf.header.e_machine == EM_AMDGPU)
      describe_amdgpu(&elf, image);
  }
  // Both ELF and bitcode keep their symbols' names as plain text.
  image->uses_heap = bytes.size && search(bytes, FERRY_HEAP_USER_SYMBOL);
  image->uses_proxy = bytes.size && search(bytes, FERRY_PROXY_USER_SYMBOL);
  return OK;
}
