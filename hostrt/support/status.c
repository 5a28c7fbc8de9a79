#include "status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *failure_text(const char *format, ...) {
  static _Thread_local char last[1024];
  char text[sizeof last]; // the arguments may quote the last failure
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return memcpy(last, text, sizeof last);
}
