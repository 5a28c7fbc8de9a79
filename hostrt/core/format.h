// Finishes a device's printf, whose format the device has already taken apart.
#ifndef FERRY_FORMAT_H
#define FERRY_FORMAT_H

#include <stdio.h>

// `pieces` is a list of enum ferry_piece. Other threads' output does not come between them.
void print_pieces(FILE *stream, const char *pieces, size_t size);

#endif
