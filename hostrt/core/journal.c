#include "journal.h"

struct journal {
  struct operation operation;
  enum item_step step;
  bool describes_items;
  struct list_item *items;           // one for each of the construct's
  struct launch_argument *arguments; // as many at most, in the same block
  VECTOR(struct transfer) transfers;
  struct kernel_launch launch;
  struct started_lap lap;
};

struct journal *journal_create(enum operation_kind kind, struct device *device) {
  struct journal *journal = allocated(malloc(sizeof *journal));
  *journal = (struct journal){.step = kind == OPERATION_EXIT_DATA ? ITEMS_LEFT
                                      : kind == OPERATION_UPDATE  ? ITEMS_FOUND
                                                                  : ITEMS_ENTERED,
                              .describes_items = observers.want_items};
  operation_begin(&journal->operation, kind, device);
  return journal;
}

void journal_close(struct construct *construct) {
  struct journal *journal = construct->journal;
  NOTIFY(operation, &journal->operation, ENDPOINT_END);
  free(journal->items);
  free(journal->transfers.at);
  free(journal);
}

// --- Items ---

// Those who share the table's lock change the first count meanwhile.
static uint64_t references_of(const struct mapping *mapping) {
  return mapping->is_permanent
             ? INFINITE_REFERENCES
             : __atomic_load_n(&mapping->references[COUNTER_DYNAMIC], __ATOMIC_RELAXED) +
                   mapping->references[COUNTER_HOLD];
}

struct list_item describe_item(const struct item *item) {
  struct list_item result = {item->name, item->type, item->begin, item->size, .state = ITEM_ABSENT};
  const struct mapping *mapping = item->mapping;
  if (item->private_copy) {
    result.state = ITEM_PRIVATE;
    result.device = item->private_copy;
    result.storage = (struct storage){item->begin, item->private_copy, item->size};
  } else if (mapping) {
    result.state = ITEM_MAPPED;
    result.device = device_address(mapping, item->begin);
    result.storage = (struct storage){(char *)mapping->host.begin, mapping->device,
                                      mapping->host.end - mapping->host.begin};
    result.references = references_of(mapping);
  } else if (has(item, MAP_ATTACH) || is_capture(item)) {
    result.state = ITEM_ATTACH;
  } else if (has(item, MAP_LITERAL)) {
    result.state = ITEM_VALUE;
  }
  return result;
}

// Unlike calloc, malloc takes no lock for a small block.
static struct list_item *items_of(struct construct *construct) {
  struct journal *journal = construct->journal;
  size_t count = construct->items.count;
  if (!journal->items && count) {
    journal->items =
        allocated(malloc(count * (sizeof(struct list_item) + sizeof(struct launch_argument))));
    journal->arguments = (struct launch_argument *)(journal->items + count);
    for (size_t i = 0; journal->describes_items && i < count; i++)
      journal->items[i].device = NULL;
  }
  return journal->items;
}

static struct list_item *entry_of(struct construct *construct, const struct item *item) {
  return &items_of(construct)[item - construct->items.at];
}

void journal_item(struct construct *construct, const struct item *item) {
  if (!construct->journal->describes_items)
    return;
  struct list_item *entry = entry_of(construct, item);
  enum item_step step = construct->journal->step;
  *entry = describe_item(item);
  entry->is_new = step == ITEMS_ENTERED && (item->is_maker || item->private_copy);
  entry->is_last = step == ITEMS_LEFT && (item->is_ender || item->private_copy);
}

// An item that a visit has let go of was noted then.
void journal_items(struct construct *construct) {
  if (!construct->journal->describes_items)
    return;
  FOR_EACH (item, construct->items)
    if (item->mapping || !entry_of(construct, item)->device || item->private_copy)
      journal_item(construct, item);
}

static void tell_items(const struct construct *construct) {
  const struct journal *journal = construct->journal;
  if (construct->items.count && journal->describes_items)
    NOTIFY(items, &journal->operation, journal->step, journal->items, construct->items.count);
}

// --- Transfers ---

static enum route route_of(const struct construct *construct, const struct item *item,
                           const char *device) {
  if (!item)
    return ROUTE_POINTER;
  const struct queue *queue = construct->queue;
  if ((uintptr_t)device - (uintptr_t)queue->mailbox->results < sizeof queue->mailbox->results)
    return ROUTE_RESULT;
  return (uintptr_t)device - (uintptr_t)queue->workspace->pack < FERRY_PACK_BYTES ? ROUTE_PACK
                                                                                  : ROUTE_BUS;
}

