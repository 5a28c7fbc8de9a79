// A GPU's bitcode, compiled for this CPU.
#ifndef FERRY_SIM_PROGRAM_H
#define FERRY_SIM_PROGRAM_H

#include "backend/backend.h"
#include "support/util.h"

enum { SIM_MAX_THREADS = 1024 };

struct sim_kernel {
  char *name;
  const struct program *program;
  void (*entry)(void **arguments);
  uint32_t max_threads;
  uint32_t warp_size;
  uint32_t lds_id; // amdgcn: its row in the table of team-shared variables
};

struct sim_variable {
  char *name;
  size_t size;
};

struct program {
  struct LLVMOrcOpaqueLLJIT *jit;
  bool is_amdgcn;
  size_t shared_bytes;
  VECTOR(struct sim_kernel) kernels;
  VECTOR(struct sim_variable) variables;
};

// Finds all that the simulator lacks for the program, but generates no code.
struct status program_read(struct bytes bitcode, struct program *program);
struct status program_compile(struct bytes bitcode, struct program *program);
struct status program_address(const struct program *program, const char *symbol, void **address);
void program_destroy(struct program *program);

#endif
