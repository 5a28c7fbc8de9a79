// RUN: %compile -Wno-atomic-alignment -latomic && %t
// Atomic operations on what is too wide, or too loosely aligned, for an instruction.
#include "offload.h"

enum { N = 300 };

struct triple {
  long a, b, c;
};

int main(void) {
  _Complex double wide = 0;
  _Complex float loose = 0;
  struct triple slot = {0, 0, 0};
  long taken = 0;
#pragma omp target teams distribute parallel for num_teams(3) map(wide, loose, slot)               \
    reduction(+ : taken)
  for (int i = 1; i <= N; i++) {
#pragma omp atomic
    wide += __builtin_complex(1.0, (double)i);
#pragma omp atomic
    loose += __builtin_complex(2.0f, -1.0f);
    struct triple own = {i, -i, 2l * i};
    __atomic_exchange(&slot, &own, &own, __ATOMIC_SEQ_CST);
    DEVICE_EXPECT(own.b == -own.a && own.c == 2 * own.a);
    taken += own.a;
  }
  EXPECT_EQ(__real__ wide, N);
  EXPECT_EQ(__imag__ wide, N * (N + 1) / 2.0);
  EXPECT_EQ(__real__ loose, 2 * N);
  EXPECT_EQ(__imag__ loose, -N);
  EXPECT_EQ(taken + slot.a, N * (N + 1) / 2.0);

#pragma omp target map(wide)
  {
    _Complex double value = __builtin_complex(3.0, 4.0), seen;
#pragma omp atomic write
    wide = value;
#pragma omp atomic read
    seen = wide;
    DEVICE_EXPECT(seen == value);
  }
  return verdict();
}
