// Allocating and moving memory. The GPU's own is coarse-grained: it is coherent only between
// operations. Pinned and managed memory are both the host's, fine-grained, and never move.
#include "stream.h"

#include <string.h>

// The runtime calls a request that is larger than its pool invalid.
static struct status allocate_in(hsa_pool pool, size_t size, void **memory) {
  int result = hsa.amd_memory_pool_allocate(pool, size, 0, memory);
  return result == HSA_STATUS_ERROR_INVALID_ALLOCATION ? fail(STATUS_NO_MEMORY, "out of memory")
                                                       : hsa_outcome(result);
}

struct status allocate_on_host(hsa_pool pool, size_t size, void **memory) {
  void *block;
  TRY(allocate_in(pool, size, &block));
  struct status status = allow_all_gpus(block);
  if (status.code == STATUS_OK)
    *memory = block;
  else
    hsa.amd_memory_pool_free(block);
  return status;
}

struct status gpu_allocate(backend_context *gpu, enum memory_kind kind, size_t size,
                           void **memory) {
  return kind == MEMORY_DEVICE ? allocate_in(gpu->pools.coarse, size, memory)
                               : allocate_on_host(gpu->cpu_pools.fine, size, memory);
}

void gpu_release(backend_context *gpu, enum memory_kind kind, void *memory, size_t size) {
  hsa.amd_memory_pool_free(memory);
}

// --- Whose memory an address is ---

struct block {
  char *base; // NULL if the range is not within one that the runtime knows by this address
  backend_context *owner; // NULL for the host
  hsa_agent *users;       // the GPUs that have access; the caller frees it
  uint32_t user_count;
};

static struct block find_block(const void *address, size_t size) {
  struct hsa_pointer_info info = {.size = sizeof info};
  struct block block = {0};
  if (hsa.amd_pointer_info(address, &info, malloc, &block.user_count, &block.users) ||
      info.type == HSA_EXT_POINTER_TYPE_UNKNOWN)
    return block;
  size_t offset = (uintptr_t)address - (uintptr_t)info.agent_base;
  if (offset < info.bytes && size <= info.bytes - offset)
    block.base = info.agent_base;
  block.owner = gpu_of(info.owner);
  return block;
}

static bool is_open_to(struct block block, const backend_context *gpu) {
  bool is_user = block.owner && block.owner->agent == gpu->agent;
  for (uint32_t i = 0; i < block.user_count; i++)
    is_user |= block.users[i] == gpu->agent;
  return block.base && is_user;
}

static bool has_access(backend_context *gpu, const void *address, size_t size, bool is_on_host) {
  struct block block = find_block(address, size);
  bool is_open = is_open_to(block, gpu) && !block.owner == is_on_host;
  free(block.users);
  return is_open;
}

bool gpu_reaches(backend_context *gpu, const void *host, size_t size) {
  return has_access(gpu, host, size, true);
}

bool gpu_holds(backend_context *gpu, const void *address, size_t size) {
  return has_access(gpu, address, size, false);
}

// A grant replaces all earlier ones, so it has to repeat them.
static bool open_to_peer(const void *address, size_t size, backend_context *gpu) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  struct block block = find_block(address, size);
  uint32_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  if (block.owner && block.owner->pools.coarse)
    hsa.amd_agent_memory_pool_get_info(gpu->agent, block.owner->pools.coarse,
                                       HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access);
  block.users = allocated(reallocarray(block.users, block.user_count + 1, sizeof *block.users));
  block.users[block.user_count] = gpu->agent;
  bool is_open =
      is_open_to(block, gpu) ||
      (access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED &&
       !hsa.amd_agents_allow_access(block.user_count + 1, block.users, NULL, block.base));
  pthread_mutex_unlock(&lock);
  free(block.users);
  return is_open;
}

// One end of a copy that `gpu` makes.
struct end {
  hsa_agent agent; // to name for it; 0 if the GPU's engines cannot reach it
  bool is_known;   // to the runtime
};

static struct end find_end(backend_context *gpu, const void *address, size_t size) {
  struct block block = find_block(address, size);
  bool is_open =
      is_open_to(block, gpu) || (block.base && block.owner && open_to_peer(address, size, gpu));
  free(block.users);
  return (struct end){!is_open ? 0 : block.owner ? block.owner->agent : gpu->cpu, block.base};
}

