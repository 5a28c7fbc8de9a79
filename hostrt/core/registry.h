// The executables and shared libraries that have device code, and their kernels.
#ifndef FERRY_REGISTRY_H
#define FERRY_REGISTRY_H

#include "abi.h"
#include "module.h"

void registry_add(const struct binary_descriptor *descriptor);
void registry_remove(const struct binary_descriptor *descriptor);

// Starts at 1, and grows whenever a binary is added.
uint64_t registry_generation(void);

// Whether some binary has no code but the simulator's.
bool registry_is_for_simulator(void);

// Whether any binary has an image of this kind.
bool registry_has(enum image_kind kind);

// Fails, saying what the program was built for, unless every binary has an image for the device.
struct status registry_runs_on(const struct backend *backend, const struct device_info *info);

// Loads the binaries that the device does not have yet. Returns the generation that it then has.
uint64_t registry_load(struct device *device);

// The kernel of the region that Clang identifies by this host address, or NULL.
struct kernel *registry_find_kernel(struct device *device, const void *region);

#endif
