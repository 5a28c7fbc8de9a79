// The trace's file, in the JSON form of Chrome's trace events. One thread at a time calls these.
//
// It is a bare array, which readers take even without its end: the trace of a program that was
// killed still opens. If it cannot be written, the user is told and the calls do nothing more.
#ifndef FERRY_TRACE_H
#define FERRY_TRACE_H

#include "support/status.h"

#include <stdint.h>

// `%p` in the name is the process's number. STATUS_BUSY if another process is writing that file.
struct status trace_open(const char *pattern, uint64_t most_bytes);
// Returns the file's name, or NULL if it has no trace.
const char *trace_close(void);
// In a child of fork, which must not write its parent's file.
void trace_disown(void);

// Any bytes, as the inside of a JSON string. The caller frees it.
char *json_text(const char *text);

// A track is a row of the picture, such as a thread.
void trace_name_track(uint64_t track, const char *name);

// A slice is written by these calls, in this order. Its texts come from json_text, and may take
// LONGEST_SLICE bytes together.
enum { LONGEST_SLICE = 16 << 10 };
enum flow { FLOW_NONE, FLOW_OUT, FLOW_IN }; // an arrow joins the two slices of one `id`
void slice_begin(uint64_t track, const char *category, uint64_t begin_ns, uint64_t end_ns,
                 enum flow flow, uint64_t id);
void slice_name(const char *part);
void slice_number(const char *key, uint64_t value);
void slice_text(const char *key, const char *value);
void slice_end(void);

#endif
