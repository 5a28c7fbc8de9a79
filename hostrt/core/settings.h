// The environment variables that Ferry reads.
#ifndef FERRY_SETTINGS_H
#define FERRY_SETTINGS_H

#include <stdint.h>
#include <stdio.h>

enum device_choice { DEVICE_AUTO, DEVICE_CUDA, DEVICE_HSA, DEVICE_SIM, DEVICE_HOST };
enum offload_policy { OFFLOAD_DEFAULT, OFFLOAD_MANDATORY, OFFLOAD_DISABLED };
enum check_level { CHECK_OFF, CHECK_ON, CHECK_STRICT };

// Stands for a default that depends on the device or the program.
#define UNSET UINT64_MAX

static inline uint64_t setting_or(uint64_t setting, uint64_t fallback) {
  return setting == UNSET ? fallback : setting;
}

struct settings {
  uint64_t device;  // an enum device_choice
  uint64_t offload; // an enum offload_policy
  uint64_t check;   // an enum check_level
  uint64_t num_teams;
  uint64_t teams_thread_limit;
  uint64_t heap_bytes;
  uint64_t stack_bytes;
  uint64_t shared_bytes;
  uint64_t pool_limit_bytes;
  uint64_t pool_threshold_bytes;
  uint64_t exact_memory;
  uint64_t cuda_graphs;
  uint64_t info;
  const char *profile; // NULL if there is to be none
  uint64_t profile_limit_bytes;
  uint64_t copy_threads;
  uint64_t proxy_slots;
  uint64_t sim_devices;
  uint64_t sim_memory_bytes;
  uint64_t sim_deadlock_seconds;
  uint64_t sim_seed;
};

// Reads the environment the first time. A value that makes no sense is fatal, and a FERRY_
// name that is no setting is pointed out.
const struct settings *settings(void);

// The same after the variables' _ALL, _DEV and _DEV_<number> forms, each of which outranks the
// last.
struct settings settings_for_device(int number);
// The same after the _ALL forms alone.
struct settings settings_for_all(void);

void settings_print(FILE *stream);

#endif
