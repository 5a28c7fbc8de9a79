// deviceRTL/proxy.c has the protocol.
#include "proxy.h"
#include "device.h"
#include "format.h"
#include "report.h"

#include <errno.h>
#include <sched.h>
#include <search.h>
#include <string.h>

// How long the thread sleeps when it finds nothing. A kernel waits only once the ring is full.
enum { IDLE_SLEEP_NS = 100 * 1000 };

struct message {
  uint32_t id;
  VECTOR(char) bytes;
};

struct proxy {
  struct ferry_proxy layout;
  uint32_t *taken;
  pthread_mutex_t serving; // guards `taken` and `unfinished`
  void *unfinished;        // a search tree of messages

  pthread_mutex_t lock;
  pthread_cond_t needed;
  uint32_t kernels;
};

static int compare_ids(const void *first, const void *second) {
  const struct message *a = first, *b = second;
  return (a->id > b->id) - (a->id < b->id);
}

static void serve(struct proxy *proxy, const uint64_t *payloads) {
  union ferry_request_header header = {payloads[0]};
  struct message **found =
      tfind(&(struct message){.id = header.message}, &proxy->unfinished, compare_ids);
  struct message *message = found ? *found : NEW(struct message);
  if (!found) {
    message->id = header.message;
    allocated(tsearch(message, &proxy->unfinished, compare_ids));
  }
  for (unsigned i = 0; i < MIN(header.bytes, FERRY_REQUEST_BYTES); i++)
    PUSH(message->bytes, (char)(payloads[1 + i / FERRY_WORD_BYTES] >> i % FERRY_WORD_BYTES * 8));
  if (!header.is_last)
    return;
  print_pieces(header.service == FERRY_PRINT_ERROR ? stderr : stdout, message->bytes.at,
               message->bytes.count);
  tdelete(message, &proxy->unfinished, compare_ids);
  free(message->bytes.at);
  free(message);
}

static bool read_request(const struct proxy *proxy, uint32_t ticket, uint64_t *payloads) {
  uint32_t slots = proxy->layout.slots;
  const struct ferry_request *request = &proxy->layout.ring[ticket % slots];
  for (int i = 0; i < FERRY_REQUEST_WORDS; i++) {
    uint64_t word = __atomic_load_n(&request->words[i], __ATOMIC_ACQUIRE);
    if ((word & 1) != ferry_valid_bit(ticket, slots))
      return false;
    payloads[i] = word >> 1;
  }
  return true;
}

// At most one lap, so that a kernel that never stops asking cannot keep the caller here.
static bool serve_arrivals(struct proxy *proxy) {
  uint64_t payloads[FERRY_REQUEST_WORDS];
  uint32_t served = 0;
  for (; served < proxy->layout.slots && read_request(proxy, *proxy->taken, payloads); served++) {
    __atomic_store_n(proxy->taken, *proxy->taken + 1, __ATOMIC_RELEASE);
    serve(proxy, payloads);
  }
  return served;
}

// A kernel that has failed may have left tickets unused, so those are passed over.
void proxy_close(struct proxy *proxy) {
  uint64_t payloads[FERRY_REQUEST_WORDS];
  pthread_mutex_lock(&proxy->serving);
  for (uint32_t i = 0; i < proxy->layout.slots; i++)
    if (read_request(proxy, *proxy->taken + i, payloads))
      serve(proxy, payloads);
}

static void *serve_while_needed(void *argument) {
  struct proxy *proxy = argument;
  pthread_setname_np(pthread_self(), "ferry-proxy");
  for (;;) {
    pthread_mutex_lock(&proxy->lock);
    while (!proxy->kernels)
      pthread_cond_wait(&proxy->needed, &proxy->lock);
    pthread_mutex_unlock(&proxy->lock);

    pthread_mutex_lock(&proxy->serving);
    bool was_busy = serve_arrivals(proxy);
    pthread_mutex_unlock(&proxy->serving);
    if (!was_busy)
      nanosleep(&(struct timespec){0, IDLE_SLEEP_NS}, NULL);
  }
}

void proxy_kernel_starts(struct proxy *proxy) {
  pthread_mutex_lock(&proxy->lock);
  proxy->kernels++;
  pthread_cond_signal(&proxy->needed);
  pthread_mutex_unlock(&proxy->lock);
}

// The kernel's requests are all in the ring, but may be behind those that another kernel has
// tickets for and is still writing.
void proxy_kernel_ended(struct proxy *proxy) {
  uint64_t payloads[FERRY_REQUEST_WORDS];
  pthread_mutex_lock(&proxy->serving);
  uint32_t first = *proxy->taken, waiting = proxy->layout.slots;
  while (waiting && !read_request(proxy, first + waiting - 1, payloads))
    waiting--;
  while (*proxy->taken - first < waiting)
    if (!serve_arrivals(proxy))
      sched_yield();
  pthread_mutex_unlock(&proxy->serving);

  pthread_mutex_lock(&proxy->lock);
  proxy->kernels--;
  pthread_mutex_unlock(&proxy->lock);
}

struct ferry_proxy proxy_layout(const struct proxy *proxy) { return proxy->layout; }

struct proxy *proxy_create(struct queue *queue, uint32_t slots, uint32_t first_ticket) {
  struct device *device = queue->device;
  struct ferry_request *ring;
  require(device->backend->allocate(device->context, MEMORY_PINNED, (slots + 1) * sizeof *ring,
                                    (void **)&ring),
          "allocate pinned host memory");
  for (uint32_t ticket = first_ticket; ticket != first_ticket + slots; ticket++)
    memset(&ring[ticket % slots], !ferry_valid_bit(ticket, slots), sizeof *ring);
  uint32_t *taken = (uint32_t *)&ring[slots];
  *taken = first_ticket;
  struct ferry_tickets *tickets = device_allocate(device, sizeof *tickets, "the queue to the host");
  queue_upload(queue, tickets, &(struct ferry_tickets){first_ticket, first_ticket},
               sizeof *tickets);
  queue_finish(queue);

  struct proxy *proxy = NEW(struct proxy);
  *proxy = (struct proxy){{ring, taken, tickets, slots},
                          taken,
                          PTHREAD_MUTEX_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .needed = PTHREAD_COND_INITIALIZER};
  pthread_t thread;
  if ((errno = pthread_create(&thread, NULL, serve_while_needed, proxy)))
    fatal("cannot start the thread that serves the device: %m");
  return proxy;
}
