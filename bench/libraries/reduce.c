// Makes a shared library of libferry-reduce, for reduce.py.
#include <ferry/reduce.h>

// The linker takes from an archive only what something refers to.
void (*const wanted[])(void) = {(void (*)(void))ferry_reduce_copy_unrolled,
                                (void (*)(void))ferry_adasum_pair};
