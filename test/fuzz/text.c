// Settings' values, the compilers' names and positions, and what a kernel has printed.
// RUN: rm -rf %t.seeds && mkdir %t.seeds && cd %t.seeds
// RUN: echo -n '1.5 GiB' > size && echo -n 0x11 > bits && echo -n -18446744073709551615 > wraps
// RUN: echo ';file.c;main;12;3;;' > location && echo __omp_offloading_fe00_a1_main_l17 > kernel
// RUN: printf '\001-08d\000abcdefgh' > pieces
// RUN: %compile-fuzzer %root/hostrt/core/format.c %root/hostrt/core/parse.c \
// RUN:   %root/hostrt/core/report.c %root/hostrt/core/event.c
// RUN: %fuzz %t.seeds -max_len=2200
#include "check.h"
#include "core/format.h"
#include "core/parse.h"
#include "core/report.h"

#include <ctype.h>
#include <string.h>

// What is taken means the same in capitals, and is in range.
static void read_settings(const char *text) {
  char *capitals = strdup(text);
  for (char *letter = capitals; *letter; letter++)
    *letter = (char)toupper((unsigned char)*letter);
  const struct {
    bool (*parse)(const char *, uint64_t *);
    uint64_t most;
  } kinds[] = {{parse_switch, 1},
               {parse_count, INT32_MAX},
               {parse_bits, UINT32_MAX},
               {parse_size, UINT64_C(1) << 62}};
  for (int i = 0; i < COUNT(kinds); i++) {
    uint64_t value, again;
    bool is_taken = kinds[i].parse(text, &value);
    EXPECT_EQ(kinds[i].parse(capitals, &again), is_taken);
    EXPECT(!is_taken || (value == again && value <= kinds[i].most));
  }
  uint64_t count;
  EXPECT(*text != '-' || !parse_count(text, &count));
  free(capitals);
}

// A width of many digits is right to take long.
static bool has_long_number(const char *data, size_t size) {
  size_t digits = 0;
  for (size_t i = 0; i < size && digits <= 4; i++)
    digits = isdigit((unsigned char)data[i]) ? digits + 1 : 0;
  return digits > 4;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  char *text = strndup(data, size);
  read_settings(text);
  EXPECT(*item_text(text).text);
  EXPECT(strlen(position_text(&(struct activity){.location = text, .kernel = text}).text) <
         sizeof(struct position_text));
  free(text);

  static FILE *nowhere;
  nowhere = nowhere ?: fopen("/dev/null", "w");
  if (nowhere && size && !has_long_number(data, size))
    print_pieces(nowhere, data, size);
  return 0;
}
