#include "device.h"
#include "event.h"
#include "registry.h"
#include "report.h"

#include <inttypes.h>

// More idle memory spares more calls to the driver, but other libraries and processes cannot have
// it.
enum { IDLE_FRACTION = 16 };

// A child has none of its parent's threads, locks that they held stay held, and no GPU's driver
// serves it.
static bool is_inherited;

bool devices_are_inherited(void) { return is_inherited; }

static void disown_devices(void) {
  is_inherited = true;
  observers.count = 0;
  for (int i = 0; i < device_count(); i++)
    device_at(i)->generation = 0;
}

static void watch_for_fork(void) { pthread_atfork(NULL, NULL, disown_devices); }

static void open_device(struct device *device) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_for_fork);
  require(device->backend->open(device->index, &device->context), "open the device");
  pool_init(&device->pool, device->backend, device->context,
            setting_or(settings()->pool_limit_bytes, device->info.memory_bytes / IDLE_FRACTION));
  device->pool.is_exact = device->info.is_checked || settings()->exact_memory;
  device->pool.largest_kept = device->pool.is_exact ? 0 : settings()->pool_threshold_bytes;
  table_init(&device->table, &device->pool);
  pipelines_init(&device->pipelines);
  queues_init(device);
  tell_device_opened(device);
}

static void bring_up_to_date(struct device *device) {
  if (is_inherited)
    fatal("this process was made by fork, and its device is its parent's; have it run a program "
          "with exec instead");
  pthread_mutex_lock(&device->loading);
  if (!device->context)
    open_device(device);
  atomic_store_explicit(&device->generation, registry_load(device), memory_order_release);
  pthread_mutex_unlock(&device->loading);
}

struct device *device_for(int64_t number) {
  struct device *device = device_at(number);
  if (!device) {
    int count = device_count();
    if (count && !is_host_number(number))
      fatal("there is no device %" PRId64 ": the devices are 0 to %d, and %d is the host", number,
            count - 1, count);
    return NULL;
  }
  if (atomic_load_explicit(&device->generation, memory_order_acquire) != registry_generation())
    bring_up_to_date(device);
  return device;
}

void *device_allocate(struct device *device, size_t size, const char *purpose) {
  void *block;
  struct status status = pool_allocate(&device->pool, size, &block);
  if (status.code == STATUS_NO_MEMORY)
    fatal("out of device memory: no room for %s for %s; the program holds %s of the %s on %s",
          size_text(size).text, purpose, size_text(device->pool.live_bytes).text,
          size_text(device->info.memory_bytes).text, device->info.name);
  require(status, "allocate device memory");
  return block;
}
