// Prints a sum made on the device, and what that device and the code for it are.
#include <ferry.h>
#include <omp.h>
#include <stdio.h>

typedef enum { HOST, NVPTX, AMDGCN } Target;

static Target target(void) {
#if defined(__NVPTX__)
  return NVPTX;
#elif defined(__AMDGCN__)
  return AMDGCN;
#else
  return HOST;
#endif
}

int main(void) {
  long sum = 0;
  int code = HOST;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(max : code)
  for (int i = 1; i <= 1000; i++) {
    sum += i;
    code = target();
  }
  if (code == HOST)
    printf("%ld on the host\n", sum);
  else
    printf("%ld from %s code on %s\n", sum, code == NVPTX ? "nvptx" : "amdgcn",
           ferry_device_name(omp_get_default_device()));
  return 0;
}
