#include "settings.h"
#include "report.h"
#include "support/util.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

enum kind { CHOICE, COUNT, SIZE };

struct setting {
  const char *name;
  uint64_t *value;
  enum kind kind;
  uint64_t fallback;
  const char *help;
  const char *choices; // separated by |, in the order of their enum
  const char *alias;   // LLVM's name for it
  bool is_per_device;
};

static struct settings values;

static const struct setting table[] = {
    {"FERRY_DEVICE", &values.device, CHOICE, DEVICE_AUTO, "use only this back end",
     .choices = "auto|cuda|hsa|sim|host"},
    {"OMP_TARGET_OFFLOAD", &values.offload, CHOICE, OFFLOAD_DEFAULT,
     "whether regions may, must or must not run on a device",
     .choices = "default|mandatory|disabled"},
    {"OMP_NUM_TEAMS", &values.num_teams, COUNT, UNSET,
     .help = "teams of a league without num_teams", .is_per_device = true},
    {"OMP_TEAMS_THREAD_LIMIT", &values.teams_thread_limit, COUNT, UNSET,
     .help = "most threads of a team without thread_limit", .is_per_device = true},
    {"FERRY_HEAP_SIZE", &values.heap_bytes, SIZE, UNSET,
     "the device heap (default: 1/64 of the device's memory)", .alias = "LIBOMPTARGET_HEAP_SIZE"},
    {"FERRY_STACK_SIZE", &values.stack_bytes, SIZE, UNSET,
     "each device thread's stack, for code that recurses", .alias = "LIBOMPTARGET_STACK_SIZE"},
    {"FERRY_SHARED_SIZE", &values.shared_bytes, SIZE, 0,
     "dynamic shared memory of a team without ompx_dyn_cgroup_mem",
     .alias = "LIBOMPTARGET_SHARED_MEMORY_SIZE"},
    {"FERRY_POOL_LIMIT", &values.pool_limit_bytes, SIZE, UNSET,
     .help = "freed device memory kept for reuse (default: 1/16 of it all)"},
    {"FERRY_COPY_THREADS", &values.copy_threads, COUNT, 8,
     .help = "most threads that share a large copy, the calling one included"},
    {"FERRY_SIM_DEVICES", &values.sim_devices, COUNT, 1, .help = "simulated devices"},
    {"FERRY_SIM_MEMORY", &values.sim_memory_bytes, SIZE, UNSET,
     .help = "each simulated device's memory (default: the host's)"},
    {"FERRY_SIM_DEADLOCK_SECONDS", &values.sim_deadlock_seconds, COUNT, 5,
     .help = "how long all simulated threads may spin in vain"},
};

static bool parse_choice(const char *text, const char *choices, uint64_t *value) {
  *value = 0;
  for (const char *choice = choices; *choice; ++*value) {
    size_t length = strcspn(choice, "|");
    if (strlen(text) == length && strncasecmp(text, choice, length) == 0)
      return true;
    choice += length + (choice[length] == '|');
  }
  return false;
}

static bool parse_count(const char *text, uint64_t *value) {
  char *end;
  *value = strtoull(text, &end, 10);
  return !*end && *value >= 1 && *value <= INT32_MAX;
}

// "4096", "64k", "1.5 GB", "2GiB". The multiples are of 1024.
static bool parse_size(const char *text, uint64_t *value) {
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

static char *trimmed(const char *text) {
  while (isspace((unsigned char)*text))
    text++;
  size_t length = strlen(text);
  while (length && isspace((unsigned char)text[length - 1]))
    length--;
  return allocated(strndup(text, length));
}

static void read_variable(const struct setting *setting, const char *name, uint64_t *value) {
  struct activity interrupted = activity;
  activity = (struct activity){0};
  char *text = trimmed(getenv(name) ?: "");
  if (*text && setting->kind == CHOICE && !parse_choice(text, setting->choices, value))
    fatal("%s=%s: expected one of %s", name, text, setting->choices);
  if (*text && setting->kind == COUNT && !parse_count(text, value))
    fatal("%s=%s: expected a whole number from 1 to %d", name, text, INT32_MAX);
  if (*text && setting->kind == SIZE && !parse_size(text, value))
    fatal("%s=%s: expected a size, such as 4096, 64K or 1.5GB", name, text);
  free(text);
  activity = interrupted;
}

static void read_environment(void) {
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
    *setting->value = setting->fallback;
    if (setting->alias)
      read_variable(setting, setting->alias, setting->value);
    read_variable(setting, setting->name, setting->value);
  }
}

const struct settings *settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  return &values;
}

static struct settings with_forms(struct settings result, const char **suffixes, size_t count) {
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
    uint64_t *value = (uint64_t *)((char *)&result + ((char *)setting->value - (char *)&values));
    for (size_t i = 0; setting->is_per_device && i < count; i++) {
      char name[64];
      snprintf(name, sizeof name, "%s_%s", setting->name, suffixes[i]);
      read_variable(setting, name, value);
    }
  }
  return result;
}

struct settings settings_for_device(int number) {
  char numbered[24];
  snprintf(numbered, sizeof numbered, "DEV_%d", number);
  const char *suffixes[] = {"ALL", "DEV", numbered};
  return with_forms(*settings(), suffixes, COUNT_OF(suffixes));
}

struct settings settings_for_all(void) {
  return with_forms(*settings(), (const char *[]){"ALL"}, 1);
}

static void print_value(FILE *stream, const struct setting *setting) {
  uint64_t value = *setting->value;
  const char *choice = setting->choices;
  if (value == UNSET) {
    fprintf(stream, "%-10s", "-");
  } else if (setting->kind == CHOICE) {
    while (value--)
      choice = strchr(choice, '|') + 1;
    fprintf(stream, "%-10.*s", (int)strcspn(choice, "|"), choice);
  } else if (setting->kind == SIZE) {
    fprintf(stream, "%-10s", size_text(value).text);
  } else {
    fprintf(stream, "%-10" PRIu64, value);
  }
}

void settings_print(FILE *stream) {
  settings();
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
    fprintf(stream, "  %-27s", setting->name);
    print_value(stream, setting);
    fprintf(stream, " %s%s\n", setting->help,
            setting->is_per_device ? " (also _ALL, _DEV, _DEV_<n>)" : "");
  }
}
