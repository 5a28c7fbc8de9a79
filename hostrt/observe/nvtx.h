// NVTX ranges around operations and their copies, so that NVIDIA's tools show source lines.
#ifndef FERRY_NVTX_H
#define FERRY_NVTX_H

// Does nothing unless such a tool has started the program.
void nvtx_start(void);

#endif
