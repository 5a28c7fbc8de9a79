// The table of lines.h, and the waste that it shows.
#ifndef FERRY_SUMMARY_H
#define FERRY_SUMMARY_H

#include <stdio.h>

// Both sort the lines.
void print_table(FILE *out);
void print_waste(FILE *out);

#endif
