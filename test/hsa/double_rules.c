// The double takes a right sequence of calls, and refuses it with any one of these mistakes.
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -flto -O2 -w %S/Inputs/probe.ll \
// RUN:   -Wl,-mllvm=-lto-embed-bitcode=optimized -o %t.image
// RUN: %clang -Wall -Wextra -Werror -I%support %s -o %t %build/lib/hsa-double/libhsa-runtime64.so
// RUN: %double HSA_DOUBLE=watch,statics %t %t.image | FileCheck %s
// CHECK: refused {{[5-9][0-9]}} mistakes
#include "check.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
  const char *name, *verdict;
} mistakes[] = {
    {"no init", "not initialised"},
    {"pool as agent", "is no agent"},
    {"flags of LDS", "only a global pool has flags"},
    {"allocate LDS", "allows no allocation"},
    {"no access", "has no access to"},
    {"access replaced", "has no access to"},
    {"access inside", "not the start of an allocation"},
    {"no access to gate", "no access to the host memory"},
    {"other GPU", "target ID does not match"},
    {"not frozen", "until its executable is frozen"},
    {"no agent for symbol", "those of one agent"},
    {"size of kernel", "has no attribute"},
    {"queue size", "cannot have 100 packets"},
    {"queue on CPU", "is no GPU"},
    {"pageable", "pageable memory"},
    {"past the end", "pass the end"},
    {"overlap", "overlap"},
    {"empty copy", "never lowers its signal"},
    {"agents swapped", "a CPU is named for a GPU's memory"},
    {"empty list", "null pointer just when"},
    {"signal down", "down already"},
    {"racing copies", "races with an earlier copy"},
    {"racing fill", "races with an earlier copy"},
    {"odd fill", "not aligned to 4"},
    {"odd pitch", "not aligned to 4"},
    {"header first", "written after its header"},
    {"doorbell first", "before the packet's header is valid"},
    {"doorbell beyond", "has not been reserved"},
    {"reserved", "reserved field"},
    {"no dimensions", "0 dimensions"},
    {"unused dimension", "not used is not 1"},
    {"grid in teams", "larger than the grid"},
    {"partial team", "whole work-groups"},
    {"large team", "work-groups of 512"},
    {"no LDS", "a group segment of 0"},
    {"no stack", "no room for the kernel's stack"},
    {"no kernel", "is no kernel object"},
    {"agent acquire", "acquire fence"},
    {"agent release", "release fence"},
    {"odd arguments", "not aligned to 16"},
    {"arguments elsewhere", "not in the pool for them"},
    {"hidden count", "hidden_block_count_x is 192, not 3"},
    {"hidden dimensions", "hidden_grid_dims is 0, not 1"},
    {"arguments reused", "arguments have changed"},
    {"arguments freed", "still uses the memory"},
    {"signal reset", "overwritten before its work"},
    {"signal in use", "the signal is in use"},
    {"executable in use", "has not completed"},
    {"queue in use", "unfinished packets"},
    {"short wait", "too short to sleep"},
    {"no barrier", "failed: host[i] =="},
    {"no dependence", "failed: host[i] =="},
    {"reader first", "outlives its reader"},
    {"stale signal", "the signal has been destroyed"},
    {"freed twice", "not the start of an allocation"},
    {"late exit handler", "static objects have been destroyed"},
};

static const char *mistake = "";
#define IS(name) (strcmp(mistake, name) == 0)
#define CALL(call) EXPECT_EQ(call, HSA_STATUS_SUCCESS)

enum { TEAMS = 3, THREADS = 64, N = TEAMS * THREADS, BYTES = N * sizeof(int) };

static hsa_agent_t cpu, gpu;
static hsa_amd_memory_pool_t fine, kernarg, coarse, group;
static int *host, *device, *gate;
static char *arguments;
static hsa_code_object_reader_t reader;
static hsa_executable_t executable;
static hsa_queue_t *queue;
static hsa_signal_t uploaded, computed, downloaded;

