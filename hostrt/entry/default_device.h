// The default device of a program that has chosen none is its rank's.
#ifndef FERRY_DEFAULT_DEVICE_H
#define FERRY_DEFAULT_DEVICE_H

// libomp passes allocators its own record of the default device.
int device_from_libomp(int number);

#endif
