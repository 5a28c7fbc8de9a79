// An item goes in the queue's result slot or pack if it may. Other small items lie side by side in
// a block that they share, so that one transfer moves them all. A large one has its own block.
// On a device whose memory is the host's, each stays where it is.
#include "storage.h"
#include "report.h"

// A shared block is freed with the last of its items. Higher limits save more transfers, but let
// one item that stays hold more memory.
#define LARGEST_SHARING_ITEM (16 * KIB)
#define LARGEST_SHARED_BLOCK (2 * MIB)

// An item starts `lead` bytes after a multiple of `alignment`.
struct shape {
  size_t alignment, lead;
};

// Compiled code may rely on the alignment of a variable's type, which the runtime cannot see. So
// the device address is as aligned as the host's, within what a type of this size could ask for.
static struct shape shape_of(const struct item *item) {
  enum { NATURAL_ALIGNMENT = 16, LARGEST_ALIGNMENT = 4096 };
  uintptr_t base = (uintptr_t)item_base(item) | LARGEST_ALIGNMENT;
  size_t extent = (uintptr_t)item->begin - (uintptr_t)item_base(item) + item->size;
  size_t alignment = MIN(base & -base, power_of_two_from(MIN(extent, LARGEST_ALIGNMENT)));
  alignment = MAX(alignment, NATURAL_ALIGNMENT);
  return (struct shape){alignment, (uintptr_t)item->begin & (alignment - 1)};
}

// NULL if there is no room.
static char *pack(struct construct *construct, const struct item *item) {
  if (construct->device->pool.is_exact)
    return NULL;
  if (item->result_slot)
    return item->result_slot;
  struct shape shape = shape_of(item);
  char *start =
      queue_pack(construct->queue, shape.lead + item->size, shape.alignment, has(item, MAP_FROM));
  return start ? start + shape.lead : NULL;
}

// Returns the aligned start within the block.
static char *allocate(struct construct *construct, size_t size, size_t alignment, const char *name,
                      void **block) {
  size_t slack = alignment > BACKEND_ALIGNMENT ? alignment - BACKEND_ALIGNMENT : 0;
  *block = device_allocate(construct->device, MAX(slack + size, alignment), item_text(name).text);
  return __builtin_align_up(*block, alignment);
}

static char *allocate_alone(struct construct *construct, const struct item *item, void **block) {
  struct shape shape = shape_of(item);
  return allocate(construct, shape.lead + item->size, shape.alignment, item->name, block) +
         shape.lead;
}

void place_private_copy(struct construct *construct, struct item *item) {
  item->private_copy =
      pack(construct, item) ?: allocate_alone(construct, item, &item->private_block);
}

// Mappings that will share a block, each behind its padding.
struct group {
  VECTOR(struct mapping *) members;
  size_t size, alignment;
};

static void place_group(struct construct *construct, struct group *group) {
  if (!group->members.count)
    return;
  void *block;
  char *next =
      allocate(construct, group->size, group->alignment, group->members.at[0]->name, &block);
  uint32_t *sharers = group->members.count > 1 ? NEW(uint32_t) : NULL;
  if (sharers)
    *sharers = group->members.count;
  FOR_EACH (member, group->members) {
    struct mapping *mapping = *member;
    mapping->block = block;
    mapping->sharers = sharers;
    mapping->device = next + mapping->padding;
    next = mapping->device + (mapping->host.end - mapping->host.begin);
  }
  group->members.count = group->size = group->alignment = 0;
}

static void add_to_group(struct construct *construct, struct group *group,
                         const struct item *item) {
  // The margin is for the padding of this item and of the block.
  if (group->size + item->size > LARGEST_SHARED_BLOCK - LARGEST_SHARING_ITEM)
    place_group(construct, group);
  struct shape shape = shape_of(item);
  item->mapping->padding = (shape.lead - group->size) & (shape.alignment - 1);
  group->size += item->mapping->padding + item->size;
  group->alignment = MAX(group->alignment, shape.alignment);
  PUSH(group->members, item->mapping);
}

// Items that overflow the pack need a transfer each way, which may as well carry them all.
static bool overflows_pack(const struct construct *construct) {
  size_t bytes = 0;
  FOR_EACH (item, construct->items)
    if (item->is_maker && item->size <= LARGEST_SHARING_ITEM)
      bytes += round_up(item->size, FERRY_PACK_UNIT);
  return bytes > FERRY_PACK_BYTES;
}

void place_new_mappings(struct construct *construct) {
  bool may_pack = construct->may_pack && !overflows_pack(construct);
  struct group group = {0};
  FOR_EACH (item, construct->items) {
    struct mapping *mapping = item->mapping;
    if (!item->is_maker)
      continue;
    if (construct->device->info.maps_in_place) {
      mapping->device = item->begin;
    } else if (may_pack && (mapping->device = pack(construct, item))) {
      mapping->is_packed = true;
      table_set_busy(&construct->device->table, mapping, true);
    } else if (item->size <= LARGEST_SHARING_ITEM && !construct->device->pool.is_exact) {
      add_to_group(construct, &group, item);
    } else {
      mapping->device = allocate_alone(construct, item, &mapping->block);
    }
  }
  place_group(construct, &group);
  free((void *)group.members.at);
}
