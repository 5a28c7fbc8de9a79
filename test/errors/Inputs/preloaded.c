#include <stdio.h>

__attribute__((constructor)) static void start(void) { fputs("the tool starts\n", stderr); }
