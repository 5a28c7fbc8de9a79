// Constructors and destructors of the device's global objects.
#ifndef FERRY_STARTUP_H
#define FERRY_STARTUP_H

#include "module.h"

void run_constructors(struct module *module);
void run_destructors(struct module *module);

#endif
