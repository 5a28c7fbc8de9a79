// OMPT's callbacks for devices. The tool registers them with libomp, which hands them on.
#ifndef FERRY_OMPT_CALLBACKS_H
#define FERRY_OMPT_CALLBACKS_H

// Starts libomp, and does nothing more unless that has a tool.
void tool_connect(void);

#endif
