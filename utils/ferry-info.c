// Lists the devices that Ferry can use and their limits, why any back end has none, and the
// settings.
#include "core/device.h"

#include <string.h>

static void print_device(int index, const struct device_info *info) {
  printf("  device %d: %s\n", index, info->name);
  printf("    build with:        --offload-arch=%s\n", info->target);
  printf("    memory:            %s\n", size_text(info->memory_bytes).text);
  printf("    processors:        %u\n", info->processors);
  printf("    threads per team:  %u\n", info->max_threads);
  printf("    teams per league:  %u\n", info->max_teams);
  printf("    memory per team:   %s\n", size_text(info->shared_bytes).text);
  printf("    maps:              %s\n", info->maps_in_place ? "in place" : "copied");
}

static struct status print_devices(const struct backend *backend) {
  int count;
  TRY(backend->discover(settings(), &count));
  for (int index = 0; index < count; index++) {
    struct device_info info = {0};
    struct status status = backend->describe(index, &info);
    if (status.code == STATUS_OK)
      print_device(index, &info);
    else
      printf("  device %d is not usable: %s\n", index, status.text);
  }
  return OK;
}

static struct status print_simulators(void) {
  const struct backend *simulator;
  TRY(load_simulator(&simulator));
  return print_devices(simulator);
}

static void print_problem(struct status status) {
  if (status.code != STATUS_OK)
    printf("  not usable: %s\n", status.text);
}

int main(int argc, char **argv) {
  if (argc > 1) {
    bool is_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    fputs("usage: ferry-info\nLists Ferry's devices, their limits, and its settings.\n",
          is_help ? stdout : stderr);
    return is_help ? EXIT_SUCCESS : 2;
  }
  settings();
  puts("Ferry " FERRY_VERSION);
  puts("\ncuda:");
  print_problem(print_devices(&cuda_backend));
  puts("\nhsa:");
  print_problem(print_devices(&hsa_backend));
  puts("\nsim:");
  print_problem(print_simulators());
  puts("\nsettings:");
  settings_print(stdout);
  return EXIT_SUCCESS;
}
