// FERRY_PROFILE: a trace in a file, and at the end a table by source line and a list of waste.
#ifndef FERRY_PROFILE_H
#define FERRY_PROFILE_H

void profile_start(void);

#endif
