// An OMPT tool that prints what it is told. TOOL is `plain` or `emi` for those callbacks, or
// `trace` for the EMI ones and the records of a trace.
#include <omp-tools.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY_POINT(lookup, name) ((ompt_##name##_t)(lookup)("ompt_" #name))

static const char *mode;
static ompt_function_lookup_t host_lookup, device_lookup;
static ompt_device_t *traced;
static ompt_device_time_t started;
static _Atomic ompt_id_t last_id = 1000;

static const char *const ENDPOINTS[] = {"", "begin", "end", "beginend"};
static const char *const KINDS[] = {
    [1] = "region",        "enter",        "exit",        "update",
    [9] = "region-nowait", "enter-nowait", "exit-nowait", "update-nowait"};
static const char *const OPERATIONS[] = {[1] = "alloc",     "to",        "from",
                                         "delete",          "associate", "disassociate",
                                         [18] = "to-async", "from-async"};

static void require(bool holds, const char *what) {
  if (!holds) {
    printf("wrong: %s\n", what);
    exit(1);
  }
}

// --- Callbacks ---

static void on_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                      ompt_data_t *task, ompt_id_t target, const void *code) {
  require(task && code, "a construct has a task and a code address");
  printf("target %lu: %s %s on %d\n", target, KINDS[kind], ENDPOINTS[endpoint], device);
}

static void on_target_emi(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                          ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *target,
                          const void *code) {
  if (endpoint == ompt_scope_begin) {
    require(!target->value, "a construct's data starts empty");
    target->value = ++last_id;
  }
  on_target(kind, endpoint, device, task, target->value, code);
}

static void on_data_op(ompt_id_t target, ompt_id_t id, ompt_target_data_op_t type, void *from,
                       int from_device, void *to, int to_device, size_t bytes, const void *code) {
  require(id && code, "a data operation has an identifier and a code address");
  printf("target %lu: %s %zu bytes, %p on %d, %p on %d; op %lu\n", target, OPERATIONS[type], bytes,
         from, from_device, to, to_device, id);
}

static void on_data_op_emi(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task,
                           ompt_data_t *target, ompt_id_t *id, ompt_target_data_op_t type,
                           void *from, int from_device, void *to, int to_device, size_t bytes,
                           const void *code) {
  static __thread ompt_id_t open;
  if (endpoint != ompt_scope_end) {
    require(!open, "data operations do not overlap");
    open = *id = ++last_id;
  }
  if (endpoint != ompt_scope_begin) {
    require(*id == open, "an end has its beginning's identifier");
    open = 0;
    on_data_op(target->value, *id, type, from, from_device, to, to_device, bytes, code);
  }
}

static void on_map(ompt_id_t target, unsigned count, void **hosts, void **addresses, size_t *sizes,
                   unsigned *flags, const void *code) {
  for (unsigned i = 0; i < count; i++) {
    require(addresses[i] != hosts[i], "an item has an address on the device");
    // This takes the lock of the mapping table.
    omp_target_is_present(hosts[i], 0);
    printf("target %lu: map %zu bytes, %p, %p, flags %#x\n", target, sizes[i], hosts[i],
           addresses[i], flags[i]);
  }
}

static void on_map_emi(ompt_data_t *target, unsigned count, void **hosts, void **addresses,
                       size_t *sizes, unsigned *flags, const void *code) {
  on_map(target->value, count, hosts, addresses, sizes, flags, code);
}

static void on_submit(ompt_id_t target, ompt_id_t id, unsigned teams) {
  printf("target %lu: submit %u teams; op %lu\n", target, teams, id);
}

static void on_submit_emi(ompt_scope_endpoint_t endpoint, ompt_data_t *target, ompt_id_t *id,
                          unsigned teams) {
  if (endpoint == ompt_scope_begin)
    *id = ++last_id;
  else
    on_submit(target->value, *id, teams);
}

// --- Tracing ---

static void on_request(int device, ompt_buffer_t **buffer, size_t *bytes) {
  *bytes = 3 * sizeof(ompt_record_ompt_t) + 1;
  *buffer = malloc(*bytes);
}

