// The part of the CUDA driver API that Ferry uses, so that it builds without the toolkit.
#ifndef FERRY_CUDA_DRIVER_H
#define FERRY_CUDA_DRIVER_H

#include "backend/backend.h"

enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_DEINITIALIZED = 4,
  CUDA_ERROR_NOT_FOUND = 500,
  CUDA_ERROR_NOT_READY = 600,

  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS = 88,

  CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
  CU_FUNC_ATTRIBUTE_NUM_REGS = 4,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_JIT_INPUT_PTX = 1,
  CU_LIMIT_STACK_SIZE = 0,
  CU_MEMHOSTALLOC_PORTABLE = 1,
  CU_MEMHOSTALLOC_DEVICEMAP = 2,
  CU_MEM_ATTACH_GLOBAL = 1,
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3,
  CU_POINTER_ATTRIBUTE_HOST_POINTER = 4,
  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
  CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
  CU_STREAM_NON_BLOCKING = 1,
};

// CUDA_MEMCPY2D.
struct cuda_copy_2d {
  struct cuda_copy_side {
    size_t x, y;
    int memory_type;
    const void *host, *device, *array;
    size_t pitch;
  } from, to;
  size_t width, height;
};

// CUDA_KERNEL_NODE_PARAMS_v1.
struct cuda_kernel_node {
  backend_kernel *kernel;
  unsigned teams[3], threads[3], shared_bytes;
  void **arguments, **extra;
};

// X(name, the exported symbol's suffix, parameters...). All return a CUresult. A CUdevice is an
// int, a CUdeviceptr is passed as a pointer is, and the back end's handles are the driver's own.
#define CUDA_DRIVER_FUNCTIONS(X)                                                                   \
  X(cuGetErrorString, "", int, const char **)                                                      \
  X(cuInit, "", unsigned)                                                                          \
  X(cuDeviceGetCount, "", int *)                                                                   \
  X(cuDeviceGet, "", int *, int)                                                                   \
  X(cuDeviceGetName, "", char *, int, int)                                                         \
  X(cuDeviceGetUuid, "_v2", uint8_t *, int)                                                        \
  X(cuDeviceGetAttribute, "", uint32_t *, int, int)                                                \
  X(cuDeviceTotalMem, "_v2", uint64_t *, int)                                                      \
  X(cuDevicePrimaryCtxRetain, "", backend_context **, int)                                         \
  X(cuCtxGetCurrent, "", backend_context **)                                                       \
  X(cuCtxSetCurrent, "", backend_context *)                                                        \
  X(cuCtxGetDevice, "", int *)                                                                     \
  X(cuCtxGetLimit, "", size_t *, int)                                                              \
  X(cuCtxSetLimit, "", int, size_t)                                                                \
  X(cuMemAlloc, "_v2", void **, size_t)                                                            \
  X(cuMemAllocManaged, "", void **, size_t, unsigned)                                              \
  X(cuMemFree, "_v2", void *)                                                                      \
  X(cuMemHostAlloc, "", void **, size_t, unsigned)                                                 \
  X(cuMemFreeHost, "", void *)                                                                     \
  X(cuPointerGetAttribute, "", void *, int, const void *)                                          \
  X(cuLinkCreate, "_v2", unsigned, int *, void **, void **)                                        \
  X(cuLinkAddData, "_v2", void *, int, void *, size_t, const char *, unsigned, int *, void **)     \
  X(cuLinkComplete, "", void *, void **, size_t *)                                                 \
  X(cuLinkDestroy, "", void *)                                                                     \
  X(cuModuleLoadData, "", backend_module **, const void *)                                         \
  X(cuModuleUnload, "", backend_module *)                                                          \
  X(cuModuleGetGlobal, "_v2", void **, size_t *, backend_module *, const char *)                   \
  X(cuModuleGetFunction, "", backend_kernel **, backend_module *, const char *)                    \
  X(cuFuncGetAttribute, "", uint32_t *, int, backend_kernel *)                                     \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", uint32_t *, backend_kernel *, uint32_t,       \
    size_t)                                                                                        \
  X(cuStreamCreate, "", backend_stream **, unsigned)                                               \
  X(cuStreamDestroy, "_v2", backend_stream *)                                                      \
  X(cuStreamSynchronize, "", backend_stream *)                                                     \
  X(cuStreamQuery, "", backend_stream *)                                                           \
  X(cuStreamWriteValue32, "_v2", backend_stream *, void *, uint32_t, unsigned)                     \
  X(cuMemcpyHtoDAsync, "_v2", void *, const void *, size_t, backend_stream *)                      \
  X(cuMemcpyDtoHAsync, "_v2", void *, const void *, size_t, backend_stream *)                      \
  X(cuMemcpyAsync, "", void *, const void *, size_t, backend_stream *)                             \
  X(cuMemcpy2DAsync, "_v2", const struct cuda_copy_2d *, backend_stream *)                         \
  X(cuMemsetD8Async, "", void *, unsigned char, size_t, backend_stream *)                          \
  X(cuGraphCreate, "", void **, unsigned)                                                          \
  X(cuGraphDestroy, "", void *)                                                                    \
  X(cuGraphAddKernelNode, "", void **, void *, void *const *, size_t,                              \
    const struct cuda_kernel_node *)                                                               \
  X(cuGraphInstantiateWithFlags, "", void **, void *, unsigned long long)                          \
  X(cuGraphExecDestroy, "", void *)                                                                \
  X(cuGraphExecKernelNodeSetParams, "", void *, void *, const struct cuda_kernel_node *)           \
  X(cuGraphLaunch, "", void *, backend_stream *)                                                   \
  X(cuLaunchKernel, "", backend_kernel *, unsigned, unsigned, unsigned, unsigned, unsigned,        \
    unsigned, unsigned, backend_stream *, void **, void **)

#endif
