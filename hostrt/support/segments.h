// What the dynamic loader knows about host addresses.
#ifndef FERRY_SEGMENTS_H
#define FERRY_SEGMENTS_H

#include <stdbool.h>

// Whether the address is among the constants of the program or one of its libraries.
bool is_constant_data(const void *address);

// Whether it is in the executable, rather than in a library.
bool is_main_program(const void *address);

#endif