static void print_record(const ompt_record_ompt_t *record) {
  ompt_device_time_t end = record->time;
  printf("record of target %lu: ", record->target_id);
  if (record->type == ompt_callback_target) {
    printf("%s %s\n", KINDS[record->record.target.kind], ENDPOINTS[record->record.target.endpoint]);
  } else if (record->type == ompt_callback_target_data_op) {
    const ompt_record_target_data_op_t *op = &record->record.target_data_op;
    printf("%s %zu bytes; op %lu\n", OPERATIONS[op->optype], op->bytes, op->host_op_id);
    end = op->end_time;
  } else {
    const ompt_record_target_kernel_t *kernel = &record->record.target_kernel;
    require(record->type == ompt_callback_target_submit, "a record has a type that was enabled");
    printf("kernel with %u of %u teams; op %lu\n", kernel->granted_num_teams,
           kernel->requested_num_teams, kernel->host_op_id);
    end = kernel->end_time;
  }
  require(started <= record->time && record->time <= end &&
              end <= ENTRY_POINT(device_lookup, get_device_time)(traced),
          "a record lies between the start of the trace and now");
}

static void on_complete(int device, ompt_buffer_t *buffer, size_t bytes,
                        ompt_buffer_cursor_t cursor, int is_owned) {
  for (bool has_more = bytes != 0; has_more;) {
    require(ENTRY_POINT(device_lookup, get_record_type)(buffer, cursor) == ompt_record_ompt,
            "records are standard");
    print_record(ENTRY_POINT(device_lookup, get_record_ompt)(buffer, cursor));
    has_more =
        ENTRY_POINT(device_lookup, advance_buffer_cursor)(traced, buffer, bytes, cursor, &cursor);
  }
  if (is_owned)
    free(buffer);
}

static int on_control(uint64_t command, uint64_t modifier, void *argument, const void *code) {
  if (traced && command == omp_control_tool_flush)
    ENTRY_POINT(device_lookup, flush_trace)(traced);
  else if (traced)
    ENTRY_POINT(device_lookup, pause_trace)(traced, command == omp_control_tool_pause);
  return 0;
}

// --- Devices ---

static void on_initialize(int number, const char *type, ompt_device_t *device,
                          ompt_function_lookup_t lookup, const char *documentation) {
  printf("device %d initialised: %s\n", number, type);
  if (strcmp(mode, "trace") != 0)
    return;
  traced = device;
  device_lookup = lookup;
  double before = omp_get_wtime();
  started = ENTRY_POINT(lookup, get_device_time)(device);
  double translated = ENTRY_POINT(lookup, translate_time)(device, started);
  require(before - 1 < translated && translated < omp_get_wtime() + 1, "times translate");
  require(ENTRY_POINT(lookup, get_device_num_procs)(device) > 0, "a device has processors");
  require(ENTRY_POINT(lookup, set_trace_ompt)(device, 1, 0) == ompt_set_always &&
              ENTRY_POINT(lookup, set_trace_ompt)(device, 1, ompt_callback_work) ==
                  ompt_set_never &&
              ENTRY_POINT(lookup, start_trace)(device, on_request, on_complete),
          "tracing starts");
}

static void on_finalize(int number) { printf("device %d finalised\n", number); }

static void on_load(int number, const char *file, int64_t offset, void *in_file, size_t bytes,
                    void *host, void *address, uint64_t module) {
  require(bytes && host && module, "an image has bytes and an identifier");
  printf("device %d loaded %s\n", number, file);
}

static void on_unload(int number, uint64_t module) { printf("device %d unloaded\n", number); }

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data) {
  host_lookup = lookup;
#define SET(name, function)                                                                        \
  ENTRY_POINT(lookup, set_callback)                                                                \
  (ompt_callback_##name, (ompt_callback_t)(ompt_callback_##name##_t){function})
  SET(device_initialize, on_initialize);
  SET(device_finalize, on_finalize);
  SET(device_load, on_load);
  SET(device_unload, on_unload);
  SET(control_tool, on_control);
  if (strcmp(mode, "plain") == 0) {
    SET(target, on_target);
    SET(target_data_op, on_data_op);
    SET(target_map, on_map);
    SET(target_submit, on_submit);
  } else {
    SET(target_emi, on_target_emi);
    SET(target_data_op_emi, on_data_op_emi);
    SET(target_map_emi, on_map_emi);
    SET(target_submit_emi, on_submit_emi);
  }
  return 1;
}

void finalize_tool_early(void) { ENTRY_POINT(host_lookup, finalize_tool)(); }

static void finalize(ompt_data_t *data) { puts("tool finalised"); }

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t result = {initialize, finalize, ompt_data_none};
  mode = getenv("TOOL");
  return mode ? &result : NULL;
}
