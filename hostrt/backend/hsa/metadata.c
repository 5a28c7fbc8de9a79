#include "metadata.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

// --- MessagePack ---

// Once it is damaged, all items read as zero.
struct reader {
  struct bytes rest;
  bool is_damaged;
};

struct item {
  uint64_t number;   // an integer's or a boolean's value
  uint64_t children; // the items that follow as its own: an array's, or a map's keys and values
  struct bytes text;
};

static struct bytes take(struct reader *reader, uint64_t size) {
  reader->is_damaged |= size > reader->rest.size;
  if (reader->is_damaged)
    return (struct bytes){"", 0};
  struct bytes taken = {reader->rest.data, size};
  reader->rest = (struct bytes){taken.data + size, reader->rest.size - size};
  return taken;
}

static uint64_t take_number(struct reader *reader, size_t size) {
  struct bytes bytes = take(reader, size);
  uint64_t number = 0;
  for (size_t i = 0; i < bytes.size; i++)
    number = number << 8 | (uint8_t)bytes.data[i];
  return number;
}

// The formats that LLVM writes.
static struct item read_item(struct reader *reader) {
  struct item item = {.text = {"", 0}};
  uint8_t tag = take_number(reader, 1);
  switch (tag) {
  case 0x00 ... 0x7f:
  case 0xe0 ... 0xff:
    item.number = (int64_t)(int8_t)tag;
    break;
  case 0xc2 ... 0xc3:
    item.number = tag & 1;
    break;
  case 0xcc ... 0xd3:
    item.number = take_number(reader, 1 << tag % 4);
    break;
  case 0xa0 ... 0xbf:
    item.text = take(reader, tag & 0x1f);
    break;
  case 0xd9 ... 0xdb:
    item.text = take(reader, take_number(reader, 1 << (tag - 0xd9)));
    break;
  case 0x80 ... 0x9f:
    item.children = (tag & 0xf) << (tag < 0x90);
    break;
  case 0xdc ... 0xdf:
    item.children = take_number(reader, 2 << tag % 2) << (tag >= 0xde);
    break;
  default:
    reader->is_damaged = true;
  }
  return item;
}

static void skip_item(struct reader *reader) {
  for (uint64_t left = 1; left && !reader->is_damaged; left--)
    left += read_item(reader).children;
}

static bool is_text(struct bytes text, const char *wanted) {
  return text.size == strlen(wanted) && memcmp(text.data, wanted, text.size) == 0;
}

// A reader at the value of a key of the map that is next. It is damaged if there is none.
static struct reader find(struct reader map, const char *key) {
  for (uint64_t left = read_item(&map).children / 2; left && !map.is_damaged; left--) {
    if (is_text(read_item(&map).text, key))
      return map;
    skip_item(&map);
  }
  map.is_damaged = true;
  return map;
}

static struct item value_of(struct reader map, const char *key) {
  struct reader value = find(map, key);
  return read_item(&value);
}

// The body must leave `array` at the element.
#define FOR_EACH_ELEMENT(array)                                                                    \
  for (uint64_t left = read_item(&(array)).children; left && !(array).is_damaged;                  \
       left--, skip_item(&(array)))

// --- Kernels ---

static void read_parameter(struct reader map, struct kernel_metadata *kernel) {
  struct kernel_parameter parameter = {value_of(map, ".offset").number,
                                       value_of(map, ".size").number, ""};
  struct bytes kind = value_of(map, ".value_kind").text;
  memcpy(parameter.kind, kind.data, MIN(kind.size, sizeof parameter.kind - 1));
  kernel->visible_count += strncmp(parameter.kind, "hidden_", strlen("hidden_")) != 0;
  PUSH(kernel->parameters, parameter);
}

static struct status read_kernel(struct reader map, struct kernel_metadata *kernel) {
  *kernel = (struct kernel_metadata){
      .argument_bytes = value_of(map, ".kernarg_segment_size").number,
      .group_bytes = value_of(map, ".group_segment_fixed_size").number,
      .private_bytes = value_of(map, ".private_segment_fixed_size").number,
      .max_threads = value_of(map, ".max_flat_workgroup_size").number,
      .warp_size = value_of(map, ".wavefront_size").number,
      .vector_registers = value_of(map, ".vgpr_count").number,
      .has_dynamic_stack = value_of(map, ".uses_dynamic_stack").number,
  };
  struct reader parameters = find(map, ".args");
  FOR_EACH_ELEMENT (parameters)
    read_parameter(parameters, kernel);
  bool is_sound = kernel->max_threads && (kernel->warp_size == 32 || kernel->warp_size == 64);
  FOR_EACH (parameter, kernel->parameters)
    is_sound &= (uint64_t)parameter->offset + parameter->size <= kernel->argument_bytes;
  if (is_sound)
    return OK;
  free(kernel->parameters.at);
  return fail(STATUS_FAILED, "the kernel's metadata is damaged");
}

// An image that was compiled in several parts has a note for each.
struct status read_kernel_metadata(struct bytes notes, const char *name,
                                   struct kernel_metadata *kernel) {
  enum { NT_AMDGPU_METADATA = 32, NOTE_ALIGNMENT = 4 };
  struct reader section = {notes, false};
  while (section.rest.size >= sizeof(Elf64_Nhdr) && !section.is_damaged) {
    Elf64_Nhdr header;
    memcpy(&header, take(&section, sizeof header).data, sizeof header);
    take(&section, round_up(header.n_namesz, NOTE_ALIGNMENT));
    struct reader note = {take(&section, round_up(header.n_descsz, NOTE_ALIGNMENT)), false};
    if (header.n_type != NT_AMDGPU_METADATA)
      continue;
    struct reader kernels = find(note, "amdhsa.kernels");
    FOR_EACH_ELEMENT (kernels)
      if (is_text(value_of(kernels, ".name").text, name))
        return read_kernel(kernels, kernel);
  }
  return fail(STATUS_NOT_FOUND, "the image has no %s", name);
}
