#include <stdarg.h>

double sum_triples(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  double sum = 0;
  while (count--) {
    sum += va_arg(arguments, int);
    sum += va_arg(arguments, double);
    sum += *va_arg(arguments, int *);
  }
  va_end(arguments);
  return sum;
}
