#include "plan.h"
#include "journal.h"

struct range present_part(const struct item *item) {
  struct range range = item_range(item);
  return (struct range){MAX(range.begin, item->mapping->host.begin),
                        MIN(range.end, item->mapping->host.end)};
}

// An upload may cover what nobody can miss: a mapping's padding, and all of a block that is new.
// The latter holds since new mappings are busy until their data has arrived.
static struct segment segment_of(const struct construct *construct, const struct mapping *mapping,
                                 enum direction direction, void *host, size_t size) {
  char *device = device_address(mapping, host);
  size_t slack = device == mapping->device ? mapping->padding : 0;
  if (direction == DEVICE_TO_HOST || is_new(construct, mapping))
    slack = device - (char *)(mapping->block ?: mapping->device);
  const void *allocation = mapping->is_packed ? NULL : mapping->block ?: mapping;
  return (struct segment){device, host, size, allocation, .slack = MIN(slack, UINT32_MAX)};
}

void plan_pointer(struct construct *construct, const struct mapping *holder,
                  struct attachment attachment) {
  struct segment pointer =
      segment_of(construct, holder, HOST_TO_DEVICE, (void *)attachment.host, sizeof(void *));
  JOURNAL(copy, construct, NULL, HOST_TO_DEVICE, pointer.host, pointer.device, pointer.size);
  pointer.host = attachment.value;
  batch_set_pointer(&construct->uploads, pointer);
}

static void plan_attached_pointers(struct construct *construct, const struct mapping *mapping,
                                   struct range range, enum direction direction) {
  size_t i = mapping_attachments_from(mapping, range.begin, construct->next_attachment);
  for (; i < mapping->attachments.count && mapping->attachments.at[i].host < range.end; i++) {
    if (direction == HOST_TO_DEVICE)
      plan_pointer(construct, mapping, mapping->attachments.at[i]);
    else
      batch_keep_pointer(&construct->downloads, (void *)mapping->attachments.at[i].host);
  }
  construct->next_attachment = i;
}

void plan_copy(struct construct *construct, const struct item *item, enum direction direction) {
  struct batch *batch = direction == HOST_TO_DEVICE ? &construct->uploads : &construct->downloads;
  struct mapping *mapping = item->mapping;
  struct range range = present_part(item);
  if (range.begin >= range.end || is_in_place(mapping))
    return;
  JOURNAL(copy, construct, item, direction, (void *)range.begin,
          device_address(mapping, (void *)range.begin), range.end - range.begin);
  if (item->pitch)
    PUSH(batch->sections,
         (struct section){device_address(mapping, item->begin), item->begin, item->width,
                          divide_up(item->size, item->pitch), item->pitch, item->pitch});
  else
    mapping->last_segment = batch_add(
        batch,
        segment_of(construct, mapping, direction, (void *)range.begin, range.end - range.begin),
        mapping->last_segment);
  if (mapping->attachments.count)
    plan_attached_pointers(construct, mapping, range, direction);
}

void plan_descriptor(struct construct *construct, const struct mapping *holder,
                     const struct item *item) {
  struct segment segment = segment_of(construct, holder, HOST_TO_DEVICE, item->base, item->size);
  batch_add(&construct->uploads, segment, 0);
  JOURNAL(copy, construct, item, HOST_TO_DEVICE, segment.host, segment.device, segment.size);
}
