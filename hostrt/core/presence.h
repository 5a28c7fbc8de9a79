// What the program may ask of the mapping table, and do to it, outside any construct.
#ifndef FERRY_PRESENCE_H
#define FERRY_PRESENCE_H

#include "device.h"

bool presence_has(struct device *device, const void *host);
// NULL if the address is not mapped.
void *presence_find(struct device *device, const void *host);

// Maps a range to storage of the program's own, with an infinite reference count. False if some of
// it is mapped in another way.
bool presence_associate(struct device *device, const void *host, size_t size, void *storage);
// False unless an association starts there, and no construct with ompx_hold has it.
bool presence_disassociate(struct device *device, const void *host);

void presence_print(struct device *device);

#endif
