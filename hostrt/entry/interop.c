// The `interop` construct, and the properties of its objects.
//
// An object has a stream of its own for a foreign library. The host keeps it in order with target
// tasks: each action waits for its dependences, and `use` and `destroy` then wait for the stream.
// They do so with `nowait` too, which allows a task to be deferred but does not demand it.
#include "core/device.h"
#include "core/report.h"
#include "default_device.h"
#include "tasks.h"

#include <string.h>

struct interop {
  struct device *device;
  backend_stream *stream;
  void *foreign_device, *foreign_stream;
};

static void begin(const struct ident *loc) {
  activity = (struct activity){"interop", .location = loc ? loc->location : NULL};
}

static struct interop *create_object(struct device *device) {
  const struct backend *backend = device->backend;
  backend_stream *stream;
  require(backend->create_stream(device->context, &stream), "create a stream");
  struct interop *object = NEW(struct interop);
  *object = (struct interop){device, stream, (void *)(intptr_t)device->index, stream};
  if (backend->lend)
    require(
        backend->lend(device->context, stream, &object->foreign_device, &object->foreign_stream),
        "create a queue");
  return object;
}

// Clang passes `init(target, targetsync: ...)` as `target` alone, so every object gets a stream.
EXPORT void __tgt_interop_init(const struct ident *loc, int32_t thread, struct interop **object,
                               int32_t type, int32_t number, int32_t count,
                               struct dependence *dependences, int32_t is_nowait) {
  await_dependences(loc, thread, count, dependences);
  begin(loc);
  struct device *device = device_for(number_or_default(number));
  *object = device ? create_object(device) : omp_interop_none;
  activity = (struct activity){0};
}

EXPORT void __tgt_interop_use(const struct ident *loc, int32_t thread, struct interop **object,
                              int32_t number, int32_t count, struct dependence *dependences,
                              int32_t is_nowait) {
  await_dependences(loc, thread, count, dependences);
  if (!*object)
    return;
  struct device *device = (*object)->device;
  begin(loc);
  require(device->backend->synchronize(device->context, (*object)->stream),
          "finish the work in the object's stream");
  activity = (struct activity){0};
}

EXPORT void __tgt_interop_destroy(const struct ident *loc, int32_t thread, struct interop **object,
                                  int32_t number, int32_t count, struct dependence *dependences,
                                  int32_t is_nowait) {
  __tgt_interop_use(loc, thread, object, number, count, dependences, is_nowait);
  if (!*object)
    return;
  struct device *device = (*object)->device;
  device->backend->destroy_stream(device->context, (*object)->stream);
  free(*object);
  *object = omp_interop_none;
}

// --- Properties ---

// The numbers and types of OpenMP's "Additional Definitions".
static const struct platform {
  const char *vendor, *runtime;
  intptr_t vendor_id, runtime_id;
  omp_interop_rc_t device_kind;
  const char *device_type, *context_type, *stream_type;
} platforms[] = {
    {"nvidia", "cuda", 11, omp_ifr_cuda, omp_irc_type_int, "int", "CUcontext", "cudaStream_t"},
    {"amd", "hsa", 1, 7, omp_irc_type_ptr, "hsa_agent_t *", NULL, "hsa_queue_t *"},
};

struct property {
  const char *name;
  omp_interop_rc_t type; // the code for asking for it as another type
  const char *c_type;    // NULL if it has no value
  intptr_t value;
};

static const struct platform *platform_of(const struct device *device) {
  const char *vendor = device->backend->vendor;
  for (size_t i = 0; vendor && i < COUNT_OF(platforms); i++)
    if (strcmp(platforms[i].vendor, vendor) == 0)
      return &platforms[i];
  return NULL;
}

static struct property property_of(const struct interop *object, omp_interop_property_t id) {
  if (!object)
    return (struct property){.type = omp_irc_empty};
  const struct device *device = object->device;
  const struct platform *platform = platform_of(device);
  struct platform known = platform ? *platform : (struct platform){0};
  // The simulator has no foreign runtime, and so no handles.
#define FOREIGN(name, type, c_type, value)                                                         \
  (struct property) { name, type, platform ? (c_type) : NULL, (intptr_t)(value) }
  switch (id) {
  case omp_ipr_fr_id:
    return FOREIGN("fr_id", omp_irc_type_int, "omp_interop_fr_t", known.runtime_id);
  case omp_ipr_fr_name:
    return FOREIGN("fr_name", omp_irc_type_str, "const char *", known.runtime);
  case omp_ipr_vendor:
    return FOREIGN("vendor", omp_irc_type_int, "int", known.vendor_id);
  case omp_ipr_vendor_name:
    return FOREIGN("vendor_name", omp_irc_type_str, "const char *", known.vendor);
  case omp_ipr_device_num:
    return (struct property){"device_num", omp_irc_type_int, "int", device->number};
  case omp_ipr_platform:
    return (struct property){"platform", .type = omp_irc_type_ptr};
  case omp_ipr_device:
    return FOREIGN("device", known.device_kind, known.device_type, object->foreign_device);
  case omp_ipr_device_context:
    return FOREIGN("device_context", omp_irc_type_ptr, known.context_type, device->context);
  case omp_ipr_targetsync:
    return FOREIGN("targetsync", omp_irc_type_ptr, known.stream_type, object->foreign_stream);
  default:
    return (struct property){.type = omp_irc_out_of_range};
  }
}

static intptr_t value_as(omp_interop_rc_t type, const struct interop *object,
                         omp_interop_property_t id, int *code) {
  struct property property = property_of(object, id);
  omp_interop_rc_t outcome = property.name && !property.c_type ? omp_irc_no_value
                             : property.type == type           ? omp_irc_success
                                                               : property.type;
  if (code)
    *code = outcome;
  return outcome == omp_irc_success ? property.value : 0;
}

// libomp has these too, and asks the next library for the answer.
EXPORT int omp_get_num_interop_properties(omp_interop_t object) { return 0; }

EXPORT omp_intptr_t omp_get_interop_int(omp_interop_t object, omp_interop_property_t id,
                                        int *code) {
  return value_as(omp_irc_type_int, object, id, code);
}

EXPORT void *omp_get_interop_ptr(omp_interop_t object, omp_interop_property_t id, int *code) {
  return (void *)value_as(omp_irc_type_ptr, object, id, code);
}

EXPORT const char *omp_get_interop_str(omp_interop_t object, omp_interop_property_t id, int *code) {
  return (const char *)value_as(omp_irc_type_str, object, id, code);
}

EXPORT const char *omp_get_interop_name(omp_interop_t object, omp_interop_property_t id) {
  return property_of(object, id).name;
}

EXPORT const char *omp_get_interop_type_desc(omp_interop_t object, omp_interop_property_t id) {
  return property_of(object, id).c_type;
}

EXPORT const char *omp_get_interop_rc_desc(omp_interop_t object, omp_interop_rc_t code) {
  static const char *const texts[] = {
      "the property has no value",  "success",
      "the object is empty",        "there is no such property",
      "the property is an integer", "the property is a pointer",
      "the property is a string",   "another error",
  };
  size_t index = omp_irc_no_value - (int64_t)code;
  return index < COUNT_OF(texts) ? texts[index] : NULL;
}

// libomp 19 asks for it under this name.
EXPORT __attribute__((
    alias("omp_get_interop_rc_desc"))) __typeof__(omp_get_interop_rc_desc) omp_get_interop_rec_desc;
