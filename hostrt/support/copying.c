#include "copying.h"
#include "util.h"

#include <string.h>

// The hardware prefetches within a page, so several pages at once keep more loads in flight.
enum { LINE_BYTES = 64, PAGE_BYTES = 4096, SPAN_BYTES = 4 * PAGE_BYTES };

static void stream_line(char *to, const char *from) {
  typedef long long part __attribute__((vector_size(16), may_alias));
  for (size_t at = 0; at < LINE_BYTES; at += sizeof(part)) {
    part value;
    memcpy(&value, from + at, sizeof value);
    __builtin_nontemporal_store(value, (part *)(to + at));
  }
}

void copy_past_cache(char *to, const char *from, size_t size) {
  size_t done = MIN(-(uintptr_t)to % LINE_BYTES, size);
  memcpy(to, from, done);
  for (; size - done >= SPAN_BYTES; done += SPAN_BYTES)
    for (size_t line = done; line < done + PAGE_BYTES; line += LINE_BYTES)
      for (size_t at = line; at < done + SPAN_BYTES; at += PAGE_BYTES)
        stream_line(to + at, from + at);
  for (; size - done >= LINE_BYTES; done += LINE_BYTES)
    stream_line(to + done, from + done);
  memcpy(to + done, from + done, size - done);
#ifdef __x86_64__
  // No other fence or atomic operation is sure to order these stores.
  __builtin_ia32_sfence();
#else
  __atomic_thread_fence(__ATOMIC_RELEASE);
#endif
}

static inline void copy_each_row(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                                 size_t width, size_t rows) {
  for (size_t i = 0; i < rows; i++)
    memcpy(to + i * to_pitch, from + i * from_pitch, width);
}

// With a constant width, a row is one move and no call.
void copy_strided(char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t width,
                  size_t rows) {
  if (width == sizeof(double))
    copy_each_row(to, to_pitch, from, from_pitch, sizeof(double), rows);
  else if (width == sizeof(float))
    copy_each_row(to, to_pitch, from, from_pitch, sizeof(float), rows);
  else
    copy_each_row(to, to_pitch, from, from_pitch, width, rows);
}