// Under XNACK, a device address may be that of any host memory.
static struct status check_known(const backend_context *gpu, struct end end, const void *address) {
  return end.is_known || gpu->info.reaches_pageable_memory
             ? OK
             : fail(STATUS_FAILED, "the range at %p is not within the device's memory", address);
}

// --- Copies ---

// The runtime gives the work to the source's agent if that is a GPU, and else to the other. Between
// two of the host's it would start a thread.
struct status gpu_copy(backend_context *gpu, backend_stream *stream, enum direction direction,
                       void *to, const void *from, size_t size) {
  if (!size)
    return OK;
  struct end target = find_end(gpu, to, size), source = find_end(gpu, from, size);
  if (!target.agent || !source.agent) {
    TRY(check_known(gpu, target, to));
    TRY(check_known(gpu, source, from));
    TRY(stream_drain(gpu, stream));
    return HSA(memory_copy, to, from, size);
  }
  bool is_upload = source.agent == gpu->cpu;
  struct turn turn;
  TRY(stream_begin(gpu, stream, false, &turn));
  return stream_end(gpu, stream,
                    HSA(amd_memory_async_copy, to, is_upload ? gpu->agent : target.agent, from,
                        is_upload ? gpu->cpu : gpu->agent, size, turn.after != 0,
                        turn.after ? &turn.after : NULL, turn.done));
}

// One end of a copy of rows. The engine wants its base and its pitch in whole words.
enum { WORD = sizeof(uint32_t) };

struct plane {
  struct hsa_pitched_pointer pointer;
  struct hsa_dim3 offset;
};

static bool find_plane(backend_context *gpu, const void *first, size_t width, size_t count,
                       size_t pitch, struct plane *plane) {
  uint32_t lead = (uintptr_t)first % WORD;
  *plane = (struct plane){{(char *)first - lead, pitch, 0}, {lead, 0, 0}};
  return pitch % WORD == 0 && lead + width <= pitch && MAX(pitch, count) <= UINT32_MAX &&
         find_end(gpu, first, (count - 1) * pitch + width).agent;
}

// The runtime refuses a pitch beyond its engine's limit, and all rows if the engine is turned off.
struct status gpu_copy_rows(backend_context *gpu, backend_stream *stream, enum direction direction,
                            void *to, const void *from, size_t width, struct axis rows) {
  static const int directions[] = {
      [HOST_TO_DEVICE] = 1, [DEVICE_TO_HOST] = 2, [DEVICE_TO_DEVICE] = 3};
  struct plane target, source;
  if (width && rows.count && find_plane(gpu, to, width, rows.count, rows.to_pitch, &target) &&
      find_plane(gpu, from, width, rows.count, rows.from_pitch, &source)) {
    struct turn turn;
    TRY(stream_begin(gpu, stream, false, &turn));
    struct status started =
        HSA(amd_memory_async_copy_rect, &target.pointer, &target.offset, &source.pointer,
            &source.offset, &(struct hsa_dim3){width, rows.count, 1}, gpu->agent,
            directions[direction], turn.after != 0, turn.after ? &turn.after : NULL, turn.done);
    if (stream_end(gpu, stream, started).code == STATUS_OK)
      return OK;
  }
  for (size_t i = 0; i < rows.count; i++)
    TRY(gpu_copy(gpu, stream, direction, (char *)to + i * rows.to_pitch,
                 (const char *)from + i * rows.from_pitch, width));
  return OK;
}

// The runtime's fill waits for itself, and takes whole words.
struct status gpu_fill(backend_context *gpu, backend_stream *stream, void *to, uint8_t byte,
                       size_t size) {
  TRY(stream_drain(gpu, stream));
  struct end target = find_end(gpu, to, size);
  TRY(check_known(gpu, target, to));
  if (!target.is_known) {
    memset(to, byte, size);
    return OK;
  }
  uint32_t word = byte * 0x01010101u;
  size_t head = MIN(-(uintptr_t)to % WORD, size), words = (size - head) / WORD;
  size_t tail = (size - head) % WORD;
  if (head)
    TRY(HSA(memory_copy, to, &word, head));
  if (words)
    TRY(HSA(amd_memory_fill, (char *)to + head, word, words));
  return tail ? HSA(memory_copy, (char *)to + size - tail, &word, tail) : OK;
}
