#include "copies.h"
#include "core/describe.h"
#include "data.h"
#include "findings.h"
#include "host_memory.h"
#include "pairing.h"
#include "running.h"
#include "sites.h"

#include <string.h>
#include <unistd.h>

// Fewer bytes in a row that nothing has written are taken for a struct's padding.
enum { LEAST_GARBAGE = 16 };

#define FOR_EACH_ROW(row, transfer, side)                                                          \
  for (size_t row##_index = 0; row##_index < (transfer)->rows.count; row##_index++)                \
    for (struct range row = range_of(                                                              \
             (transfer)->side + row##_index * (transfer)->rows.side##_pitch, (transfer)->width);   \
         (row).end; (row).end = 0)

static struct range span_of(const char *begin, size_t width, size_t rows, size_t pitch) {
  return range_of(begin, (rows - 1) * pitch + width);
}

// A memory routine may be given any address.
const struct object *check_device_side(const struct operation *operation, struct range span) {
  const struct object *object = objects_find((struct range){span.begin, span.begin + 1});
  if (!object || (!object->is_dead && range_contains(object->bytes, span)))
    return object;
  struct deed deed = deed_of(operation);
  if (finding_begin(
          (struct finding_key){FINDING_OUT_OF_BOUNDS, deed.position, subject_of(object)})) {
    finding_headline(deed.position,
                     object->is_dead ? "%s uses device memory that is gone"
                                     : "%s goes outside its device memory",
                     deed.construct);
    finding_detail("it uses %s from offset %td on", size_text(range_size(span)).text,
                   (ptrdiff_t)(span.begin - object->bytes.begin));
    finding_origin(object);
    finding_advice("%s", object->is_dead ? "free or unmap the memory only after its last use"
                                         : "correct the size or the offset, which count bytes");
  }
  return NULL;
}

// Ends the program rather than let the copy fault, or overwrite what follows the array.
static void check_host_side(const struct operation *operation, const struct transfer *transfer,
                            struct range span) {
  if (!transfer->item)
    return;
  size_t block = outgrown_block_size(span);
  bool would_fault = range_size(span) > (size_t)getpagesize() && has_unmapped_pages(span);
  if (!block && !would_fault)
    return;
  const char *position = deed_of(operation).position, *name = item_name(transfer->item->name);
  if (finding_begin((struct finding_key){FINDING_LONG_SECTION, position, (uintptr_t)name})) {
    finding_headline(position, "%s is longer than the host's array", name_or_default(name));
    finding_detail(
        "the section is %s, and %s", size_text(range_size(span)).text,
        block ? intern("goes %s beyond the allocation", size_text(range_size(span) - block).text)
              : "the host has no memory for a part of it");
    finding_advice("correct the section; in C it is [first:count], and counts elements, not bytes");
  }
  if (transfer->to_device && !would_fault)
    return;
  findings_summarise();
  fflush(NULL);
  _exit(EXIT_FAILURE);
}

// The transfers that move together.
struct convoy {
  const struct transfer *at;
  size_t count;
};

// Each region of Flang's uploads its arrays' descriptors again, and attaches their pointers again.
static bool keeps_value(struct convoy convoy, const struct transfer *transfer, struct range word) {
  size_t offset = word.begin - (uintptr_t)transfer->to;
  struct axis rows = transfer->rows;
  if (rows.count > 1)
    offset = offset / rows.to_pitch * rows.from_pitch + offset % rows.to_pitch;
  if (memcmp((void *)word.begin, transfer->from + offset, range_size(word)) == 0)
    return true;
  FOR_EACH (other, convoy)
    if (other->route == ROUTE_POINTER && range_contains(range_of(other->to, other->width), word))
      return true;
  return false;
}

static struct clash clash_of_upload(struct convoy convoy, const struct transfer *transfer,
                                    struct range row) {
  for (;;) {
    struct clash clash = running_find_clash(row, true);
    if (!clash.position || clash.has_written || !keeps_value(convoy, transfer, clash.word))
      return clash;
    row.begin = clash.word.end;
  }
}

// A kernel that is running has not been waited for.
static void check_overtaking(const struct operation *operation, const struct transfer *transfer,
                             const struct object *object, struct clash clash) {
  const char *position =
      clash.position && !operation->serves_kernel ? deed_of(operation).position : NULL;
  if (!position || !finding_begin((struct finding_key){FINDING_RACE, position, subject_of(object)}))
    return;
  finding_headline(position, "data race on %s, between a copy and a region",
                   name_or_default(object->name));
  finding_detail("it is copied %s while the region%s is running",
                 direction_text(direction_of(transfer)), at_text(clash.position));
  finding_detail("%s has %s it%s", clash.thread, clash.has_written ? "written" : "read",
                 at_text(site_at(clash.record.site).position));
  finding_origin(object);
  finding_advice("wait for the region first, with `taskwait` or with `depend` clauses on both");
}

static void check_garbage(const struct operation *operation, const struct object *object,
                          struct range row) {
  struct tally unwritten = shadow_tally(row, STATE_UNWRITTEN);
  if (unwritten.longest_run < MIN(LEAST_GARBAGE, range_size(row)))
    return;
  const char *position = deed_of(operation).position;
  if (!finding_begin((struct finding_key){FINDING_GARBAGE, position, subject_of(object)}))
    return;
  finding_headline(position, "%s is copied back with values that nothing wrote",
                   name_or_default(object->name));
  finding_detail("%s of it, the first at offset %zu, overwrite what the host had",
                 size_text(unwritten.bytes).text, unwritten.first - object->bytes.begin);
  finding_origin(object);
  finding_advice("map it with `tofrom`, or copy back only the part that the device sets");
}

// The host cannot change what is mapped for one region alone.
static void renew(const struct operation *operation, const struct object *object,
                  struct range row) {
  bool is_for_region = operation->kind == OPERATION_TARGET && object->operation == operation->id;
  if (operation->kind == OPERATION_ROUTINE)
    shadow_mark(row, STATE_PAIRED | STATE_STALE, 0);
  else if (object->host && !is_for_region)
    pairing_renew(object, row);
}

static void begin_transfer(const struct operation *operation, struct convoy convoy,
                           const struct transfer *transfer) {
  struct axis rows = transfer->rows;
  struct range to = span_of(transfer->to, transfer->width, rows.count, rows.to_pitch);
  struct range from = span_of(transfer->from, transfer->width, rows.count, rows.from_pitch);
  check_host_side(operation, transfer, transfer->to_device ? from : to);
  const struct object *source = transfer->from_device ? check_device_side(operation, from) : NULL;
  const struct object *target = transfer->to_device ? check_device_side(operation, to) : NULL;
  if (source)
    FOR_EACH_ROW (row, transfer, from)
      check_overtaking(operation, transfer, source, running_find_clash(row, false));
  if (target)
    FOR_EACH_ROW (row, transfer, to)
      check_overtaking(operation, transfer, target, clash_of_upload(convoy, transfer, row));
  if (source && transfer->item)
    FOR_EACH_ROW (row, transfer, from)
      check_garbage(operation, source, row);
  if (target && transfer->item && target->operation != operation->id)
    FOR_EACH_ROW (row, transfer, to)
      check_results(target, row, deed_of(operation).position, "overwritten",
                    "copy them back first with `target update from(...)`");
}

static const struct object *live_object(const struct device *device, const char *address) {
  const struct object *object = device ? objects_find(range_of(address, 1)) : NULL;
  return object && !object->is_dead ? object : NULL;
}

static void end_transfer(const struct operation *operation, const struct transfer *transfer) {
  const struct object *source = live_object(transfer->from_device, transfer->from);
  const struct object *target = live_object(transfer->to_device, transfer->to);
  if (source)
    FOR_EACH_ROW (row, transfer, from) {
      shadow_mark(overlap_of(row, source->bytes), STATE_UNSEEN, 0);
      if (transfer->item)
        renew(operation, source, row);
    }
  if (target)
    FOR_EACH_ROW (row, transfer, to) {
      shadow_mark(overlap_of(row, target->bytes), STATE_UNWRITTEN | STATE_UNSEEN, 0);
      renew(operation, target, overlap_of(row, target->bytes));
    }
}

void copies_told(const struct operation *operation, enum endpoint endpoint,
                 const struct transfer *transfers, size_t count) {
  struct convoy convoy = {transfers, count};
  FOR_EACH (transfer, convoy) {
    if (!transfer_bytes(transfer))
      continue;
    if (endpoint == ENDPOINT_BEGIN)
      begin_transfer(operation, convoy, transfer);
    else
      end_transfer(operation, transfer);
  }
}
