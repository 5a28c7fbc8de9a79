// One binary's image, loaded on one device.
#ifndef FERRY_MODULE_H
#define FERRY_MODULE_H

#include "abi.h"
#include "device.h"

struct kernel {
  const void *region;
  const char *name;
  struct module *module;

  _Atomic bool is_resolved; // the next two are known
  struct kernel_info info;
  struct ferry_kernel_environment environment;

  // The last answer about occupancy: threads in the high half, teams per processor in the low.
  _Atomic uint64_t occupancy;
  // Other threads have had to wait for its packed maps, so it is better off without.
  _Atomic bool shares_small_maps;
};

struct module {
  struct device *device;
  const char *file;
  struct image image;
  struct bytes compiled; // if that was made at run time
  backend_module *handle;
  bool has_runtime;
  pthread_mutex_t resolving;
  VECTOR(struct kernel) kernels;      // in the order of their regions
  VECTOR(struct mapping *) variables; // `declare target`
};

struct module *module_load(struct device *device, const char *file,
                           const struct binary_descriptor *descriptor, const struct image *image);
void module_unload(struct module *module);

// NULL if the region is not one of this module's.
struct kernel *module_find_kernel(struct module *module, const void *region);

// Looks the kernel up in the image, the first time. Programs launch few of their kernels, and the
// driver loads only those.
void kernel_resolve(struct kernel *kernel, struct queue *queue);

#endif