void journal_copy(struct construct *construct, const struct item *item, enum direction direction,
                  void *host, void *device, size_t size) {
  bool is_upload = direction == HOST_TO_DEVICE, is_strided = item && item->pitch;
  size_t pitch = is_strided ? item->pitch : size;
  struct list_item *entry = item ? entry_of(construct, item) : NULL;
  if (entry)
    entry->name = item->name;
  PUSH(construct->journal->transfers,
       (struct transfer){.item = entry,
                         .to_device = is_upload ? construct->device : NULL,
                         .from_device = is_upload ? NULL : construct->device,
                         .to = is_upload ? device : host,
                         .from = is_upload ? host : device,
                         .width = is_strided ? item->width : size,
                         .rows = {is_strided ? divide_up(size, pitch) : 1, pitch, pitch},
                         .route = route_of(construct, item, device)});
}

static void tell_transfers(struct journal *journal, enum endpoint endpoint) {
  if (journal->transfers.count)
    NOTIFY(transfers, &journal->operation, endpoint, journal->transfers.at,
           journal->transfers.count);
  if (endpoint == ENDPOINT_END)
    journal->transfers.count = 0;
}

void journal_before_copies(struct construct *construct) {
  construct->journal->operation.stream = construct->queue->index;
  if (construct->journal->step != ITEMS_LEFT)
    tell_items(construct);
  tell_transfers(construct->journal, ENDPOINT_BEGIN);
}

void journal_after_copies(struct construct *construct) {
  if (construct->journal->transfers.count)
    queue_finish(construct->queue);
  tell_transfers(construct->journal, ENDPOINT_END);
  if (construct->journal->step == ITEMS_LEFT)
    tell_items(construct);
}

// --- Visits ---

static void tell_results(struct construct *construct, enum direction direction) {
  FOR_EACH (item, construct->items)
    if (item->private_copy && has(item, direction == HOST_TO_DEVICE ? MAP_TO : MAP_FROM))
      journal_copy(construct, item, direction, item->begin, item->private_copy, item->size);
  tell_transfers(construct->journal, ENDPOINT_BEGIN);
  tell_transfers(construct->journal, ENDPOINT_END);
}

void journal_visit(struct construct *construct) {
  if (construct->journal->describes_items) {
    table_share(&construct->device->table);
    journal_items(construct);
    table_unshare(&construct->device->table);
  }
  tell_items(construct);
  tell_results(construct, HOST_TO_DEVICE);
}

void journal_visit_ended(struct construct *construct) {
  tell_results(construct, DEVICE_TO_HOST);
  if (construct->is_visit) {
    journal_items(construct);
    tell_items(construct);
  }
}

// --- The kernel ---

void journal_before_launch(struct construct *construct, const struct kernel *kernel,
                           const struct kernel_arguments *clauses, const struct geometry *geometry,
                           struct item **parameters, void **values, size_t count, uint64_t results,
                           union ferry_launch *word) {
  struct journal *journal = construct->journal;
  items_of(construct);
  struct launch_argument *arguments = journal->arguments;
  for (size_t i = 1; i < count; i++)
    arguments[i - 1] = (struct launch_argument){entry_of(construct, parameters[i]), values[i],
                                                i < 64 && results >> i & 1};
  const struct device *device = construct->device;
  journal->operation.stream = construct->queue->index;
  journal->launch = (struct kernel_launch){
      kernel,
      {.mode = kernel->environment.mode,
       .grid = geometry->grid,
       .thread_limit = geometry->thread_limit,
       .registers = kernel->info.registers,
       .resident_teams = MAX((uint32_t)kernel->occupancy, 1) * device->info.processors,
       .num_teams = clauses->num_teams[0],
       .trip_count = clauses->trip_count},
      count - 1,
      arguments};
  NOTIFY(launch, &journal->operation, ENDPOINT_BEGIN, &journal->launch);
  journal->lap = stopwatch_start(construct->queue, &journal->operation, &journal->launch);
  word->is_timed = journal->lap.ring != NULL;
  word->serial = journal->lap.serial;
}

void journal_after_launch(struct construct *construct) {
  NOTIFY(launch, &construct->journal->operation, ENDPOINT_END, &construct->journal->launch);
}

void journal_close_ahead(struct construct *construct, struct started_lap *lap) {
  *lap = construct->journal->lap;
  journal_close(construct);
  construct->journal = NULL;
}

void journal_kernel_ended(struct construct *construct) {
  struct journal *journal = construct->journal;
  stopwatch_stop(journal->lap);
  if (journal->lap.ring)
    queue_use_up_serial(construct->queue, journal->lap.serial);
  NOTIFY(kernel_ended, &journal->operation, &journal->launch);
  journal->step = ITEMS_LEFT;
}
