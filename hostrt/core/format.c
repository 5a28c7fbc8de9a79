#include "format.h"

#include <ferry/layout.h>
#include <stdbool.h>
#include <string.h>

struct reader {
  const char *next, *end;
};

static const char *read_bytes(struct reader *reader, size_t size) {
  if (size > (size_t)(reader->end - reader->next))
    return NULL;
  reader->next += size;
  return reader->next - size;
}

static const char *read_string(struct reader *reader) {
  return read_bytes(reader, strnlen(reader->next, reader->end - reader->next) + 1);
}

// A kernel that writes wildly can garble a message, so the conversion must fit its value here.
static bool make_format(const char *conversion, const char *letters, char *format, size_t size) {
  size_t options = strspn(conversion, "-+ #0123456789.'");
  const char *letter = conversion + options;
  if (strlen(letter) != 1 || !strchr(letters, *letter))
    return false;
  const char *length = strchr("diouxX", *letter) ? "ll" : "";
  return (size_t)snprintf(format, size, "%%%.*s%s%s", (int)options, conversion, length, letter) <
         size;
}

static bool print_piece(FILE *stream, struct reader *reader) {
  enum ferry_piece kind = (unsigned char)*read_bytes(reader, 1);
  const char *text = read_string(reader);
  if (text && kind == FERRY_PIECE_TEXT)
    return fputs(text, stream) >= 0;
  const char *value =
      kind == FERRY_PIECE_STRING ? read_string(reader) : read_bytes(reader, sizeof(uint64_t));
  const char *letters = kind == FERRY_PIECE_STRING   ? "s"
                        : kind == FERRY_PIECE_DOUBLE ? "aAeEfFgG"
                                                     : "diouxXcp";
  char format[128];
  if (!text || !value || !make_format(text, letters, format, sizeof format))
    return false;
  if (kind == FERRY_PIECE_STRING)
    return fprintf(stream, format, value) >= 0;

  union {
    long long integer;
    double real;
    void *pointer;
  } number;
  memcpy(&number, value, sizeof number);
  char letter = text[strlen(text) - 1];
  return (kind == FERRY_PIECE_DOUBLE ? fprintf(stream, format, number.real)
          : letter == 'c'            ? fprintf(stream, format, (int)number.integer)
          : letter == 'p'            ? fprintf(stream, format, number.pointer)
                                     : fprintf(stream, format, number.integer)) >= 0;
}

void print_pieces(FILE *stream, const char *pieces, size_t size) {
  struct reader reader = {pieces, pieces + size};
  flockfile(stream);
  while (reader.next < reader.end && print_piece(stream, &reader))
    ;
  funlockfile(stream);
}
