// Runs several constructs, checks their result, and says where they ran.
#include "errors.h"

int main(void) {
  int values[100], sum = 0, on_host = -1;
  checkpoint();
#pragma omp target data map(alloc : values)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < COUNT(values); i++)
      values[i] = i;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < COUNT(values); i++)
      sum += values[i];
  }
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  EXPECT_EQ(sum, 4950);
  fprintf(stderr, "ran on %s; devices: %d\n", on_host ? "the host" : "a device",
          omp_get_num_devices());
}
