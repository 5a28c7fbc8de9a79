// One binary's image, loaded on one device.
#ifndef FERRY_MODULE_H
#define FERRY_MODULE_H

#include "abi.h"
#include "device.h"

struct kernel {
  const void *region;
  const char *name;
  struct module *module;

  _Atomic bool is_resolved; // the rest of this group is known
  struct kernel_info info;
  struct replays *replays;
  struct ferry_kernel_environment environment;
  struct ferry_kernel_facts facts;
  struct kernel *variant; // for long loops; NULL if it has none
  uint32_t unrolled_rows; // if it is a variant

  // The last answer about occupancy: threads in the high half, teams per processor in the low.
  _Atomic uint64_t occupancy;
  // Other threads have had to wait for its packed maps, so it is better off without.
  _Atomic bool shares_small_maps;
};

struct module {
  struct device *device;
  char *file;
  struct image image;
  void *own_bytes; // of the image; NULL if they are the binary's
  backend_module *handle;
  bool has_runtime;
  bool has_started;
  pthread_mutex_t resolving;
  VECTOR(struct kernel) kernels;      // in the order of their regions
  VECTOR(struct mapping *) variables; // `declare target`
  VECTOR(struct ferry_indirect) indirects;
  void *device_indirects;
};

// If the binary `may_vanish`, this copies the image, so that module_load does not need it.
struct module *module_create(struct device *device, const char *file, const struct image *image,
                             bool may_vanish);
// Hands the image to the device. This may compile it, and call the dynamic loader.
void module_load(struct module *module);
// Lists the kernels, maps the variables and runs their constructors.
void module_start(struct module *module, const struct binary_descriptor *descriptor);
void module_unload(struct module *module);

// NULL if the region is not one of this module's.
struct kernel *module_find_kernel(struct module *module, const void *region);

// Looks the kernel up in the image, the first time. Programs launch few of their kernels, and the
// driver loads only those.
void kernel_resolve(struct kernel *kernel, struct queue *queue);

#endif
