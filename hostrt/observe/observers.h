// The listeners of core/event.h. Each has files of its own in this folder.
#ifndef FERRY_OBSERVERS_H
#define FERRY_OBSERVERS_H

// Starts those that the environment asks for, when the library is loaded.
void observers_start(void);

#endif
