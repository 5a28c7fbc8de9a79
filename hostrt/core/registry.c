#include "registry.h"
#include "report.h"
#include "startup.h"
#include "support/segments.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

struct binary {
  const struct binary_descriptor *descriptor;
  const char *file;
  uint64_t generation; // that its arrival began; unlike its address, this is never reused
  bool requires_shared_memory;
  VECTOR(struct image) images;
  VECTOR(struct module *) modules; // one for each device that has loaded it
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static VECTOR(struct binary) binaries;
static _Atomic uint64_t generation = 1;

uint64_t registry_generation(void) {
  return atomic_load_explicit(&generation, memory_order_acquire);
}

// The dynamic loader has no name for the main program.
static const char *file_of(const void *address) {
  Dl_info info;
  return dladdr(address, &info) && *info.dli_fname ? info.dli_fname : program_invocation_name;
}

static void read_entries(struct binary *binary) {
  const struct binary_descriptor *descriptor = binary->descriptor;
  size_t bytes = (const char *)descriptor->entries_end - (const char *)descriptor->entries_begin;
  if (bytes % sizeof(struct offload_entry))
    fatal("%s " ANOTHER_CLANG, binary->file);
  for (const struct offload_entry *entry = descriptor->entries_begin;
       entry < descriptor->entries_end; entry++) {
    if (entry->reserved || entry->version != ENTRY_VERSION)
      fatal("%s " ANOTHER_CLANG, binary->file);
    if (entry->flags & ENTRY_REQUIRES && entry->data & REQUIRES_UNIFIED_SHARED_MEMORY)
      binary->requires_shared_memory = true;
  }
}

void registry_add(const struct binary_descriptor *descriptor) {
  struct binary binary = {descriptor, .file = file_of(descriptor)};
  read_entries(&binary);
  for (int i = 0; i < descriptor->image_count; i++) {
    const struct device_image *bounds = &descriptor->images[i];
    struct image image;
    struct status status =
        image_parse((struct bytes){bounds->begin, bounds->end - bounds->begin}, &image);
    if (status.code != STATUS_OK)
      fatal("%s has a damaged device image: %s", binary.file, status.text);
    PUSH(binary.images, image);
  }
  pthread_rwlock_wrlock(&lock);
  binary.generation = ++generation;
  PUSH(binaries, binary);
  pthread_rwlock_unlock(&lock);
}

static void destroy_variables(const struct binary_descriptor *descriptor) {
  pthread_rwlock_rdlock(&lock);
  FOR_EACH (binary, binaries)
    if (binary->descriptor == descriptor)
      FOR_EACH (module, binary->modules)
        run_destructors(*module);
  pthread_rwlock_unlock(&lock);
}

void registry_remove(const struct binary_descriptor *descriptor) {
  if (devices_are_inherited())
    return;
  // The main program's code stays loaded. Its destructor functions are still to run, and so may be
  // `nowait` regions that it did not wait for.
  if (is_main_program(descriptor)) {
    destroy_variables(descriptor);
    return;
  }
  struct binary removed = {0};
  size_t kept = 0;
  pthread_rwlock_wrlock(&lock);
  FOR_EACH (binary, binaries)
    *(binary->descriptor == descriptor ? &removed : &binaries.at[kept++]) = *binary;
  binaries.count = kept;
  pthread_rwlock_unlock(&lock);
  FOR_EACH (module, removed.modules)
    module_unload(*module);
  free(removed.modules.at);
  free(removed.images.at);
}

bool registry_is_for_simulator(void) {
  bool found = false;
  pthread_rwlock_rdlock(&lock);
  FOR_EACH (binary, binaries) {
    size_t bitcodes = 0;
    FOR_EACH (image, binary->images)
      bitcodes += image->kind == IMAGE_BITCODE;
    found |= bitcodes && bitcodes == binary->images.count;
  }
  pthread_rwlock_unlock(&lock);
  return found;
}

bool registry_has(enum image_kind kind) {
  bool found = false;
  pthread_rwlock_rdlock(&lock);
  FOR_EACH (binary, binaries)
    FOR_EACH (image, binary->images)
      found |= image->kind == kind;
  pthread_rwlock_unlock(&lock);
  return found;
}

// Of several images that would run, the one for the newest GPU.
static struct status choose_image(const struct binary *binary, const struct backend *backend,
                                  const struct device_info *info, const struct image **chosen) {
  char targets[256] = "";
  *chosen = NULL;
  if (binary->requires_shared_memory && !info->reaches_pageable_memory)
    return fail(STATUS_FAILED,
                "%s requires unified_shared_memory, but %s cannot reach pageable host memory on "
                "this system (that takes HMM or ATS; on an AMD GPU, HSA_XNACK=1)",
                binary->file, info->name);
  FOR_EACH (image, binary->images) {
    if (backend->accepts(info, image) && (!*chosen || image->sm > (*chosen)->sm))
      *chosen = image;
    size_t length = strlen(targets);
    snprintf(targets + length, sizeof targets - length, "%s%s", length ? ", " : "", image->target);
  }
  if (*chosen)
    return OK;
  return fail(STATUS_FAILED, "%s was built for %s, not for %s; rebuild it with --offload-arch=%s",
              binary->file, targets, info->name, info->target);
}

struct status registry_runs_on(const struct backend *backend, const struct device_info *info) {
  struct status status = OK;
  const struct image *image;
  pthread_rwlock_rdlock(&lock);
  FOR_EACH (binary, binaries)
    if (status.code == STATUS_OK)
      status = choose_image(binary, backend, info, &image);
  pthread_rwlock_unlock(&lock);
  return status;
}

static struct module *module_on(const struct binary *binary, const struct device *device) {
  FOR_EACH (module, binary->modules)
    if ((*module)->device == device)
      return *module;
  return NULL;
}

// A library that arrives once a device is in use cannot fall back to the host: its regions would
// miss the data that is on the device.
//
// The binaries come and go under the dynamic loader's lock, which loading an image may take too. So
// this lets go of the registry's lock meanwhile, and the binary may be gone afterwards.
static void load_binary(const struct binary *wanted, struct device *device) {
  const struct image *image;
  require(choose_image(wanted, device->backend, &device->info, &image), "load device code");
  struct module *module =
      module_create(device, wanted->file, image, !is_main_program(wanted->descriptor));
  uint64_t arrival = wanted->generation;
  pthread_rwlock_unlock(&lock);
  module_load(module);
  pthread_rwlock_wrlock(&lock);
  FOR_EACH (binary, binaries) {
    if (binary->generation != arrival)
      continue;
    if (binary->requires_shared_memory)
      device->shares_host_memory = true;
    module_start(module, binary->descriptor);
    PUSH(binary->modules, module);
    return;
  }
  module_unload(module);
}

// Binaries that arrive meanwhile are left for the next call, so that this one ends.
uint64_t registry_load(struct device *device) {
  pthread_rwlock_wrlock(&lock);
  uint64_t loaded = generation;
  for (size_t i = 0; i < binaries.count && binaries.at[i].generation <= loaded;) {
    const struct binary *binary = &binaries.at[i++];
    if (!module_on(binary, device)) {
      load_binary(binary, device);
      i = 0;
    }
  }
  pthread_rwlock_unlock(&lock);
  return loaded;
}

struct kernel *registry_find_kernel(struct device *device, const void *region) {
  struct kernel *kernel = NULL;
  pthread_rwlock_rdlock(&lock);
  for (size_t i = 0; !kernel && i < binaries.count; i++) {
    struct module *module = module_on(&binaries.at[i], device);
    kernel = module ? module_find_kernel(module, region) : NULL;
  }
  pthread_rwlock_unlock(&lock);
  return kernel;
}
