#include "settings.h"
#include "parse.h"
#include "report.h"
#include "support/util.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

// A FOREIGN variable is read by another part of the system, and is here to be listed.
enum kind { CHOICE, SWITCH, COUNT, BITS, SIZE, PATH, FOREIGN };

struct setting {
  const char *name;
  uint64_t *value;
  enum kind kind;
  uint64_t fallback;
  const char *help;
  const char *choices; // separated by |, in the order of their enum
  const char *alias;   // LLVM's name for it
  bool is_per_device;
  const char **path; // in place of `value`
};

// The host looks through them all after each kernel.
enum { MOST_PROXY_SLOTS = 1 << 16 };

static struct settings values;

static const struct setting table[] = {
    {"FERRY_DEVICE", &values.device, CHOICE, DEVICE_AUTO, "use only this back end",
     .choices = "auto|cuda|hsa|sim|host"},
    {"FERRY_CHECK", &values.check, CHOICE, CHECK_OFF,
     "run on the simulator and report bugs; with strict, warnings too fail the run",
     .choices = "0|1|strict"},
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
    {"FERRY_POOL_THRESHOLD", &values.pool_threshold_bytes, SIZE, UNSET,
     "the largest block of device memory that is kept for reuse (default: any)",
     .alias = "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD"},
    {"FERRY_EXACT_MEMORY", &values.exact_memory, SWITCH, 0,
     .help = "neither pool nor pack, so that a vendor's memory checker sees overruns"},
    {"FERRY_CUDA_GRAPHS", &values.cuda_graphs, SWITCH, UNSET,
     .help = "launch a repeated kernel as a CUDA graph (default: unless a CUDA tool is injected)"},
    {"FERRY_INFO", &values.info, BITS, 0,
     "print 0x1 list items, 0x2 present data, 0x4 the table, 0x8 its changes, 0x10 launches, "
     "0x20 copies, 0x40 absent data; -1 for all",
     .alias = "LIBOMPTARGET_INFO"},
    {"FERRY_PROFILE", .kind = PATH, .path = &values.profile, .alias = "LIBOMPTARGET_PROFILE",
     .help = "write a trace to this file, in whose name %p is the process, and print a summary"},
    {"FERRY_PROFILE_LIMIT", &values.profile_limit_bytes, SIZE, 1024 * MIB,
     .help = "the size at which that trace ends"},
    {"FERRY_COPY_THREADS", &values.copy_threads, COUNT, 8,
     .help = "most threads that share a large copy, the calling one included"},
    {"FERRY_PROXY_SLOTS", &values.proxy_slots, COUNT, 1024,
     .help = "requests that the queue from device to host holds"},
    {"FERRY_SIM_DEVICES", &values.sim_devices, COUNT, 1, .help = "simulated devices"},
    {"FERRY_SIM_MEMORY", &values.sim_memory_bytes, SIZE, UNSET,
     .help = "each simulated device's memory (default: the host's)"},
    {"FERRY_SIM_DEADLOCK_SECONDS", &values.sim_deadlock_seconds, COUNT, 5,
     .help = "how long all simulated threads may spin in vain"},
    {"FERRY_SIM_SEED", &values.sim_seed, COUNT, UNSET,
     .help = "shuffles the order of simulated lanes, warps and teams, repeatably"},
    {"FERRY_ARCH", .kind = FOREIGN, .help = "the compilers' --offload-arch when none is given"},
    {"OMP_DEFAULT_DEVICE", .kind = FOREIGN, .help = "the device of a construct that names none"},
    {"CUDA_VISIBLE_DEVICES", .kind = FOREIGN, .help = "the NVIDIA GPUs that the driver shows"},
    {"ROCR_VISIBLE_DEVICES", .kind = FOREIGN, .help = "the AMD GPUs that the driver shows"},
};

static char *trimmed(const char *text) {
  while (isspace((unsigned char)*text))
    text++;
  size_t length = strlen(text);
  while (length && isspace((unsigned char)text[length - 1]))
    length--;
  return allocated(strndup(text, length));
}

// NULL if the text makes sense, or else what would.
static const char *parse(const struct setting *setting, const char *text, uint64_t *value) {
  uint64_t unused;
  switch (setting->kind) {
  case CHOICE:
    return parse_choice(text, setting->choices, value)
               ? NULL
               : failure_text("one of %s", setting->choices);
  case SWITCH:
    return parse_switch(text, value) ? NULL : "0 or 1";
  case COUNT:
    return parse_count(text, value) ? NULL : "a whole number from 1 to 2147483647";
  case BITS:
    return parse_bits(text, value) ? NULL : "a set of bits, such as 17, 0x11 or -1";
  case SIZE:
    return parse_size(text, value) ? NULL : "a size, such as 4096, 64K or 1.5GB";
  case PATH:
    *setting->path = allocated(strdup(text));
    return parse_switch(text, &unused) ? "the name of a file, such as trace.json" : NULL;
  case FOREIGN:
    return NULL;
  }
}

