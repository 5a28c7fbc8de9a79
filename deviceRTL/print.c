// printf and its kin. The device reads the format and the arguments, which the host cannot reach,
// and the host's C library does the formatting.
#include "proxy.h"

#include <stdarg.h>

static void add_string(struct message *message, const char *string, uint32_t most) {
  for (uint32_t i = 0; i < most && string[i]; i++)
    __ferry_message_add(message, string[i]);
  __ferry_message_add(message, 0);
}

static void add_word(struct message *message, uint64_t word) {
  for (unsigned i = 0; i < sizeof word; i++)
    __ferry_message_add(message, word >> 8 * i);
}

static void add_decimal(struct message *message, uint32_t number) {
  uint32_t place = 1;
  while (number / place >= 10)
    place *= 10;
  for (; place; place /= 10)
    __ferry_message_add(message, '0' + number / place % 10);
}

static bool is_among(char character, const char *set) {
  while (*set && *set != character)
    set++;
  return *set;
}

struct conversion {
  const char *flags;
  uint32_t flag_count;
  int width, precision; // a negative precision is none
  uint32_t bytes;       // of an integer
  char letter;
};

static int read_number(const char **format, va_list *arguments) {
  if (**format == '*') {
    ++*format;
    return va_arg(*arguments, int);
  }
  uint32_t number = 0;
  while (**format >= '0' && **format <= '9')
    number = number * 10 + (*(*format)++ - '0');
  return (int)number;
}

// From just after the `%`.
static struct conversion read_conversion(const char **format, va_list *arguments) {
  struct conversion conversion = {*format, .precision = -1, .bytes = sizeof(int)};
  for (; is_among(**format, "-+ #0'"); ++*format)
    conversion.flag_count++;
  conversion.width = read_number(format, arguments);
  if (**format == '.') {
    ++*format;
    conversion.precision = read_number(format, arguments);
  }
  for (; is_among(**format, "hljztL"); ++*format)
    conversion.bytes = **format == 'h' ? conversion.bytes / 2 : sizeof(long);
  conversion.letter = **format;
  *format += conversion.letter != 0;
  return conversion;
}

static void add_conversion(struct message *message, enum ferry_piece kind,
                           const struct conversion *conversion) {
  __ferry_message_add(message, kind);
  for (uint32_t i = 0; i < conversion->flag_count; i++)
    __ferry_message_add(message, conversion->flags[i]);
  if (conversion->width < 0)
    __ferry_message_add(message, '-');
  if (conversion->width)
    add_decimal(message, __builtin_elementwise_abs(conversion->width));
  if (conversion->precision >= 0) {
    __ferry_message_add(message, '.');
    add_decimal(message, conversion->precision);
  }
  add_string(message, &conversion->letter, 1);
}

static uint64_t read_integer(const struct conversion *conversion, va_list *arguments) {
  if (conversion->bytes == sizeof(long) || conversion->letter == 'p')
    return va_arg(*arguments, uint64_t);
  uint32_t unused = 64 - 8 * max(conversion->bytes, 1);
  uint64_t high = (uint64_t)va_arg(*arguments, unsigned) << unused;
  return is_among(conversion->letter, "di") ? (uint64_t)((int64_t)high >> unused) : high >> unused;
}

// False if it is no conversion that takes an argument.
static bool add_argument(struct message *message, const struct conversion *conversion,
                         va_list *arguments) {
  if (is_among(conversion->letter, "diouxXcp")) {
    add_conversion(message, FERRY_PIECE_INTEGER, conversion);
    add_word(message, read_integer(conversion, arguments));
  } else if (is_among(conversion->letter, "aAeEfFgG")) {
    union {
      double real;
      uint64_t bits;
    } value = {va_arg(*arguments, double)};
    add_conversion(message, FERRY_PIECE_DOUBLE, conversion);
    add_word(message, value.bits);
  } else if (conversion->letter == 's') {
    add_conversion(message, FERRY_PIECE_STRING, conversion);
    add_string(message, va_arg(*arguments, const char *) ?: "(null)", conversion->precision);
  } else {
    return false;
  }
  return true;
}

static void add_text(struct message *message, const char *text, uint32_t length) {
  __ferry_message_add(message, FERRY_PIECE_TEXT);
  add_string(message, text, length);
}

// The count of characters would take a round trip, so like CUDA's this returns that of arguments.
__attribute__((noinline)) static int print(enum ferry_service service, const char *format,
                                           va_list arguments) {
  struct message message = {.service = service};
  int count = 0;
  while (*format) {
    const char *start = format;
    while (*format && *format != '%')
      format++;
    if (format != start) {
      add_text(&message, start, format - start);
      continue;
    }
    format++;
    struct conversion conversion = read_conversion(&format, &arguments);
    if (add_argument(&message, &conversion, &arguments))
      count++;
    else
      add_text(&message, start, conversion.letter == '%' ? 1 : format - start);
  }
  __ferry_message_send(&message);
  return count;
}

#define PRINT_ARGUMENTS(service, format)                                                           \
  ({                                                                                               \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int count = print(service, format, arguments);                                                 \
    va_end(arguments);                                                                             \
    count;                                                                                         \
  })

int __ferry_print(enum ferry_service service, const char *format, ...) {
  return PRINT_ARGUMENTS(service, format);
}

REPLACEABLE int printf(const char *format, ...) { return PRINT_ARGUMENTS(FERRY_PRINT_OUT, format); }

// For nvptx, Clang turns every printf into a call to this.
REPLACEABLE int vprintf(const char *format, va_list arguments) {
  return print(FERRY_PRINT_OUT, format, arguments);
}

REPLACEABLE int puts(const char *string) { return __ferry_print(FERRY_PRINT_OUT, "%s\n", string); }

REPLACEABLE int putchar(int character) {
  __ferry_print(FERRY_PRINT_OUT, "%c", character);
  return (unsigned char)character;
}

REPLACEABLE _Noreturn void __assert_fail(const char *condition, const char *file, unsigned line,
                                         const char *function) {
  __ferry_print(FERRY_PRINT_ERROR, "%s:%u: %s: Assertion `%s' failed in thread %u of team %u.\n",
                file, line, function, condition, gpu_thread(), gpu_team());
  fault(FERRY_FAULT_ABORTED);
}

// `#pragma omp error at(execution)`
void __kmpc_error(ident_t *loc, int32_t severity, const char *text) {
  enum { WARNING = 1 };
  __ferry_print(FERRY_PRINT_ERROR, "OpenMP %s on the device: %s\n",
                severity == WARNING ? "warning" : "error", text ?: "no message");
  if (severity != WARNING)
    fault(FERRY_FAULT_ABORTED);
}
