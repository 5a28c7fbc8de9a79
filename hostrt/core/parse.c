#include "parse.h"
#include "support/util.h"

#include <ctype.h>
#include <string.h>

bool parse_choice(const char *text, const char *choices, uint64_t *value) {
  *value = 0;
  for (const char *choice = choices; *choice; ++*value) {
    size_t length = strcspn(choice, "|");
    if (strlen(text) == length && strncasecmp(text, choice, length) == 0)
      return true;
    choice += length + (choice[length] == '|');
  }
  return false;
}

bool parse_switch(const char *text, uint64_t *value) {
  bool is_valid = parse_choice(text, "0|1|off|on|no|yes|false|true", value);
  *value %= 2;
  return is_valid;
}

bool parse_count(const char *text, uint64_t *value) {
  char *end;
  *value = strtoll(text, &end, 10);
  return !*end && *value >= 1 && *value <= INT32_MAX;
}

bool parse_bits(const char *text, uint64_t *value) {
  char *end;
  long long number = strtoll(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
  *value = (uint32_t)number;
  return !*end && number >= INT32_MIN && number <= UINT32_MAX;
}

bool parse_size(const char *text, uint64_t *value) {
  // By hand, as strtod would follow the program's locale.
  char *end;
  double bytes = (double)strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text))
    return false;
  if (*end == '.')
    for (double place = 0.1; isdigit((unsigned char)*++end); place /= 10)
      bytes += place * (*end - '0');
  end += strspn(end, " \t");
  static const char multiples[] = "kmgt";
  const char *multiple = *end ? strchr(multiples, tolower((unsigned char)*end)) : NULL;
  if (multiple) {
    bytes *= (double)(KIB << 10 * (multiple - multiples));
    end += tolower((unsigned char)end[1]) == 'i' ? 2 : 1;
  }
  if (bytes >= 0x1p62 || (*end && strcasecmp(end, "b") != 0))
    return false;
  *value = (uint64_t)bytes;
  return true;
}
