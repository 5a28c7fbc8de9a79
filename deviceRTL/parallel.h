// Parallel regions, as the rest of the runtime sees them.
#ifndef FERRY_PARALLEL_H
#define FERRY_PARALLEL_H

#include "state.h"

int32_t __kmpc_get_hardware_thread_id_in_block(void);
int32_t __kmpc_get_hardware_num_threads_in_block(void);

void __ferry_invoke(void *region, int32_t gtid, void **captures, size_t count);

// Runs parallel regions until the main thread dismisses the workers.
void __ferry_serve_main_thread(void);
void __ferry_dismiss_workers(void);

#endif
