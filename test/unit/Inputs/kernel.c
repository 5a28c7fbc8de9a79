int main(void) {
  int status = 1;
#pragma omp target map(status)
  status = 0;
  return status;
}
