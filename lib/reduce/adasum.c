#include "adasum.h"
#include "arrays.h"

#include <omp.h>
#include <stdlib.h>

enum ferry_status __ferry_adasum_open(struct adasum *adasum, const size_t *lengths, size_t layers,
                                      enum ferry_type type, int device) {
  size_t tiles = MOST_TILES + layers;
  size_t boundary_bytes = (layers + 1) * sizeof(struct boundary);
  *adasum = (struct adasum){
      lengths,
      layers,
      type,
      device,
      __ferry_cpu_features(),
      .boundaries = malloc(boundary_bytes),
      .dots = malloc((layers + tiles) * sizeof(struct dots)),
      .device_memory = omp_target_alloc(boundary_bytes + tiles * sizeof(struct dots), device)};
  return adasum->boundaries && adasum->dots && adasum->device_memory ? FERRY_SUCCESS
                                                                     : FERRY_OUT_OF_MEMORY;
}

void __ferry_adasum_close(struct adasum *adasum) {
  free(adasum->boundaries);
  free(adasum->dots);
  omp_target_free(adasum->device_memory, adasum->device);
}

void __ferry_adasum_step(struct adasum *adasum, char *result, const char *a, const char *b,
                         struct span span) {
  ptrdiff_t offset = 0, size = ferry_type_size(adasum->type);
  adasum->boundaries[0].offset = span.begin;
  for (size_t i = 0; i < adasum->layers; i++) {
    offset += adasum->lengths[i] * size;
    adasum->boundaries[i + 1].offset = MIN(MAX(offset, span.begin), span.end);
  }
  (is_host(adasum->device) ? __ferry_adasum_on_host : __ferry_adasum_on_device)(adasum, result, a,
                                                                                b);
}

enum ferry_status ferry_adasum_pair(void *result, const void *a, const void *b,
                                    const size_t *lengths, size_t layers, enum ferry_type type,
                                    int device) {
  size_t count;
  enum ferry_status status = add_lengths(lengths, layers, &count)
                                 ?: check_operand(result, a, count, type, device)
                                    ?: check_operand(result, b, count, type, device);
  if (status)
    return status;
  struct adasum adasum;
  status = __ferry_adasum_open(&adasum, lengths, layers, type, device);
  if (!status)
    __ferry_adasum_step(&adasum, result, a, b, (struct span){0, count * ferry_type_size(type)});
  __ferry_adasum_close(&adasum);
  return status;
}
