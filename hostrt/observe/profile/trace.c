#include "trace.h"
#include "core/report.h"
#include "support/util.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A larger buffer makes fewer writes, but each stalls a launch for longer.
enum { BUFFER_BYTES = 64 << 10 };

// Of a program that is killed, so much is lost.
#define FLUSH_INTERVAL_NS NS_PER_SECOND

static struct {
  int file; // -1 if there is nothing to write to
  char *name;
  uint64_t process, written, most_bytes;
  uint64_t flushed_ns, slice_end_ns;
  bool has_arguments; // the slice that is being written
  size_t length;
  char buffer[BUFFER_BYTES + 2 * LONGEST_SLICE];
} trace = {.file = -1};

// --- The file ---

static bool write_all(const char *bytes, size_t size) {
  while (size) {
    ssize_t count = write(trace.file, bytes, size);
    if (count < 0 && errno != EINTR)
      return false;
    bytes += MAX(count, 0);
    size -= MAX(count, 0);
  }
  return true;
}

static void say_unwritable(void) {
  notice("FERRY_PROFILE: cannot write %s: %s; the trace is incomplete", trace.name,
         strerror(errno));
}

static void end_file(bool is_whole) {
  static const char end[] = "\n]\n";
  bool is_ended = write_all(end, strlen(end));
  if ((close(trace.file) != 0 || !is_ended) && is_whole)
    say_unwritable();
  trace.file = -1;
}

// The buffer holds whole events, so the file can always be cut back to one's end.
static void flush(void) {
  size_t length = trace.length;
  trace.length = 0;
  if (trace.file < 0)
    return;
  int programs_errno = errno;
  if (trace.written && trace.written + length > trace.most_bytes) {
    notice("FERRY_PROFILE: %s ends here, at FERRY_PROFILE_LIMIT (%s); the table goes on",
           trace.name, size_text(trace.most_bytes).text);
    end_file(true);
  } else if (write_all(trace.buffer, length)) {
    trace.written += length;
  } else {
    say_unwritable();
    if (ftruncate(trace.file, (off_t)trace.written) == 0)
      lseek(trace.file, 0, SEEK_END);
    end_file(false);
  }
  errno = programs_errno;
}

static char *expand(const char *pattern) {
  char *name;
  size_t length;
  FILE *out = allocated(open_memstream(&name, &length));
  for (const char *at = pattern; *at; at++) {
    if (at[0] == '%' && at[1] == 'p')
      fprintf(out, "%d", getpid());
    else
      fputc(*at, out);
    at += at[0] == '%' && (at[1] == 'p' || at[1] == '%');
  }
  fclose(out);
  return name;
}

static struct status create_file(void) {
  int file = open(trace.name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0)
    return fail(STATUS_FAILED, "cannot create %s: %s", trace.name, strerror(errno));
  struct stat facts;
  bool is_regular = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode);
  struct status status = OK;
  if (is_regular && flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    status = fail(STATUS_BUSY, "another process is writing %s", trace.name);
  else if (is_regular && ftruncate(file, 0) != 0)
    status = fail(STATUS_FAILED, "cannot empty %s: %s", trace.name, strerror(errno));
  if (status.code == STATUS_OK)
    trace.file = file;
  else
    close(file);
  return status;
}

const char *trace_close(void) {
  flush();
  if (trace.file >= 0)
    end_file(true);
  return trace.written ? trace.name : NULL;
}

void trace_disown(void) {
  if (trace.file >= 0)
    close(trace.file);
  trace.file = -1;
  trace.length = trace.written = 0;
}

// --- Text ---

// The length of the UTF-8 character that starts here; 0 if none does.
static size_t character_length(const unsigned char *at) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  size_t length = __builtin_clz(~((uint32_t)*at << 24));
  if (length < 2 || length > 4)
    return !length;
  uint32_t code = *at & 0x7f >> length;
  for (size_t i = 1; i < length; i++) {
    if (at[i] >> 6 != 2)
      return 0;
    code = code << 6 | (at[i] & 0x3f);
  }
  bool is_surrogate = code >> 11 == 0xd800 >> 11;
  return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

