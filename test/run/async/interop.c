// An interop object's properties, and its place among target tasks. On an NVIDIA GPU the driver
// stands for a foreign library, with memory of its own and work in the object's stream. On an AMD
// GPU the HSA runtime does, with a packet in the object's queue.
// REQUIRES: O2
// RUN: %compile -I%root/hostrt
// RUN: %t %if gpu && nvptx %{ cuda %} %if gpu && amdgcn %{ hsa %}
#include "backend/hsa/runtime.h"
#include "errors.h"

#include <dlfcn.h>
#include <unistd.h>

enum { N = 1 << 20, FOREIGN_HSA = 7 };

static void check_properties(omp_interop_t object, int runtime) {
  CASE("properties");
  int code = omp_irc_other;
  EXPECT(omp_get_interop_int(object, omp_ipr_device_num, &code) == 0 && code == omp_irc_success);
  EXPECT(!omp_get_interop_ptr(object, omp_ipr_device_num, &code) && code == omp_irc_type_int);
  EXPECT(!omp_get_interop_int(object, omp_ipr_first - 1, &code) && code == omp_irc_out_of_range);
  EXPECT(!omp_get_interop_str(omp_interop_none, omp_ipr_fr_name, &code) && code == omp_irc_empty);
  EXPECT_EQ(omp_get_num_interop_properties(object), 0);
  EXPECT(strcmp(omp_get_interop_name(object, omp_ipr_targetsync), "targetsync") == 0);
  EXPECT(strcmp(omp_get_interop_type_desc(object, omp_ipr_device_num), "int") == 0);
  EXPECT(strstr(omp_get_interop_rc_desc(object, omp_irc_empty), "empty"));
  EXPECT_EQ(omp_get_interop_int(object, omp_ipr_fr_id, &code), runtime);
  EXPECT_EQ(code, runtime ? omp_irc_success : omp_irc_no_value);
}

static void order_against_tasks(int runtime) {
  CASE("order");
  int x = 0;
  omp_interop_t object = omp_interop_none;
#pragma omp target nowait depend(out : x) map(x)
  x = 1;
#pragma omp interop init(targetsync : object) depend(in : x)
  EXPECT(object != omp_interop_none && x == 1);
#pragma omp target nowait depend(out : x) map(x)
  x = 2;
#pragma omp interop use(object) depend(in : x)
  EXPECT_EQ(x, 2);
  check_properties(object, runtime);
#pragma omp interop destroy(object)
  EXPECT(object == omp_interop_none);
#pragma omp interop init(target : object) device(omp_get_initial_device())
  EXPECT(object == omp_interop_none);
}

static void work_with_cuda(void) {
  CASE("cuda");
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  EXPECT(driver);
  int (*set_context)(void *) = dlsym(driver, "cuCtxSetCurrent");
  int (*allocate)(int **, size_t) = dlsym(driver, "cuMemAlloc_v2");
  int (*copy)(int *, int *, size_t, void *) = dlsym(driver, "cuMemcpyDtoDAsync_v2");

  omp_interop_t object = omp_interop_none;
  int *theirs, *ours = omp_target_alloc(N * sizeof *ours, 0), last = 0;
#pragma omp interop init(prefer_type("cuda"), target, targetsync : object)
  void *stream = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
  EXPECT(stream);
  EXPECT_EQ(set_context(omp_get_interop_ptr(object, omp_ipr_device_context, NULL)), 0);
  EXPECT_EQ(allocate(&theirs, N * sizeof *theirs), 0);

#pragma omp target teams distribute parallel for nowait depend(out : ours) is_device_ptr(ours)
  for (int i = 0; i < N; i++)
    ours[i] = i;
#pragma omp interop use(object) depend(inout : ours)
  EXPECT_EQ(copy(theirs, ours, N * sizeof *ours, stream), 0);
#pragma omp interop destroy(object) nowait depend(inout : ours)
#pragma omp target teams distribute parallel for nowait depend(in : ours) is_device_ptr(theirs)
  for (int i = 0; i < N; i++)
    DEVICE_EXPECT(theirs[i]++ == i);
#pragma omp taskwait
  EXPECT_EQ(
      omp_target_memcpy(&last, theirs + N - 1, sizeof last, 0, 0, omp_get_initial_device(), 0), 0);
  EXPECT_EQ(last, N);
}

// The library's work is a barrier packet, which a host task holds up for a while.
static void work_with_hsa(void) {
  CASE("hsa");
  void *library = dlopen("libhsa-runtime64.so.1", RTLD_NOW);
  EXPECT(library);
#define IMPORT(result, name, ...) .name = dlsym(library, "hsa_" #name),
  struct hsa_functions rocr = {HSA_FUNCTIONS(IMPORT)};

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(target, targetsync : object)
  EXPECT(strcmp(omp_get_interop_str(object, omp_ipr_vendor_name, NULL), "amd") == 0);
  const hsa_agent *agent = omp_get_interop_ptr(object, omp_ipr_device, NULL);
  struct hsa_queue *queue = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
  uint32_t type = 0;
  EXPECT(!rocr.agent_get_info(*agent, HSA_AGENT_INFO_DEVICE, &type) && type == HSA_DEVICE_TYPE_GPU);

  union hsa_barrier work = {.packet.type = HSA_PACKET_TYPE_BARRIER_AND};
  EXPECT(!rocr.signal_create(1, 0, NULL, &work.dependences[0]));
  EXPECT(!rocr.signal_create(1, 0, NULL, &work.packet.completion));
  uint64_t index = rocr.queue_add_write_index_relaxed(queue, 1);
  struct hsa_packet *slot = &queue->base_address[index % queue->size];
  memcpy(slot->threads, work.packet.threads, sizeof *slot - sizeof slot->first_word);
  __atomic_store_n(&slot->first_word, work.packet.first_word, __ATOMIC_RELEASE);
  rocr.signal_store_screlease(queue->doorbell, index);
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    usleep(50 * 1000);
    rocr.signal_store_screlease(work.dependences[0], 0);
  } else {
#pragma omp interop use(object)
    EXPECT_EQ(rocr.signal_load_scacquire(work.packet.completion), 0);
  }
#pragma omp interop destroy(object)
}

int main(int argc, char **argv) {
  order_against_tasks(IS_CASE("cuda") ? omp_ifr_cuda : IS_CASE("hsa") ? FOREIGN_HSA : 0);
  if (IS_CASE("hsa"))
    work_with_hsa();
  if (IS_CASE("cuda"))
    work_with_cuda();
  return verdict();
}
