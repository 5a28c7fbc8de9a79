// LLVM's back ends add a kernel that calls an image's constructors, and one for its destructors.
// nvlink does not gather the array that such a kernel walks: each of its elements is a variable
// whose name ends in its priority, and the array's bounds are left for the loader to set.
#include "startup.h"

#include <string.h>

struct phase {
  const char *kernels[2]; // nvptx's, and amdgcn's
  const char *element_prefix, *start, *end;
};

static const struct phase constructors = {{"nvptx$device$init", "amdgcn.device.init"},
                                          "__init_array_object_",
                                          "__init_array_start",
                                          "__init_array_end"};
static const struct phase destructors = {{"nvptx$device$fini", "amdgcn.device.fini"},
                                         "__fini_array_object_",
                                         "__fini_array_start",
                                         "__fini_array_end"};

struct element {
  unsigned long priority;
  size_t position;
  void *function;
};

struct gathering {
  struct module *module;
  struct queue *queue;
  VECTOR(struct element) elements;
};

static void *variable(const struct module *module, const char *name) {
  const struct device *device = module->device;
  void *address = NULL;
  size_t size;
  device->backend->find_variable(device->context, module->handle, name, &address, &size);
  return address;
}

// The simulator has none of these variables, as it does not go through the GPU's back end.
static void gather(const char *name, void *state) {
  struct gathering *gathering = state;
  struct element element = {strtoul(strrchr(name, '_') + 1, NULL, 10),
                            .position = gathering->elements.count};
  void *address = variable(gathering->module, name);
  if (!address)
    return;
  queue_download(gathering->queue, (void *)&element.function, address, sizeof element.function);
  queue_finish(gathering->queue);
  PUSH(gathering->elements, element);
}

static int compare_elements(const void *first, const void *second) {
  const struct element *a = first, *b = second;
  return a->priority != b->priority ? (a->priority > b->priority ? 1 : -1)
                                    : (a->position > b->position) - (a->position < b->position);
}

// Returns the array, or NULL if the kernel needs none.
static void **build_array(struct module *module, struct queue *queue, const struct phase *phase) {
  struct gathering gathering = {module, .queue = queue};
  image_visit_symbols(&module->image, phase->element_prefix, gather, &gathering);
  size_t count = gathering.elements.count;
  if (!count)
    return NULL;
  qsort(gathering.elements.at, count, sizeof(struct element), compare_elements);
  void **array = device_allocate(module->device, count * sizeof *array, "global constructors");
  for (size_t i = 0; i < count; i++)
    queue_set_device_pointer(queue, (void *)&array[i], gathering.elements.at[i].function);
  queue_set_device_pointer(queue, variable(module, phase->start), (void *)array);
  queue_set_device_pointer(queue, variable(module, phase->end), (void *)(array + count));
  free(gathering.elements.at);
  return array;
}

static void run_phase(struct module *module, const struct phase *phase) {
  struct device *device = module->device;
  struct kernel_info kernel;
  for (size_t i = 0; i < COUNT_OF(phase->kernels); i++) {
    if (device->backend->find_kernel(device->context, module->handle, phase->kernels[i], &kernel)
            .code != STATUS_OK)
      continue;
    struct queue *queue = queue_acquire(device);
    void **array = build_array(module, queue, phase);
    void *unused;
    queue_launch(queue, kernel.handle, NULL, linear_grid(1, 1), (union ferry_launch){0}, &unused, 0,
                 0);
    queue_release(queue);
    if (array)
      pool_free(&device->pool, (void *)array);
  }
}

void run_constructors(struct module *module) { run_phase(module, &constructors); }
void run_destructors(struct module *module) { run_phase(module, &destructors); }