char *json_text(const char *text) {
  char *result = allocated(malloc(strlen(text) * strlen("\\u0000") + 1)), *end = result;
  for (const unsigned char *at = (const unsigned char *)text; *at;) {
    size_t length = character_length(at);
    if (!length || *at < ' ')
      end += sprintf(end, "\\u%04x", length ? *at : 0xfffd);
    else if (*at == '"' || *at == '\\')
      end += sprintf(end, "\\%c", *at);
    else
      end = mempcpy(end, at, length);
    at += MAX(length, 1);
  }
  *end = '\0';
  return result;
}

// --- Events ---
//
// printf would take longer than all else that a launch adds, and follow the program's locale.

static inline void put(const char *text) {
  size_t length = strlen(text);
  memcpy(trace.buffer + trace.length, text, length);
  trace.length += length;
}

static void put_digits(uint64_t value, int fewest) {
  char digits[24] = "", *first = &digits[sizeof digits - 1];
  for (; value || fewest > 0; value /= 10, fewest--)
    *--first = (char)('0' + value % 10);
  put(first);
}

static void put_microseconds(uint64_t ns) {
  put_digits(ns / 1000, 1);
  put(".");
  put_digits(ns % 1000, 3);
}

static void put_head(const char *phase, uint64_t track) {
  put(trace.written || trace.length ? ",\n{\"ph\":\"" : "[\n{\"ph\":\"");
  put(phase);
  put("\",\"pid\":");
  put_digits(trace.process, 1);
  put(",\"tid\":");
  put_digits(track, 1);
}

static void put_name_event(const char *kind, uint64_t track, const char *name) {
  char *text = json_text(name);
  put_head("M", track);
  put(",\"name\":\"");
  put(kind);
  put("\",\"args\":{\"name\":\"");
  put(text);
  put("\"}}");
  free(text);
  flush();
}

struct status trace_open(const char *pattern, uint64_t most_bytes) {
  free(trace.name);
  trace.name = expand(pattern);
  trace.process = getpid();
  trace.most_bytes = most_bytes;
  TRY(create_file());
  char program[256];
  snprintf(program, sizeof program, "%s", program_invocation_short_name);
  put_name_event("process_name", trace.process, program);
  return OK;
}

void trace_name_track(uint64_t track, const char *name) {
  put_name_event("thread_name", track, name);
}

void slice_begin(uint64_t track, const char *category, uint64_t begin_ns, uint64_t end_ns,
                 enum flow flow, uint64_t id) {
  put_head("X", track);
  put(",\"ts\":");
  put_microseconds(begin_ns);
  put(",\"dur\":");
  put_microseconds(end_ns - begin_ns);
  if (flow != FLOW_NONE) {
    put(flow == FLOW_OUT ? ",\"flow_out\":true,\"bind_id\":" : ",\"flow_in\":true,\"bind_id\":");
    // The traces of several processes may be opened together.
    put_digits(trace.process << 31 | (id & INT32_MAX), 1);
  }
  put(",\"cat\":\"");
  put(category);
  put("\",\"name\":\"");
  trace.has_arguments = false;
  trace.slice_end_ns = end_ns;
}

void slice_name(const char *part) { put(part); }

static void put_key(const char *key) {
  put(trace.has_arguments ? ",\"" : "\",\"args\":{\"");
  put(key);
  put("\":");
  trace.has_arguments = true;
}

void slice_number(const char *key, uint64_t value) {
  put_key(key);
  put_digits(value, 1);
}

void slice_text(const char *key, const char *value) {
  put_key(key);
  put("\"");
  put(value);
  put("\"");
}

void slice_end(void) {
  put(trace.has_arguments ? "}}" : "\"}");
  if (trace.length < BUFFER_BYTES && trace.slice_end_ns < trace.flushed_ns + FLUSH_INTERVAL_NS)
    return;
  trace.flushed_ns = MAX(trace.flushed_ns, trace.slice_end_ns);
  flush();
}
