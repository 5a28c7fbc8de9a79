// Storage for state.h, icv.h, cancel.h and task.h.
#include "task.h"

__attribute__((visibility("protected")))
__gpu_constant struct ferry_device_environment __ferry_device = {.layout_version =
                                                                     FERRY_LAYOUT_VERSION};

TEAM_SHARED uint8_t __ferry_mode;
TEAM_SHARED bool __ferry_may_nest;
TEAM_SHARED uint32_t __ferry_slot_bytes;
void *TEAM_SHARED __ferry_launch;
TEAM_SHARED bool __ferry_has_partial_regions;
TEAM_SHARED bool __ferry_has_met_critical;
TEAM_SHARED bool __ferry_own_unison[GPU_MAX_THREADS];
TEAM_SHARED struct nesting __ferry_own_nesting[GPU_MAX_THREADS];

TEAM_SHARED bool __ferry_icvs_changed;
TEAM_SHARED struct icvs __ferry_own_icvs[GPU_MAX_THREADS];

bool __ferry_links_cancel;
TEAM_SHARED bool __ferry_has_cancelled;
TEAM_SHARED uint32_t __ferry_meeting;

bool __ferry_links_detach;
TEAM_SHARED bool __ferry_has_ledgers;
TEAM_SHARED uint32_t __ferry_own_ledger[GPU_MAX_THREADS];

#ifdef __AMDGPU__
// Code built without a code object version reads it from here. Clang emits the real one.
__attribute__((weak)) const __gpu_constant uint32_t __oclc_ABI_version = 600;
#endif
