// Device code may hold the host's constructs. They call nothing that only libomp or libferry has.
// RUN: %nvptx-ir -O0 | FileCheck %s --implicit-check-not='declare{{.*}}@__'
// RUN: %amdgcn-ir -O0 | FileCheck %s --implicit-check-not='declare{{.*}}@__'

// CHECK: define {{.*}}@both(
void both(int *x) {
  int sum = 0;
#pragma omp target data map(x[0 : 1])
  {
#pragma omp target update to(x[0 : 1]) nowait
#pragma omp target thread_limit(4) nowait depend(out : x[0])
    x[0]++;
  }
#pragma omp teams num_teams(2) thread_limit(3) reduction(+ : sum)
  sum++;
#pragma omp distribute parallel for schedule(dynamic) dist_schedule(static, 4)
  for (int i = 0; i < 9; i++)
    x[i]++;
#pragma omp parallel sections reduction(+ : sum) num_threads(3) if (x[0])
  {
    sum++;
  }
  x[0] = sum;
}

void caller(int *x) {
#pragma omp target map(x[0 : 9])
  both(x);
}
