// deviceRTL/proxy.c has the protocol.
#include "proxy.h"
#include "device.h"
#include "event.h"
#include "format.h"
#include "report.h"
#include "support/threads.h"

#include <sched.h>
#include <search.h>
#include <string.h>

enum {
  // With a service open, the thread spins for so long after its last work, and then yields between
  // looks while a kernel runs.
  SPIN_NS = 20 * 1000,
  // Otherwise it sleeps between looks. A kernel that prints waits only once the ring is full.
  IDLE_SLEEP_NS = 100 * 1000,
  // The device has written these, so they are in no cache.
  PREFETCHED_SLOTS = 8,
};

// Tickets wrap this soon, so that every test of the queue covers it.
#define FIRST_TICKET ((uint32_t)-100)

struct message {
  uint32_t id;
  VECTOR(char) bytes;
};

struct service {
  int number;
  struct ferry_server server;
};

struct proxy {
  struct ferry_proxy layout;
  uint32_t *served;
  _Atomic uint32_t kernels;
  sem_t alarm;

  _Atomic uint32_t interrupters; // the thread does not take `serving` while others want it
  pthread_mutex_t serving;       // guards the rest
  void *unfinished;              // a search tree of messages
  VECTOR(struct service) services;
  struct queue *queue; // for the services' copies
};

// --- Requests ---

static int compare_ids(const void *first, const void *second) {
  const struct message *a = first, *b = second;
  return (a->id > b->id) - (a->id < b->id);
}

