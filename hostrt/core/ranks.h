// What an MPI launcher tells a process.
#ifndef FERRY_RANKS_H
#define FERRY_RANKS_H

// Its rank on its node. -1 if there is no launcher, or OMP_DEFAULT_DEVICE leaves that no say.
int local_rank(void);

#endif