static hsa_status_t see_pool(hsa_amd_memory_pool_t pool, void *is_gpu) {
  hsa_amd_segment_t segment;
  uint32_t flags = 0;
  CALL(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment));
  if (segment == HSA_AMD_SEGMENT_GLOBAL || IS("flags of LDS"))
    CALL(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
  if (segment == HSA_AMD_SEGMENT_GROUP)
    group = pool;
  else if (is_gpu && flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)
    coarse = pool;
  else if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED)
    *(flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT ? &kernarg : &fine) = pool;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t see_agent(hsa_agent_t agent, __attribute__((unused)) void *data) {
  hsa_device_type_t type;
  CALL(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
  if (type == HSA_DEVICE_TYPE_GPU || !cpu.handle)
    *(type == HSA_DEVICE_TYPE_GPU ? &gpu : &cpu) = agent;
  return HSA_STATUS_SUCCESS;
}

static void allocate(void) {
  CALL(hsa_iterate_agents(see_agent, NULL));
  CALL(hsa_amd_agent_iterate_memory_pools(cpu, see_pool, NULL));
  CALL(hsa_amd_agent_iterate_memory_pools(IS("pool as agent") ? (hsa_agent_t){fine.handle} : gpu,
                                          see_pool, &gpu));
  CALL(hsa_amd_memory_pool_allocate(IS("allocate LDS") ? group : coarse, BYTES, 0,
                                    (void **)&device));
  CALL(hsa_amd_memory_pool_allocate(fine, BYTES, 0, (void **)&host));
  CALL(hsa_amd_memory_pool_allocate(fine, sizeof *gate, 0, (void **)&gate));
  CALL(hsa_amd_memory_pool_allocate(IS("arguments elsewhere") ? fine : kernarg, 512, 0,
                                    (void **)&arguments));
  if (!IS("no access"))
    CALL(hsa_amd_agents_allow_access(1, &gpu, NULL, host + IS("access inside")));
  if (IS("access replaced"))
    CALL(hsa_amd_agents_allow_access(1, &cpu, NULL, host));
  CALL(hsa_amd_agents_allow_access(1, IS("no access to gate") ? &cpu : &gpu, NULL, gate));
  CALL(hsa_amd_agents_allow_access(1, &gpu, NULL, arguments));
  CALL(hsa_signal_create(!IS("signal down"), 0, NULL, &uploaded));
  CALL(hsa_signal_create(1, 0, NULL, &computed));
  CALL(hsa_signal_create(1, 0, NULL, &downloaded));
  CALL(hsa_queue_create(IS("queue on CPU") ? cpu : gpu, IS("queue size") ? 100 : 64,
                        HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
}

static uint64_t load(const char *path) {
  static _Alignas(8) char image[1 << 16];
  FILE *file = fopen(path, "rb");
  EXPECT(file);
  CALL(hsa_code_object_reader_create_from_memory(image, fread(image, 1, sizeof image, file),
                                                 &reader));
  fclose(file);
  CALL(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, NULL,
                                 &executable));
  CALL(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
  if (!IS("not frozen"))
    CALL(hsa_executable_freeze(executable, NULL));
  hsa_executable_symbol_t symbol;
  uint64_t object;
  EXPECT_EQ(hsa_executable_get_symbol_by_name(executable, "probe", &gpu, &symbol),
            HSA_STATUS_ERROR_INVALID_SYMBOL_NAME);
  CALL(hsa_executable_get_symbol_by_name(executable, "probe.kd",
                                         IS("no agent for symbol") ? NULL : &gpu, &symbol));
  CALL(hsa_executable_symbol_get_info(symbol,
                                      IS("size of kernel")
                                          ? HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE
                                          : HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                      &object));
  return object;
}

static void upload(void) {
  static int pageable[N];
  for (int i = 0; i < N; i++)
    host[i] = i;
  CALL(hsa_amd_memory_async_copy(IS("overlap") ? host : device, IS("agents swapped") ? cpu : gpu,
                                 IS("pageable") ? pageable : host, IS("agents swapped") ? gpu : cpu,
                                 IS("empty copy") ? 0 : BYTES + IS("past the end"), 0,
                                 IS("empty list") ? &computed : NULL, uploaded));
  if (IS("racing copies"))
    CALL(hsa_amd_memory_async_copy(host + 5, cpu, device + 9, gpu, 4, 0, NULL, downloaded));
  if (IS("racing fill") || IS("odd fill"))
    CALL(hsa_amd_memory_fill((char *)device + IS("odd fill"), 0, 1));
  hsa_dim3_t origin = {0, 0, 0};
  if (IS("odd pitch"))
    CALL(hsa_amd_memory_async_copy_rect(
        &(hsa_pitched_ptr_t){device, 6, 0}, &origin, &(hsa_pitched_ptr_t){host, 4, 0}, &origin,
        &(hsa_dim3_t){4, 2, 1}, gpu, hsaHostToDevice, 0, NULL, computed));
}

static void post(const void *packet) {
  uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  uint32_t *slot = (uint32_t *)queue->base_address + index % queue->size * 16, first;
  memcpy(&first, packet, sizeof first);
  if (IS("header first"))
    __atomic_store_n(slot, first, __ATOMIC_RELEASE);
  memcpy(slot + 1, (const char *)packet + sizeof first, 60);
  if (!IS("doorbell first"))
    __atomic_store_n(slot, first, __ATOMIC_RELEASE);
  hsa_signal_store_screlease(queue->doorbell_signal, index + IS("doorbell beyond"));
}

static int scope_unless(const char *name) {
  return IS(name) ? HSA_FENCE_SCOPE_AGENT : HSA_FENCE_SCOPE_SYSTEM;
}

static void launch(uint64_t object) {
  struct {
    int *data, *gate;
    uint32_t teams[3];
    uint16_t threads[3], others[23], dimensions;
  } values = {device,          gate, {IS("hidden count") ? N : TEAMS, 1, 1},
              {THREADS, 1, 1}, {0},  !IS("hidden dimensions")};
  char *start = (char *)memset(arguments, 0, 512) + 8 * IS("odd arguments");
  memcpy(start, &values, sizeof values);
  *gate = 0;
  if (!IS("no barrier"))
    post(&(hsa_barrier_and_packet_t){HSA_PACKET_TYPE_BARRIER_AND, .dep_signal[2] = uploaded});
  post(&(hsa_kernel_dispatch_packet_t){
      .header = HSA_PACKET_TYPE_KERNEL_DISPATCH |
                scope_unless("agent acquire") << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                scope_unless("agent release") << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
      .setup = !IS("no dimensions"),
      .workgroup_size_x = IS("large team") ? 512 : THREADS,
      .workgroup_size_y = 1,
      .workgroup_size_z = 1,
      .grid_size_x = IS("grid in teams") ? TEAMS
                     : IS("large team")  ? 512
                                         : N + IS("partial team"),
      .grid_size_y = 1 + IS("unused dimension"),
      .grid_size_z = 1,
      .private_segment_size = IS("no stack") ? 0 : 64,
      .group_segment_size = IS("no LDS") ? 0 : 4,
      .kernel_object = IS("no kernel") ? 0 : object,
      .kernarg_address = start,
      .reserved2 = IS("reserved"),
      .completion_signal = computed,
  });
}

static void wait_for(hsa_signal_t signal) {
  uint64_t hz;
  CALL(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &hz));
  while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1,
                                   IS("short wait") ? hz / 1000 : UINT64_MAX,
                                   HSA_WAIT_STATE_BLOCKED))
    ;
}

