// Ferry's additions to the OpenMP API.
#ifndef FERRY_H
#define FERRY_H

#ifdef __cplusplus
extern "C" {
#endif

// The name of an OpenMP device: "NVIDIA H100 80GB HBM3", "simulator", or "host" for the initial
// device. NULL if there is no such device. For host code only.
const char *ferry_device_name(int device);

#ifdef __cplusplus
}
#endif

#endif
