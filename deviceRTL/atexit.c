// The destructors of functions' `static` objects, which run when the image is unloaded. This has a
// file of its own so that no other program gets a kernel for that.
#include "memory.h"

struct handler {
  void (*destroy)(void *object);
  void *object;
  struct handler *earlier;
};

static struct handler *latest;

// Names the image to __cxa_atexit. Each has its own list anyway.
char __dso_handle;

int __cxa_atexit(void (*destroy)(void *), void *object, void *image) {
  // Without a guard, all threads that race on nvptx construct the object. It is destroyed once.
  struct handler *handler = heap_or_fault(__ferry_heap_allocate(sizeof *handler, 1));
  struct handler *earlier = gpu_load(&latest, SCOPE_DEVICE);
  do {
    *handler = (struct handler){destroy, object, earlier};
    gpu_fence(SCOPE_DEVICE);
    for (struct handler *other = earlier; other; other = other->earlier)
      if (other->object == object && other->destroy == destroy) {
        __ferry_heap_free(handler);
        return 0;
      }
  } while (!gpu_compare_exchange(&latest, &earlier, handler, SCOPE_DEVICE));
  return 0;
}

// A destructor may construct another such object.
__attribute__((destructor)) static void run_handlers(void) {
  while (latest) {
    struct handler handler = *latest;
    __ferry_heap_free(latest);
    latest = handler.earlier;
    handler.destroy(handler.object);
  }
}
