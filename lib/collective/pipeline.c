#include "pipeline.h"
#include "reduce/arrays.h"

// MPI counts in an int.
enum { LONGEST_BUFFER = 1 << 30 };

enum ferry_status __ferry_pipeline_open(struct pipeline *pipeline, struct group *group,
                                        size_t bytes, int device) {
  size_t room = MIN(group->transport.staging_bytes / BUFFERS, LONGEST_BUFFER) / group->size;
  size_t piece = MAX(MIN(divide_up(bytes, PACK_BYTES), room / PACK_BYTES), 1) * PACK_BYTES;
  bool is_staged = !group->transport.is_gpu_aware && !is_host(device) && group->size > 1;
  size_t buffer_bytes = piece * group->size;
  size_t needed = buffer_bytes * (bytes > piece ? BUFFERS : BUFFERS / SLOTS);
  *pipeline = (struct pipeline){group,
                                device,
                                is_staged,
                                piece,
                                buffer_bytes,
                                is_staged ? __ferry_group_pin(group, needed, device)
                                          : omp_target_alloc(needed, device)};
  return pipeline->buffers ? FERRY_SUCCESS : FERRY_OUT_OF_MEMORY;
}

void __ferry_pipeline_close(struct pipeline *pipeline) {
  if (!pipeline->is_staged)
    omp_target_free(pipeline->buffers, pipeline->device);
}

static void wait_for(struct chunk *chunk) {
  MPI_Waitall(chunk->pending, chunk->requests, MPI_STATUSES_IGNORE);
  chunk->pending = 0;
}

void __ferry_pipeline_run(const struct pipeline *pipeline, size_t chunks, stage *const *stages,
                          const void *job) {
  struct chunk slots[SLOTS];
  for (size_t turn = 0; turn < chunks + SLOTS; turn++) {
    if (turn < chunks) {
      size_t slot = turn % SLOTS;
      char *out = pipeline->buffers + 2 * slot * pipeline->buffer_bytes;
      slots[slot] =
          (struct chunk){pipeline, turn, out, out + pipeline->buffer_bytes,
                         .requests = pipeline->group->requests + 2 * slot * pipeline->group->size};
    }
    for (size_t i = 0; stages[i] && i <= turn; i++)
      if (turn - i < chunks) {
        struct chunk *chunk = &slots[(turn - i) % SLOTS];
        wait_for(chunk);
        stages[i](chunk, job);
      }
  }
}
