// The default device of a program that has chosen none is its rank's.
#ifndef FERRY_DEFAULT_DEVICE_H
#define FERRY_DEFAULT_DEVICE_H

// libomp passes allocators its own record of the default device.
int device_from_libomp(int number);

// For a construct that libomp will run on another thread, whose current context says nothing.
void settle_default_device(void);

#endif