static void read_variable(const struct setting *setting, const char *name, uint64_t *value) {
  char *text = trimmed(getenv(name) ?: "");
  const char *expected = *text ? parse(setting, text, value) : NULL;
  if (expected) {
    activity = (struct activity){0};
    fatal("%s=%s: expected %s", name, text, expected);
  }
  free(text);
}

// --- Names that are not in the table ---

// The letters to insert, drop or replace in `name` to make `known`, whatever their case.
static size_t distance(const char *name, size_t length, const char *known) {
  size_t columns = strlen(known), row[columns + 1];
  for (size_t j = 0; j <= columns; j++)
    row[j] = j;
  for (size_t i = 0; i < length; i++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= columns; j++) {
      size_t replaced = diagonal + (toupper((unsigned char)name[i]) != known[j - 1]);
      diagonal = row[j];
      row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
    }
  }
  return row[columns];
}

static bool is_named(const char *entry, const char *name) {
  return name && strncmp(entry, name, strlen(name)) == 0 && entry[strlen(name)] == '=';
}

// `entry` is NAME=value.
static bool is_known(const char *entry) {
  // Clusters' environment modules describe an installed package with these.
  static const char *const of_modules[] = {"FERRY_DIR", "FERRY_HOME", "FERRY_ROOT",
                                           "FERRY_VERSION"};
  bool is_found = false;
  for (size_t i = 0; i < COUNT_OF(of_modules); i++)
    is_found |= is_named(entry, of_modules[i]);
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++)
    is_found |= is_named(entry, setting->name) || is_named(entry, setting->alias);
  return is_found;
}

static void point_out(const char *entry) {
  size_t length = strcspn(entry, "=");
  // A slip changes less than half of what follows the prefix.
  size_t least = (length - strlen("FERRY_") + 1) / 2;
  const char *nearest = NULL;
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
    size_t edits = distance(entry, length, setting->name);
    if (edits < least) {
      least = edits;
      nearest = setting->name;
    }
  }
  if (nearest)
    notice("%.*s is not a setting; did you mean %s?", (int)length, entry, nearest);
  else
    notice("%.*s is not a setting; ferry-info lists them", (int)length, entry);
}

static bool is_unknown(const char *entry, const char *prefix) {
  return strncasecmp(entry, prefix, strlen(prefix)) == 0 && !is_known(entry);
}

// --- Reading and printing ---

// A check that ran no device code would pass.
static void settle_check(void) {
  if (!values.check)
    return;
  if ((values.device != DEVICE_AUTO && values.device != DEVICE_SIM) ||
      values.offload == OFFLOAD_DISABLED)
    fatal("FERRY_CHECK needs the simulator, which %s rules out",
          values.offload == OFFLOAD_DISABLED ? "OMP_TARGET_OFFLOAD" : "FERRY_DEVICE");
  values.device = DEVICE_SIM;
}

static void read_environment(void) {
  for (char **entry = environ; entry && *entry; entry++)
    if (is_unknown(*entry, "FERRY_"))
      point_out(*entry);
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
    if (setting->value)
      *setting->value = setting->fallback;
    if (setting->alias)
      read_variable(setting, setting->alias, setting->value);
    read_variable(setting, setting->name, setting->value);
  }
  settle_check();
  if (values.proxy_slots > MOST_PROXY_SLOTS)
    fatal("FERRY_PROXY_SLOTS is more than %d", MOST_PROXY_SLOTS);
}

const struct settings *settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  return &values;
}

static struct settings with_forms(struct settings result, const char **suffixes, size_t count) {
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
    for (size_t i = 0; setting->is_per_device && i < count; i++) {
      uint64_t *value = (uint64_t *)((char *)&result + ((char *)setting->value - (char *)&values));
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
  uint64_t value = setting->value ? *setting->value : UNSET;
  const char *choice = setting->choices;
  if (value == UNSET) {
    const char *text = setting->kind == PATH      ? *setting->path
                       : setting->kind == FOREIGN ? getenv(setting->name)
                                                  : NULL;
    fprintf(stream, "%-10s", text && *text ? text : "-");
  } else if (setting->kind == CHOICE) {
    while (value--)
      choice = strchr(choice, '|') + 1;
    fprintf(stream, "%-10.*s", (int)strcspn(choice, "|"), choice);
  } else if (setting->kind == SIZE) {
    fprintf(stream, "%-10s", size_text(value).text);
  } else {
    fprintf(stream, setting->kind == BITS ? "%-#10" PRIx64 : "%-10" PRIu64, value);
  }
}

void settings_print(FILE *stream) {
  settings();
  for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
    fprintf(stream, "  %-27s", setting->name);
    print_value(stream, setting);
    fprintf(stream, " %s", setting->help);
    if (setting->alias || setting->is_per_device)
      fprintf(stream, " (also %s)", setting->alias ?: "_ALL, _DEV, _DEV_<n>");
    fputc('\n', stream);
  }
  for (char **entry = environ; *entry; entry++)
    if (is_unknown(*entry, "LIBOMPTARGET_"))
      fprintf(stream, "  %.*s is set, but has no effect on Ferry\n", (int)strcspn(*entry, "="),
              *entry);
}