static void print(struct proxy *proxy, const uint64_t *payloads) {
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

static struct service *find_service(const struct proxy *proxy, int number) {
  FOR_EACH (service, proxy->services)
    if (service->number == number)
      return service;
  return NULL;
}

static bool is_to_print(const uint64_t *payloads) {
  return (union ferry_request_header){payloads[0]}.service != FERRY_OPENED_SERVICE;
}

static void call_service(struct proxy *proxy, uint64_t *payloads) {
  int number = (int)(union ferry_request_header){payloads[0]}.message;
  const struct service *service = find_service(proxy, number);
  if (!service)
    fatal("a kernel has posted to service %d, which is not open on its device", number);
  for (int i = 0; i < FERRY_PAYLOAD_WORDS; i++)
    payloads[1 + i] |= payloads[1 + FERRY_PAYLOAD_WORDS] >> i << 63;
  service->server.serve(service->server.context, payloads + 1);
}

static const struct ferry_request *slot_of(const struct proxy *proxy, uint32_t ticket) {
  return &proxy->layout.ring[ticket & (proxy->layout.slots - 1)];
}

static bool read_request(const struct proxy *proxy, uint32_t ticket, uint64_t *payloads) {
  for (int i = 0; i < FERRY_REQUEST_WORDS; i++) {
    uint64_t word = __atomic_load_n(&slot_of(proxy, ticket)->words[i], __ATOMIC_ACQUIRE);
    if ((word & 1) != ferry_valid_bit(ticket, proxy->layout.slots))
      return false;
    payloads[i] = word >> 1;
  }
  return true;
}

// --- The thread ---

// At most one lap, so that a kernel that never stops asking cannot keep the services from going on.
static bool serve_arrivals(struct proxy *proxy) {
  uint64_t payloads[FERRY_REQUEST_WORDS];
  uint32_t first = *proxy->served, ticket = first;
  while (ticket - first < proxy->layout.slots && read_request(proxy, ticket, payloads)) {
    __builtin_prefetch(slot_of(proxy, ticket + PREFETCHED_SLOTS));
    if (is_to_print(payloads))
      print(proxy, payloads);
    else
      call_service(proxy, payloads);
    __atomic_store_n(proxy->served, ++ticket, __ATOMIC_RELEASE);
  }
  return ticket != first;
}

static void sleep_until_needed(struct proxy *proxy, bool has_to_look) {
  uint64_t end = now_ns() + IDLE_SLEEP_NS;
  if (has_to_look)
    sem_clockwait(&proxy->alarm, CLOCK_MONOTONIC,
                  &(struct timespec){(time_t)(end / NS_PER_SECOND), (long)(end % NS_PER_SECOND)});
  else
    sem_wait(&proxy->alarm);
  while (sem_trywait(&proxy->alarm) == 0)
    ;
}

static void *serve_while_needed(void *argument) {
  struct proxy *proxy = argument;
  thread_serves_kernels = true;
  for (uint64_t idle_since = 0;;) {
    while (proxy->interrupters)
      sched_yield();
    pthread_mutex_lock(&proxy->serving);
    queue_keep(proxy->queue);
    bool was_busy = serve_arrivals(proxy), has_services = proxy->services.count;
    FOR_EACH (service, proxy->services)
      was_busy |= service->server.progress && service->server.progress(service->server.context);
    pthread_mutex_unlock(&proxy->serving);

    idle_since = was_busy ? 0 : idle_since ?: now_ns();
    if (was_busy || (has_services && now_ns() - idle_since < SPIN_NS))
      continue;
    if (has_services && proxy->kernels)
      sched_yield();
    else
      sleep_until_needed(proxy, has_services || proxy->kernels);
  }
}

void proxy_set_up(struct queue *queue) {
  struct device *device = queue->device;
  if (device->proxy)
    return;
  uint32_t slots = power_of_two_from(MAX(settings()->proxy_slots, 2));
  struct ferry_request *ring;
  require(device->backend->allocate(device->context, MEMORY_PINNED, (slots + 1) * sizeof *ring,
                                    (void **)&ring),
          "allocate pinned host memory");
  for (uint32_t ticket = FIRST_TICKET; ticket != FIRST_TICKET + slots; ticket++)
    memset(&ring[ticket % slots], !ferry_valid_bit(ticket, slots), sizeof *ring);
  uint32_t *served = (uint32_t *)&ring[slots];
  *served = FIRST_TICKET;
  struct ferry_tickets *tickets = device_allocate(device, sizeof *tickets, "the queue to the host");
  struct ferry_tickets first = {FIRST_TICKET, FIRST_TICKET};
  queue_upload(queue, tickets, &first, sizeof first);
  queue_finish(queue);

  struct proxy *proxy = NEW(struct proxy);
  *proxy =
      (struct proxy){{ring, served, tickets, slots}, served, .serving = PTHREAD_MUTEX_INITIALIZER};
  sem_init(&proxy->alarm, 0, 0);
  cpu_set_t cpus = cpus_for_helpers();
  if (!start_helper_thread("ferry-proxy", &cpus, serve_while_needed, proxy))
    fatal("cannot start the thread that serves the device: %m");
  device->proxy = proxy;
}

struct ferry_proxy proxy_layout(const struct proxy *proxy) { return proxy->layout; }

// --- Other threads ---

void proxy_kernel_starts(struct proxy *proxy) {
  if (!proxy->kernels++)
    sem_post(&proxy->alarm);
}

// The kernel's requests are all served or in the ring, but may be behind those that another kernel
// has tickets for and is still writing.
void proxy_kernel_ended(struct proxy *proxy) {
  uint64_t payloads[FERRY_REQUEST_WORDS];
  uint32_t first = __atomic_load_n(proxy->served, __ATOMIC_ACQUIRE), waiting = proxy->layout.slots;
  while (waiting && !read_request(proxy, first + waiting - 1, payloads))
    waiting--;
  if (waiting)
    sem_post(&proxy->alarm);
  while (__atomic_load_n(proxy->served, __ATOMIC_ACQUIRE) - first < waiting)
    sched_yield();
  proxy->kernels--;
}

static void interrupt(struct proxy *proxy) {
  proxy->interrupters++;
  pthread_mutex_lock(&proxy->serving);
  proxy->interrupters--;
}

// A queue's first copy needs the driver to allocate and to run a kernel of its own, either of which
// could wait for the kernel that waits for the copy. So the services' queue has had its first.
int proxy_open_service(struct device *device, struct ferry_server server) {
  struct queue *queue = queue_acquire(device);
  uint32_t zero = 0;
  queue_upload(queue, &queue->workspace->finished_teams, &zero, sizeof zero);
  queue_download(queue, &zero, &queue->workspace->finished_teams, sizeof zero);
  queue_finish(queue);
  pthread_mutex_lock(&device->loading);
  proxy_set_up(queue);
  pthread_mutex_unlock(&device->loading);

  struct proxy *proxy = device->proxy;
  interrupt(proxy);
  static _Atomic int last_number;
  int number = ++last_number;
  PUSH(proxy->services, (struct service){number, server});
  if (proxy->queue)
    queue_release(queue);
  else
    proxy->queue = queue;
  pthread_mutex_unlock(&proxy->serving);
  sem_post(&proxy->alarm);
  return number;
}

bool proxy_close_service(struct device *device, int number) {
  struct proxy *proxy = device->proxy;
  if (!proxy)
    return false;
  interrupt(proxy);
  struct service *service = find_service(proxy, number);
  if (service)
    *service = proxy->services.at[--proxy->services.count];
  pthread_mutex_unlock(&proxy->serving);
  return service;
}

// A service may be waiting for what will never come now. A kernel that has failed may have left
// tickets unused, so those are passed over.
void proxy_close(struct proxy *proxy) {
  proxy->interrupters++;
  if (!thread_serves_kernels &&
      pthread_mutex_timedlock(&proxy->serving, &(struct timespec){time(NULL) + 2, 0}) != 0)
    return;
  uint64_t payloads[FERRY_REQUEST_WORDS];
  for (uint32_t i = 0; i < proxy->layout.slots; i++)
    if (read_request(proxy, *proxy->served + i, payloads) && is_to_print(payloads))
      print(proxy, payloads);
}
