// REQUIRES: O2, onnx
// RUN: %compile -lferry-elementwise -lm
// RUN: %python -B %S/Inputs/check_values.py %t | FileCheck %s
// CHECK: 357 casts and 73 operations, 0 wrong
//
// Every operation and cast gives what the references give: on device arrays, as a scalar function
// in a kernel, and on the host. This program only computes what check_values.py asks for.
#include "offload.h"

#include <ferry/elementwise.h>

enum { CAST = -1, MOST_BYTES = 1 << 20 };

// Followed by the elements.
struct request {
  int operation, from, to, saturate, count;
};

static void by_array(struct request r, void *to, const void *from, int device) {
  EXPECT_EQ(r.operation == CAST
                ? ferry_array_cast(to, r.to, from, r.from, r.count, r.saturate, device)
                : ferry_array_unary(r.operation, to, from, r.from, r.count, device),
            FERRY_SUCCESS);
}

static void by_scalar(struct request r, unsigned char *to, const unsigned char *from) {
  size_t from_size = ferry_type_size(r.from), to_size = ferry_type_size(r.to);
#pragma omp target teams distribute parallel for is_device_ptr(to, from) firstprivate(r)
  for (int i = 0; i < r.count; i++) {
    struct ferry_scalar x = {r.from, 0};
    for (size_t byte = 0; byte < from_size; byte++)
      x.bits |= (uint64_t)from[i * from_size + byte] << 8 * byte;
    x = r.operation == CAST ? ferry_scalar_cast(x, r.to, r.saturate)
                            : ferry_scalar_unary(r.operation, x);
    DEVICE_EXPECT(x.type == (enum ferry_type)r.to && x.bits >> (8 * to_size - 1) < 2);
    for (size_t byte = 0; byte < to_size; byte++)
      to[i * to_size + byte] = x.bits >> 8 * byte;
  }
}

int main(void) {
  static uint64_t in[MOST_BYTES / 8], out[MOST_BYTES / 8];
  int device = omp_get_default_device(), host = omp_get_initial_device();
  void *from = omp_target_alloc(MOST_BYTES, device), *to = omp_target_alloc(MOST_BYTES, device);
  struct request r;
  while (fread(&r, sizeof r, 1, stdin) == 1) {
    size_t from_bytes = r.count * ferry_type_size(r.from);
    size_t to_bytes = r.count * ferry_type_size(r.to);
    EXPECT(from_bytes <= MOST_BYTES && to_bytes <= MOST_BYTES);
    EXPECT_EQ(fread(in, from_bytes, 1, stdin), 1);
    EXPECT_EQ(omp_target_memcpy(from, in, from_bytes, 0, 0, device, host), 0);
    for (int is_scalar = 0; is_scalar < 2; is_scalar++) {
      omp_target_memset(to, 0x5a, to_bytes, device);
      is_scalar ? by_scalar(r, to, from) : by_array(r, to, from, device);
      EXPECT_EQ(omp_target_memcpy(out, to, to_bytes, 0, 0, host, device), 0);
      fwrite(out, to_bytes, 1, stdout);
    }
    omp_target_memset(out, 0x5a, to_bytes, host);
    by_array(r, out, in, host);
    fwrite(out, to_bytes, 1, stdout);
    fflush(stdout);
  }
  omp_target_free(from, device);
  omp_target_free(to, device);
  return verdict();
}
