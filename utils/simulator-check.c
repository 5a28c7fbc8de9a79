// Fails, saying why, if the simulator could not load a file of linked bitcode.
#include "backend/sim/program.h"

#include <llvm-c/Core.h>
#include <stdio.h>

static struct status check(const char *path) {
  LLVMMemoryBufferRef file;
  char *why;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &why))
    return fail(STATUS_FAILED, "%s: %s", path, why);
  struct program program = {0};
  struct status status =
      program_read((struct bytes){LLVMGetBufferStart(file), LLVMGetBufferSize(file)}, &program);
  program_destroy(&program);
  LLVMDisposeMemoryBuffer(file);
  return status;
}

int main(int argc, char **argv) {
  struct status status = argc == 2 ? check(argv[1]) : fail(STATUS_FAILED, "name one file");
  if (status.code != STATUS_OK)
    fprintf(stderr, "ferry: error: cannot link the device code: %s\n", status.text);
  return status.code != STATUS_OK;
}
