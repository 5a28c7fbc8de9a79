// The host's end of the queue through which kernels ask for what only the host can do.
#ifndef FERRY_CORE_PROXY_H
#define FERRY_CORE_PROXY_H

#include "queue.h"

#include <ferry/proxy.h>

// Gives the queue's device its proxy, unless it has one. The device's `loading` lock is held.
void proxy_set_up(struct queue *queue);
struct ferry_proxy proxy_layout(const struct proxy *proxy);

// A thread serves requests between these two. On the second's return, the kernel's are all served.
void proxy_kernel_starts(struct proxy *proxy);
void proxy_kernel_ended(struct proxy *proxy);

// Returns the service's number, which is never 0 and never used again.
int proxy_open_service(struct device *device, struct ferry_server server);
// False if it is not open.
bool proxy_close_service(struct device *device, int number);

// Prints what has arrived, and serves nothing after that: for when a kernel has failed.
void proxy_close(struct proxy *proxy);

#endif
