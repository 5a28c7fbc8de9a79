// A buffer is an array of records, and a cursor is an offset into it.
#include "tracing.h"
#include "core/stopwatch.h"

#include <omp.h>
#include <string.h>

#define BIT(type) (UINT64_C(1) << (type))
#define PLAIN_TYPES                                                                                \
  (BIT(ompt_callback_target) | BIT(ompt_callback_target_data_op) | BIT(ompt_callback_target_submit))
enum { TO_EMI = ompt_callback_target_emi - ompt_callback_target };
_Static_assert(ompt_callback_target_data_op + TO_EMI == ompt_callback_target_data_op_emi &&
                   ompt_callback_target_submit + TO_EMI == ompt_callback_target_submit_emi,
               "each EMI form is as far from its plain one");

struct tracer {
  struct device *device;
  _Atomic uint64_t types;
  _Atomic bool is_started, is_paused;

  // Held while the tool is called, so that a flush returns only once every record is handed over.
  pthread_mutex_t lock;
  ompt_callback_buffer_request_t request;
  ompt_callback_buffer_complete_t complete;
  ompt_buffer_t *buffer;
  size_t size, used;
};

// The stopwatch's locks come before a tracer's, and this thread may have one.
static _Thread_local bool is_in_tool;

struct tracer *tracer_create(struct device *device) {
  struct tracer *tracer = NEW(struct tracer);
  *tracer = (struct tracer){device, .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
  return tracer;
}

// --- Buffers ---

static void hand_over(struct tracer *tracer) {
  ompt_buffer_t *buffer = tracer->buffer;
  size_t used = tracer->used;
  tracer->buffer = NULL;
  tracer->size = tracer->used = 0;
  if (!buffer)
    return;
  bool was_in_tool = is_in_tool;
  is_in_tool = true;
  tracer->complete(tracer->device->number, buffer, used, 0, true);
  is_in_tool = was_in_tool;
}

static bool has_room(const struct tracer *tracer) {
  return tracer->buffer && tracer->size - tracer->used >= sizeof(ompt_record_ompt_t);
}

static void request_buffer(struct tracer *tracer) {
  ompt_buffer_t *buffer = NULL;
  size_t size = 0;
  bool was_in_tool = is_in_tool;
  is_in_tool = true;
  tracer->request(tracer->device->number, &buffer, &size);
  is_in_tool = was_in_tool;
  tracer->buffer = buffer;
  tracer->size = size;
}

bool tracer_wants(const struct tracer *tracer, ompt_callbacks_t type) {
  return tracer->is_started && !tracer->is_paused &&
         tracer->types & (BIT(type) | BIT(type + TO_EMI));
}

// A record for which the tool gives no room is dropped.
void tracer_add(struct tracer *tracer, ompt_record_ompt_t record) {
  if (!(tracer->types & BIT(record.type)))
    record.type += TO_EMI;
  pthread_mutex_lock(&tracer->lock);
  if (tracer->is_started && !tracer->buffer)
    request_buffer(tracer);
  if (has_room(tracer)) {
    memcpy((char *)tracer->buffer + tracer->used, &record, sizeof record);
    tracer->used += sizeof record;
  }
  if (!has_room(tracer))
    hand_over(tracer);
  pthread_mutex_unlock(&tracer->lock);
}

static void flush(struct tracer *tracer, bool stops) {
  if (!is_in_tool)
    stopwatch_collect(tracer->device);
  pthread_mutex_lock(&tracer->lock);
  if (stops)
    tracer->is_started = false;
  hand_over(tracer);
  pthread_mutex_unlock(&tracer->lock);
}

void tracer_stop(struct tracer *tracer) { flush(tracer, true); }

// --- Entry points ---

static int get_device_num_procs(ompt_device_t *device) {
  return (int)((struct tracer *)device)->device->info.processors;
}

static ompt_device_time_t get_device_time(ompt_device_t *device) { return now_ns(); }

static double translate_time(ompt_device_t *device, ompt_device_time_t time) {
  return omp_get_wtime() + (double)(int64_t)(time - now_ns()) / NS_PER_SECOND;
}

// Type 0 stands for all.
static ompt_set_result_t set_trace_ompt(ompt_device_t *device, unsigned enable, unsigned type) {
  struct tracer *tracer = device;
  if (!tracer || type > ompt_callback_error)
    return ompt_set_error;
  uint64_t known = PLAIN_TYPES | PLAIN_TYPES << TO_EMI, types = type ? BIT(type) & known : known;
  if (enable)
    tracer->types |= types;
  else
    tracer->types &= ~types;
  return types ? ompt_set_always : ompt_set_never;
}

static ompt_set_result_t set_trace_native(ompt_device_t *device, int enable, int flags) {
  return ompt_set_never;
}

static int start_trace(ompt_device_t *device, ompt_callback_buffer_request_t request,
                       ompt_callback_buffer_complete_t complete) {
  struct tracer *tracer = device;
  if (!tracer || !request || !complete)
    return false;
  stopwatch_enable();
  pthread_mutex_lock(&tracer->lock);
  hand_over(tracer);
  tracer->request = request;
  tracer->complete = complete;
  tracer->is_paused = false;
  tracer->is_started = true;
  pthread_mutex_unlock(&tracer->lock);
  return true;
}

static int pause_trace(ompt_device_t *device, int begin_pause) {
  if (device)
    ((struct tracer *)device)->is_paused = begin_pause;
  return device != NULL;
}

static int flush_trace(ompt_device_t *device) {
  if (device)
    flush(device, false);
  return device != NULL;
}

static int stop_trace(ompt_device_t *device) {
  if (device)
    tracer_stop(device);
  return device != NULL;
}

static int advance_buffer_cursor(ompt_device_t *device, ompt_buffer_t *buffer, size_t size,
                                 ompt_buffer_cursor_t current, ompt_buffer_cursor_t *next) {
  *next = current + sizeof(ompt_record_ompt_t);
  return *next + sizeof(ompt_record_ompt_t) <= size;
}

static ompt_record_t get_record_type(ompt_buffer_t *buffer, ompt_buffer_cursor_t current) {
  return buffer && current % sizeof(ompt_record_ompt_t) == 0 ? ompt_record_ompt
                                                             : ompt_record_invalid;
}

static ompt_record_ompt_t *get_record_ompt(ompt_buffer_t *buffer, ompt_buffer_cursor_t current) {
  return (ompt_record_ompt_t *)((char *)buffer + current);
}

// No record is native.
static void *get_record_native(ompt_buffer_t *buffer, ompt_buffer_cursor_t current,
                               ompt_id_t *host_op_id) {
  return NULL;
}
static ompt_record_abstract_t *get_record_abstract(void *native_record) { return NULL; }

ompt_interface_fn_t tracing_lookup(const char *name) {
#define ENTRY(function)                                                                            \
  {                                                                                                \
    "ompt_" #function, (ompt_interface_fn_t)(ompt_##function##_t) { function }                     \
  }
  const struct {
    const char *name;
    ompt_interface_fn_t function;
  } entries[] = {
      ENTRY(get_device_num_procs),  ENTRY(get_device_time),     ENTRY(translate_time),
      ENTRY(set_trace_ompt),        ENTRY(set_trace_native),    ENTRY(start_trace),
      ENTRY(pause_trace),           ENTRY(flush_trace),         ENTRY(stop_trace),
      ENTRY(advance_buffer_cursor), ENTRY(get_record_type),     ENTRY(get_record_ompt),
      ENTRY(get_record_native),     ENTRY(get_record_abstract),
  };
  for (size_t i = 0; i < COUNT_OF(entries); i++)
    if (strcmp(name, entries[i].name) == 0)
      return entries[i].function;
  return NULL;
}
