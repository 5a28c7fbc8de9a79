// libLLVM's static objects are destroyed by exit handlers, which it registers as it is loaded and
// as it compiles. Handlers run last to first, so the program's earlier ones come after that, as do
// its destructor functions. Code that has been compiled still runs then, but compiling would hang.
#ifndef FERRY_JIT_LIFETIME_H
#define FERRY_JIT_LIFETIME_H

#include "support/status.h"

// These two go around each compilation. The first fails if it is too late for one.
struct status begin_compiling(void);
void end_compiling(void);

#endif
