// libomp shuts down after libferry, and aborts if a thread calls it then. So a thread that is still
// running constructs while another exits stops short of that.
#ifndef FERRY_ENDING_H
#define FERRY_ENDING_H

// For libferry's destructor.
void note_ending(void);
// Goes just before a construct's call to libomp.
void stop_if_ending(void);

#endif
