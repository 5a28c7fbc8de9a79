// Bitcode becomes PTX for the GPU that it was built for, and damaged bitcode an error.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %ferry-cc --offload-arch=sim-nvptx -O2 -save-temps %root/examples/dot.c -o dot
// RUN: %clang -I%root/hostrt -I%support %s %build/lib/libferry-ptx.so -o %t
// RUN: %t dot.nvptx64.sm_80.img | FileCheck %s
// CHECK: .target sm_80
// CHECK: .entry __omp_offloading_{{.*}}device_dot
#include "jit/ptx.h"
#include "check.h"

#include <string.h>

emit_ptx_fn ferry_emit_ptx;

int main(int argc, char **argv) {
  static char bitcode[1 << 20];
  EXPECT(argc == 2);
  FILE *file = fopen(argv[1], "rb");
  EXPECT(file);
  size_t size = fread(bitcode, 1, sizeof bitcode, file);
  fclose(file);

  char *ptx;
  struct status status = ferry_emit_ptx((struct bytes){bitcode, 100}, &ptx);
  EXPECT(status.code == STATUS_FAILED && strstr(status.text, "damaged"));
  EXPECT_EQ(ferry_emit_ptx((struct bytes){bitcode, size}, &ptx).code, STATUS_OK);
  puts(ptx);
  free(ptx);
}
