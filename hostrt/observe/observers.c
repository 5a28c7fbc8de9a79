#include "observers.h"
#include "core/settings.h"
#include "info.h"

void observers_start(void) { info_choose(settings()->info); }