static void meddle_with_the_kernel(void) {
  arguments[100] = IS("arguments reused");
  if (IS("arguments freed"))
    CALL(hsa_amd_memory_pool_free(arguments));
  if (IS("signal reset"))
    hsa_signal_silent_store_relaxed(computed, 1);
  if (IS("signal in use"))
    CALL(hsa_signal_destroy(computed));
  if (IS("executable in use"))
    CALL(hsa_executable_destroy(executable));
  if (IS("queue in use"))
    CALL(hsa_queue_destroy(queue));
}

static void download(void) {
  bool is_early = IS("no dependence");
  if (is_early)
    CALL(hsa_amd_memory_async_copy(host, cpu, device, gpu, BYTES, 0, NULL, downloaded));
  __atomic_store_n(gate, 1, __ATOMIC_RELEASE);
  if (IS("no barrier")) {
    wait_for(computed);
    wait_for(uploaded);
  }
  if (!is_early)
    CALL(hsa_amd_memory_async_copy(host, cpu, device, gpu, BYTES, 1, &computed, downloaded));
  wait_for(downloaded);
  for (int i = 0; i < N; i++)
    EXPECT_EQ(host[i], i + 1000 * THREADS + TEAMS);
}

static void clean_up(void) {
  if (!IS("reader first"))
    CALL(hsa_executable_destroy(executable));
  CALL(hsa_code_object_reader_destroy(reader));
  CALL(hsa_queue_destroy(queue));
  CALL(hsa_signal_destroy(computed));
  EXPECT_EQ(hsa_signal_load_scacquire(IS("stale signal") ? computed : uploaded), 0);
  CALL(hsa_amd_memory_pool_free(device));
  CALL(hsa_amd_memory_pool_free(IS("freed twice") ? device : host));
}

// Returns the status of a process that makes the calls, and what it has said.
static int attempt(const char *path, char *said, size_t size) {
  int ends[2], status;
  EXPECT(pipe(ends) == 0);
  if (fork() == 0) {
    dup2(ends[1], STDERR_FILENO);
    setenv("HSA_DOUBLE_TARGET", IS("other GPU") ? "gfx908" : "gfx90a", 1);
    if (IS("late exit handler"))
      atexit(clean_up);
    if (!IS("no init"))
      CALL(hsa_init());
    allocate();
    uint64_t object = load(path);
    upload();
    launch(object);
    meddle_with_the_kernel();
    download();
    if (IS("late exit handler"))
      exit(0);
    clean_up();
    _Exit(0);
  }
  close(ends[1]);
  wait(&status);
  ssize_t length = read(ends[0], said, size - 1);
  said[length > 0 ? length : 0] = '\0';
  close(ends[0]);
  return status;
}

int main(int argc, char **argv) {
  EXPECT_EQ(argc, 2);
  char said[200];
  int status = attempt(argv[1], said, sizeof said);
  CASE("no mistake: %s", said);
  EXPECT(status == 0 && !*said);
  for (int i = 0; i < COUNT(mistakes); i++) {
    mistake = mistakes[i].name;
    status = attempt(argv[1], said, sizeof said);
    CASE("%s: %s", mistake, said);
    EXPECT(status != 0 && strstr(said, mistakes[i].verdict));
  }
  printf("refused %d mistakes\n", COUNT(mistakes));
}
