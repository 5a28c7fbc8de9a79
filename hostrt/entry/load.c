// What happens when the library is loaded.
#include "backend/backend.h"

// The NVIDIA driver shuts down in an exit handler that cuInit registers, and handlers run last to
// first. Started any later than this, it would be gone before the program's static objects and the
// images' own destructors have had their turn. The devices are still opened on first use, and a
// failure is reported then.
__attribute__((constructor)) static void start_driver(void) {
  bool may_use_cuda = settings()->device == DEVICE_AUTO || settings()->device == DEVICE_CUDA;
  int count;
  if (may_use_cuda && settings()->offload != OFFLOAD_DISABLED)
    cuda_backend.discover(settings(), &count);
}
