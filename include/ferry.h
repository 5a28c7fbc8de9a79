// Ferry's additions to the OpenMP API, and what its libraries have in common.
#ifndef FERRY_H
#define FERRY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A routine that finds fault with its arguments writes nothing.
enum ferry_status {
  FERRY_SUCCESS,
  FERRY_BAD_ARGUMENT,
  FERRY_BAD_TYPE,
  FERRY_BAD_DEVICE,
  FERRY_NULL_POINTER,
  FERRY_NOT_DEVICE_MEMORY,
  FERRY_OUT_OF_MEMORY,
  FERRY_MPI_FAILED,
  FERRY_MPI_NOT_READY,
  FERRY_UNSUPPORTED
};

// The types of arrays' elements.
enum ferry_type {
  FERRY_BOOL,
  FERRY_INT8,
  FERRY_INT16,
  FERRY_INT32,
  FERRY_INT64,
  FERRY_UINT8,
  FERRY_UINT16,
  FERRY_UINT32,
  FERRY_UINT64,
  FERRY_HALF,
  FERRY_BFLOAT16,
  FERRY_FLOAT,
  FERRY_DOUBLE,
  FERRY_E4M3FN,
  FERRY_E4M3FNUZ,
  FERRY_E5M2,
  FERRY_E5M2FNUZ
};

// The minimum and maximum are NaN if an operand is, and take -0 to be less than +0.
enum ferry_reduction { FERRY_REDUCE_SUM, FERRY_REDUCE_MIN, FERRY_REDUCE_MAX };

// 0 if there is no such type.
static inline size_t ferry_type_size(enum ferry_type type) {
  switch (type) {
  case FERRY_BOOL:
  case FERRY_INT8:
  case FERRY_UINT8:
  case FERRY_E4M3FN:
  case FERRY_E4M3FNUZ:
  case FERRY_E5M2:
  case FERRY_E5M2FNUZ:
    return 1;
  case FERRY_INT16:
  case FERRY_UINT16:
  case FERRY_HALF:
  case FERRY_BFLOAT16:
    return 2;
  case FERRY_INT32:
  case FERRY_UINT32:
  case FERRY_FLOAT:
    return 4;
  case FERRY_INT64:
  case FERRY_UINT64:
  case FERRY_DOUBLE:
    return 8;
  }
  return 0;
}

// The rest is for host code only.

const char *ferry_status_text(enum ferry_status status);

// The name of an OpenMP device: "NVIDIA H100 80GB HBM3", "simulator", or "host" for the initial
// device. NULL if there is no such device.
const char *ferry_device_name(int device);

// What --offload-arch calls it, such as "sm_90" or "gfx942:xnack-". Likewise.
const char *ferry_device_target(int device);

// Its multiprocessors or compute units; 0 if it is the host, or there is no such device.
int ferry_device_processors(int device);

// Whether kernels on the device can use `count` elements of `size` bytes from this address on: in
// its own memory, or in pinned or managed memory, whoever allocated it. Any memory will do for the
// host, and for a device that shares the host's. An empty array may be anywhere.
enum ferry_status ferry_check_device_array(const void *array, size_t count, size_t size,
                                           int device);

#ifdef __cplusplus
}
#endif

#endif
