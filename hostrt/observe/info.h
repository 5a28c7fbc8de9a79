// LIBOMPTARGET_INFO: a line on standard error for each event of the kinds that its bits choose.
#ifndef FERRY_INFO_H
#define FERRY_INFO_H

#include <stdint.h>

// Any thread may call this at any time.
void info_choose(uint32_t bits);

#endif
