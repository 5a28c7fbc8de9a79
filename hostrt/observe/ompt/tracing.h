// OMPT's device tracing: records in buffers that the tool provides. A device's time is now_ns.
#ifndef FERRY_OMPT_TRACING_H
#define FERRY_OMPT_TRACING_H

#include "core/device.h"

#include <omp-tools.h>

// The tool's handle for a device.
struct tracer;
struct tracer *tracer_create(struct device *device);

// Finds the entry points that take that handle.
ompt_interface_fn_t tracing_lookup(const char *name);

// Whether the tool wants records of a type now. The type is that of the plain callback.
bool tracer_wants(const struct tracer *tracer, ompt_callbacks_t type);
// The record gets the EMI form's type if the tool has asked for only that.
void tracer_add(struct tracer *tracer, ompt_record_ompt_t record);

// Hands over what is left, and ends the trace.
void tracer_stop(struct tracer *tracer);

#endif
