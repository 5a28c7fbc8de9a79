// The records that Clang 22 hands to the host runtime. All that depends on Clang's version is here
// and in <ferry/layout.h>.
#ifndef FERRY_ABI_H
#define FERRY_ABI_H

#include <stddef.h>
#include <stdint.h>

#define ANOTHER_CLANG "was built by another version of Clang; rebuild it with ferry-cc (Clang 22)"

struct ident {
  int32_t reserved_1, flags, reserved_2, length;
  const char *location;
};

enum { ENTRY_VERSION = 1, ENTRY_KIND_OPENMP = 1 };
enum entry_flags {
  ENTRY_LINK = 0x1,
  ENTRY_INDIRECT = 0x8,
  ENTRY_REQUIRES = 0x10,
  ENTRY_VIRTUAL_TABLE = 0x20,
};
enum { REQUIRES_UNIFIED_SHARED_MEMORY = 0x8 };

// Device code reaches a variable through a pointer of this name if it is `link`, or if the program
// requires unified_shared_memory.
#define REFERENCE_SUFFIX "_decl_tgt_ref_ptr"

// A kernel (its size is 0), a `declare target` variable, or a `requires` directive.
struct offload_entry {
  uint64_t reserved; // 0; before Clang 20 an entry began with its address
  uint16_t version;
  uint16_t kind;
  uint32_t flags;
  void *address;
  const char *name;
  uint64_t size;
  uint64_t data;
  void *auxiliary;
};
_Static_assert(sizeof(struct offload_entry) == 56, "Clang 22's offload entry");

struct device_image {
  const char *begin, *end;
  const struct offload_entry *entries_begin, *entries_end;
};

// One for each executable or shared library.
struct binary_descriptor {
  int32_t image_count;
  const struct device_image *images;
  const struct offload_entry *entries_begin, *entries_end;
};

enum map_type : uint64_t {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_ALWAYS = 0x4,
  MAP_DELETE = 0x8,
  MAP_POINTER_AND_OBJECT = 0x10, // the base is the address of the item's base pointer
  MAP_KERNEL_ARGUMENT = 0x20,
  MAP_RETURN_ADDRESS = 0x40, // use_device_ptr and use_device_addr
  MAP_PRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
  MAP_CLOSE = 0x400,
  MAP_PRESENT = 0x1000,
  MAP_HOLD = 0x2000,
  MAP_ATTACH = 0x4000,                 // maps nothing: the base is a pointer to attach to the item
  MAP_NON_CONTIGUOUS = 0x100000000000, // `begin` points to the section's dimensions
};
// The bits from here up are 1 + the index of the struct that the item is a member of, or 0.
enum { MAP_PARENT_SHIFT = 48 };

// From the outermost, and then one more whose stride is the size of an element.
struct section_dimension {
  uint64_t lower_bound, length;
  uint64_t stride; // in bytes
};

// Calls __tgt_push_mapper_component for each part of a list item.
typedef void (*mapper_function)(void *handle, void *base, void *begin, int64_t size, int64_t type,
                                const char *name);

// Each has an element for every list item. `names` (without -g) and `mappers` may be NULL.
struct map_arrays {
  void **bases;
  void **begins;
  const int64_t *sizes;
  const int64_t *types;
  const char **names;
  const mapper_function *mappers;
};

// A construct's map clauses.
struct map_clauses {
  uint32_t count;
  struct map_arrays arrays;
};

enum { KERNEL_ARGUMENTS_VERSION = 3 };
enum { KERNEL_NOWAIT = 0x1 };
enum { NO_TEAMS_CONSTRUCT = -1 };

struct kernel_arguments {
  uint32_t version;
  uint32_t count;
  struct map_arrays arrays;
  uint64_t trip_count; // of the `distribute` loop; 0 if unknown
  uint64_t flags;
  int32_t num_teams[3];    // 0: no clause
  int32_t thread_limit[3]; // 0: no clause
  uint32_t dynamic_shared_bytes;
};

// One list item of a `depend` clause.
struct dependence {
  uintptr_t address;
  size_t size;
  uint8_t kind;
};
enum { DEPEND_IN = 0x1, DEPEND_OUT = 0x2, DEPEND_ALL_MEMORY = 0x80 };

enum { DEFAULT_DEVICE = -1 };

#endif
