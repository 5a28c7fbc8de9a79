// A tool sees one data operation at a time, as with LLVM. Of those that really move together, the
// first lasts as long as all, and the others follow it. Their trace records share the time by size.
#include "callbacks.h"
#include "core/event.h"
#include "tracing.h"

#include <unistd.h>

void ompt_libomp_connect(ompt_start_tool_result_t *result);
int32_t __kmpc_global_thread_num(const struct ident *loc);

static ompt_get_callback_t get_callback;
static ompt_data_t *(*get_task_data)(void), *(*get_target_task_data)(void);

// NULL unless the tool has one now.
#define CALLBACK(name)                                                                             \
  ({                                                                                               \
    ompt_callback_t found = NULL;                                                                  \
    get_callback(ompt_callback_##name, &found);                                                    \
    (ompt_callback_##name##_t) found;                                                              \
  })

struct notes {
  ompt_data_t target;
  ompt_id_t host_op; // of the data operation or the launch that is under way
  uint64_t begin_ns; // of its transfers
  uint32_t thread;
  bool is_kernel_traced;
};
_Static_assert(sizeof(struct notes) <= NOTE_WORDS * sizeof(uint64_t), "they fit");

static const struct observer observer;
static struct tracer *_Atomic *tracers; // by device; NULL unless it is initialised

static struct notes *notes_of(const struct operation *operation) {
  return notes_on(operation, &observer);
}

static ompt_id_t new_id(void) {
  static _Atomic ompt_id_t last;
  return ++last;
}

static ompt_scope_endpoint_t scope_of(enum endpoint endpoint) {
  return endpoint == ENDPOINT_BEGIN ? ompt_scope_begin : ompt_scope_end;
}

// NULL unless records of this type are wanted.
static struct tracer *tracer_for(const struct operation *operation, ompt_callbacks_t type) {
  struct tracer *tracer = tracers[operation->device->number];
  return tracer && tracer_wants(tracer, type) ? tracer : NULL;
}

static ompt_record_ompt_t record_of(const struct operation *operation, ompt_callbacks_t type,
                                    uint64_t time) {
  const struct notes *notes = notes_of(operation);
  return (ompt_record_ompt_t){type, time, notes->thread, .target_id = notes->target.value};
}

// --- Devices ---

static void on_device_opened(struct device *device) {
  struct tracer *tracer = tracers[device->number] = tracer_create(device);
  ompt_callback_device_initialize_t callback = CALLBACK(device_initialize);
  if (callback)
    callback(device->number, device->info.target, tracer, tracing_lookup, NULL);
}

static void on_image_loaded(const struct module *module) {
  ompt_callback_device_load_t callback = CALLBACK(device_load);
  if (callback)
    callback(module->device->number, module->file, -1, (void *)(intptr_t)ompt_addr_none,
             module->image.bytes.size, (void *)module->image.bytes.data,
             (void *)(intptr_t)ompt_addr_none, (uintptr_t)module);
}

static void on_image_unloading(const struct module *module) {
  ompt_callback_device_unload_t callback = CALLBACK(device_unload);
  if (callback)
    callback(module->device->number, (uintptr_t)module);
}

static void finalize_devices(void) {
  for (int number = 0; number < device_count(); number++) {
    struct tracer *tracer = tracers[number];
    if (!tracer)
      continue;
    tracer_stop(tracer);
    tracers[number] = NULL;
    ompt_callback_device_finalize_t callback = CALLBACK(device_finalize);
    if (callback)
      callback(number);
  }
}

// --- Constructs ---

static ompt_target_t kind_of(const struct operation *operation) {
  static const ompt_target_t kinds[][2] = {
      [OPERATION_TARGET] = {ompt_target, ompt_target_nowait},
      [OPERATION_ENTER_DATA] = {ompt_target_enter_data, ompt_target_enter_data_nowait},
      [OPERATION_EXIT_DATA] = {ompt_target_exit_data, ompt_target_exit_data_nowait},
      [OPERATION_UPDATE] = {ompt_target_update, ompt_target_update_nowait}};
  return kinds[operation->kind][operation->source.is_nowait];
}

static void on_operation(const struct operation *operation, enum endpoint endpoint) {
  struct notes *notes = notes_of(operation);
  if (endpoint == ENDPOINT_BEGIN) {
    // libomp has a task's data only for the threads that it knows.
    __kmpc_global_thread_num(NULL);
    notes->thread = gettid();
  }
  if (operation->kind == OPERATION_ROUTINE)
    return;
  ompt_callback_target_emi_t emi = CALLBACK(target_emi);
  ompt_callback_target_t plain = CALLBACK(target);
  ompt_data_t *task = get_task_data();
  int device = operation->device->number;
  const void *caller = operation->source.caller;
  if (!emi && endpoint == ENDPOINT_BEGIN)
    notes->target.value = new_id();
  if (emi)
    emi(kind_of(operation), scope_of(endpoint), device, task, get_target_task_data(),
        &notes->target, caller);
  else if (plain)
    plain(kind_of(operation), scope_of(endpoint), device, task, notes->target.value, caller);

  struct tracer *tracer = tracer_for(operation, ompt_callback_target);
  if (!tracer)
    return;
  ompt_record_ompt_t record = record_of(operation, ompt_callback_target, now_ns());
  record.record.target = (ompt_record_target_t){kind_of(operation),     scope_of(endpoint), device,
                                                task ? task->value : 0, record.target_id,   caller};
  tracer_add(tracer, record);
}

// --- Data operations ---

typedef ompt_record_target_data_op_t data_op;

static int number_of(const struct device *device) {
  return device ? device->number : device_count();
}

static void tell_data_op(const struct operation *operation, ompt_scope_endpoint_t scope,
                         data_op op) {
  struct notes *notes = notes_of(operation);
  ompt_callback_target_data_op_emi_t emi = CALLBACK(target_data_op_emi);
  ompt_callback_target_data_op_t plain = CALLBACK(target_data_op);
  if (scope != ompt_scope_end)
    notes->host_op = new_id();
  if (emi)
    emi(scope, get_target_task_data(), &notes->target, &notes->host_op, op.optype, op.src_addr,
        op.src_device_num, op.dest_addr, op.dest_device_num, op.bytes, operation->source.caller);
  else if (plain && scope != ompt_scope_end)
    plain(notes->target.value, notes->host_op, op.optype, op.src_addr, op.src_device_num,
          op.dest_addr, op.dest_device_num, op.bytes, operation->source.caller);
}

// Between the two callbacks, where the tool's identifier for it holds.
static void trace_data_op(const struct operation *operation, data_op op, uint64_t begin_ns,
                          uint64_t end_ns) {
  struct tracer *tracer = tracer_for(operation, ompt_callback_target_data_op);
  if (!tracer)
    return;
  op.host_op_id = notes_of(operation)->host_op;
  op.end_time = end_ns;
  op.codeptr_ra = operation->source.caller;
  ompt_record_ompt_t record = record_of(operation, ompt_callback_target_data_op, begin_ns);
  record.record.target_data_op = op;
  tracer_add(tracer, record);
}

// For one that takes no time worth telling.
static void tell_storage(const struct operation *operation, ompt_target_data_op_t type,
                         const void *host, void *address, size_t size) {
  int device = operation->device->number;
  data_op op = {.optype = type, (void *)host, number_of(NULL), address, device, .bytes = size};
  // Tools expect LLVM's arguments here.
  if (type == ompt_target_data_delete)
    op = (data_op){.optype = type, address, device, NULL, -1, .bytes = size};
  bool is_paired = type == ompt_target_data_alloc || type == ompt_target_data_delete;
  tell_data_op(operation, is_paired ? ompt_scope_begin : ompt_scope_beginend, op);
  uint64_t now = now_ns();
  trace_data_op(operation, op, now, now);
  if (is_paired)
    tell_data_op(operation, ompt_scope_end, op);
}

static data_op data_op_of(const struct operation *operation, const struct transfer *transfer) {
  static const ompt_target_data_op_t types[][2] = {
      {ompt_target_data_transfer_to_device, ompt_target_data_transfer_to_device_async},
      {ompt_target_data_transfer_from_device, ompt_target_data_transfer_from_device_async}};
  bool is_async = operation->kind == OPERATION_ROUTINE && operation->source.is_nowait;
  return (data_op){.optype = types[transfer->from_device != NULL][is_async],
                   (void *)transfer->from,
                   number_of(transfer->from_device),
                   transfer->to,
                   number_of(transfer->to_device),
                   .bytes = transfer_bytes(transfer)};
}

static void on_transfers(const struct operation *operation, enum endpoint endpoint,
                         const struct transfer *transfers, size_t count) {
  struct notes *notes = notes_of(operation);
  if (endpoint == ENDPOINT_BEGIN) {
    tell_data_op(operation, ompt_scope_begin, data_op_of(operation, transfers));
    notes->begin_ns = now_ns();
    return;
  }
  uint64_t ns = now_ns() - notes->begin_ns, all_bytes = 0, bytes = 0, begin_ns = notes->begin_ns;
  for (size_t i = 0; i < count; i++)
    all_bytes += transfer_bytes(&transfers[i]);
  for (size_t i = 0; i < count; i++) {
    data_op op = data_op_of(operation, &transfers[i]);
    bytes += op.bytes;
    uint64_t end_ns = notes->begin_ns + (uint64_t)((__uint128_t)ns * bytes / MAX(all_bytes, 1));
    if (i)
      tell_data_op(operation, ompt_scope_begin, op);
    trace_data_op(operation, op, begin_ns, end_ns);
    tell_data_op(operation, ompt_scope_end, op);
    begin_ns = end_ns;
  }
}

static void on_memory(const struct operation *operation, const struct memory_action *action) {
  // OpenMP 5.2 has no type for a fill.
  if (action->verb == MEMORY_FILL)
    return;
  ompt_target_data_op_t type = action->verb == MEMORY_ALLOCATE    ? ompt_target_data_alloc
                               : action->verb == MEMORY_FREE      ? ompt_target_data_delete
                               : action->verb == MEMORY_ASSOCIATE ? ompt_target_data_associate
                                                                  : ompt_target_data_disassociate;
  tell_storage(operation, type, action->host, action->address, action->size);
}

// --- List items ---

static unsigned flags_of(const struct list_item *item, enum item_step step) {
  unsigned flags = (item->type & MAP_TO ? ompt_target_map_flag_to : 0) |
                   (item->type & MAP_FROM ? ompt_target_map_flag_from : 0) |
                   (item->type & MAP_DELETE ? ompt_target_map_flag_delete : 0);
  if (!flags)
    flags = step == ITEMS_LEFT ? ompt_target_map_flag_release : ompt_target_map_flag_alloc;
  return flags | (item->type & MAP_IMPLICIT ? ompt_target_map_flag_implicit : 0);
}

static void tell_map(const struct operation *operation, enum item_step step,
                     const struct list_item *items, size_t count) {
  ompt_callback_target_map_emi_t emi = CALLBACK(target_map_emi);
  ompt_callback_target_map_t plain = CALLBACK(target_map);
  if (!emi && !plain)
    return;
  void **hosts = NEW_ARRAY(void *, count), **addresses = NEW_ARRAY(void *, count);
  size_t *sizes = NEW_ARRAY(size_t, count);
  unsigned *flags = NEW_ARRAY(unsigned, count), mapped = 0;
  for (const struct list_item *item = items; item < items + count; item++) {
    if (!item->device || !item->size || item->type & MAP_PRIVATE)
      continue;
    hosts[mapped] = item->host;
    addresses[mapped] = item->device;
    sizes[mapped] = item->size;
    flags[mapped++] = flags_of(item, step);
  }
  ompt_data_t *target = &notes_of(operation)->target;
  if (mapped && emi)
    emi(target, mapped, hosts, addresses, sizes, flags, operation->source.caller);
  else if (mapped)
    plain(target->value, mapped, hosts, addresses, sizes, flags, operation->source.caller);
  free((void *)hosts);
  free((void *)addresses);
  free(sizes);
  free(flags);
}

static void on_items(const struct operation *operation, enum item_step step,
                     const struct list_item *items, size_t count) {
  if (step == ITEMS_ENTERED || operation->kind == OPERATION_EXIT_DATA)
    tell_map(operation, step, items, count);
  for (const struct list_item *item = items; item < items + count; item++)
    if (item->is_new || item->is_last)
      tell_storage(operation, item->is_new ? ompt_target_data_alloc : ompt_target_data_delete,
                   item->storage.host, item->storage.device, item->storage.size);
}

// --- Kernels ---

static unsigned requested_teams(const struct launch_shape *shape) {
  return shape->num_teams == NO_TEAMS_CONSTRUCT ? 1 : shape->num_teams;
}

static void on_launch(const struct operation *operation, enum endpoint endpoint,
                      const struct kernel_launch *launch) {
  struct notes *notes = notes_of(operation);
  ompt_callback_target_submit_emi_t emi = CALLBACK(target_submit_emi);
  ompt_callback_target_submit_t plain = CALLBACK(target_submit);
  if (endpoint == ENDPOINT_BEGIN)
    notes->host_op = new_id();
  if (emi)
    emi(scope_of(endpoint), &notes->target, &notes->host_op, requested_teams(&launch->shape));
  else if (plain && endpoint == ENDPOINT_BEGIN)
    plain(notes->target.value, notes->host_op, requested_teams(&launch->shape));
  notes->is_kernel_traced = tracer_for(operation, ompt_callback_target_submit) != NULL;
}

static void on_kernel_timed(const struct kernel_run *run) {
  const struct notes *notes = notes_of(&run->operation);
  struct tracer *tracer = tracers[run->operation.device->number];
  if (!tracer || !notes->is_kernel_traced)
    return;
  ompt_record_ompt_t record =
      record_of(&run->operation, ompt_callback_target_submit, run->begin_ns);
  record.record.target_kernel = (ompt_record_target_kernel_t){
      notes->host_op, requested_teams(&run->shape), run->shape.grid.teams, run->end_ns};
  tracer_add(tracer, record);
}

// --- The connection to libomp ---

// A region's callbacks belong in its task, so none is launched ahead.
static const struct observer observer = {.device_opened = on_device_opened,
                                         .image_loaded = on_image_loaded,
                                         .image_unloading = on_image_unloading,
                                         .operation = on_operation,
                                         .items = on_items,
                                         .transfers = on_transfers,
                                         .launch = on_launch,
                                         .kernel_timed = on_kernel_timed,
                                         .memory = on_memory,
                                         .program_ending = finalize_devices};

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data) {
  get_callback = (ompt_get_callback_t)lookup("ompt_get_callback");
  get_task_data = (__typeof__(get_task_data))lookup("ompt_get_task_data");
  get_target_task_data = (__typeof__(get_target_task_data))lookup("ompt_get_target_task_data");
  tracers = NEW_ARRAY(struct tracer * _Atomic, device_count());
  observe(&observer);
  return true;
}

// This finds work only after ompt_finalize_tool.
static void finalize(ompt_data_t *data) { finalize_devices(); }

void tool_connect(void) {
  static ompt_start_tool_result_t connection = {initialize, finalize, .tool_data = ompt_data_none};
  ompt_libomp_connect(&connection);
}
