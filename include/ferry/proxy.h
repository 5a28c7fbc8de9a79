// The queue from device to host, for libraries whose kernels need the host to do something while
// they run. A device has one queue and one host thread behind it, which printf shares.
#ifndef FERRY_PROXY_H
#define FERRY_PROXY_H

#include <ferry.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FERRY_PAYLOAD_WORDS = 6 };

// --- For the host ---

// That thread makes both calls, and serves requests in the order in which they were posted. They
// may use omp_target_memcpy on the device, but nothing that could wait for a running kernel: no
// construct, and no allocating or freeing of device or pinned memory.
struct ferry_server {
  void (*serve)(void *context, const uint64_t payload[FERRY_PAYLOAD_WORDS]);
  // Called over and over while no request waits. Returns whether it had work. May be NULL.
  int (*progress)(void *context);
  void *context;
};

// While a service is open, the thread keeps a core busy whenever a kernel runs on the device.
enum ferry_status ferry_open_service(const struct ferry_server *server, int *service, int device);
// On return the server is called no more.
enum ferry_status ferry_close_service(int service, int device);

// --- For kernels ---

// Waits only while the queue is full. A kernel's requests have been served when its region ends.
void ferry_post(int service, const uint64_t payload[FERRY_PAYLOAD_WORDS]);

// Lets a server see what the calling thread has written, or has seen written, before its next post.
void ferry_release_to_host(void);

// Waits until all that was posted before this call has been served.
void ferry_await_served(void);

// Waits until the host has raised a word of pinned memory to `least` or more, and returns its
// value. The calling thread then sees what the host wrote before that.
uint64_t ferry_await_word(const uint64_t *word, uint64_t least);

#ifdef __cplusplus
}
#endif

#endif
