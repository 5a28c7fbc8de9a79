// A test double of libcuda.so.1, not a driver: it describes GPUs and can run nothing. Link it with
// cuda_double_stubs.c.
//
//   DOUBLE_GPUS     how many GPUs it shows; default 1
//   DOUBLE_SM       their compute capability; default 90
//   DOUBLE_INIT     what cuInit returns; default 0
//   DOUBLE_CURRENT  the GPU whose context the program has made current; default none
//   DOUBLE_TRACE    if 1, it prints each request for a context
#include "backend/cuda/driver.h"

#include <stdlib.h>
#include <string.h>

#define DECLARE(name, suffix, ...) int name(__VA_ARGS__) __asm__(#name suffix);
CUDA_DRIVER_FUNCTIONS(DECLARE)

static int option(const char *name, int fallback) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : fallback;
}

int cuGetErrorString(int error, const char **text) {
  *text = "the double was told to fail";
  return CUDA_SUCCESS;
}

int cuInit(unsigned flags) { return option("DOUBLE_INIT", CUDA_SUCCESS); }

int cuDeviceGetCount(int *count) {
  *count = option("DOUBLE_GPUS", 1);
  return CUDA_SUCCESS;
}

int cuDeviceGet(int *device, int index) {
  *device = index;
  return CUDA_SUCCESS;
}

int cuDeviceGetName(char *name, int size, int device) {
  snprintf(name, size, "Test Double");
  return CUDA_SUCCESS;
}

int cuDeviceGetUuid(uint8_t *uuid, int device) {
  memset(uuid, device, 16);
  return CUDA_SUCCESS;
}

int cuDeviceGetAttribute(uint32_t *value, int attribute, int device) {
  int sm = option("DOUBLE_SM", 90);
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? sm / 10
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? sm % 10
           : attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS   ? 0
                                                                       : 1024;
  return CUDA_SUCCESS;
}

int cuDeviceTotalMem(uint64_t *bytes, int device) {
  *bytes = 1 << 30;
  return CUDA_SUCCESS;
}

int cuCtxGetDevice(int *device) {
  enum { INVALID_CONTEXT = 201 };
  *device = option("DOUBLE_CURRENT", -1);
  return *device < 0 ? INVALID_CONTEXT : CUDA_SUCCESS;
}

int cuDevicePrimaryCtxRetain(backend_context **context, int device) {
  if (option("DOUBLE_TRACE", 0))
    fprintf(stderr, "context on GPU %d\n", device);
  return CUDA_ERROR_OUT_OF_MEMORY;
}
