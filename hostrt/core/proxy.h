// The host's end of the queue through which kernels ask for what only the host can do.
#ifndef FERRY_PROXY_H
#define FERRY_PROXY_H

#include "queue.h"

// More let a burst of requests through without waiting, and cost a longer look after each kernel.
enum { PROXY_SLOTS = 1024 };

// `slots` is a power of two.
struct proxy *proxy_create(struct queue *queue, uint32_t slots, uint32_t first_ticket);
struct ferry_proxy proxy_layout(const struct proxy *proxy);

// A thread serves requests between these two. On the second's return, the kernel's are all served.
void proxy_kernel_starts(struct proxy *proxy);
void proxy_kernel_ended(struct proxy *proxy);

// Serves what has arrived, and nothing after that: for when a kernel has failed.
void proxy_close(struct proxy *proxy);

#endif
