// The most threads that a team of a kernel may have.
#include "kernel.h"

#include <stdio.h>

static bool is_amdgcn(LLVMValueRef kernel) {
  return LLVMGetFunctionCallConv(kernel) == LLVMAMDGPUKERNELCallConv;
}

int warp_size_of(LLVMValueRef kernel) { return is_amdgcn(kernel) ? 64 : 32; }

// A clause that gives Clang's default looks like none, but the host sees it. A launch bound also
// sets the least number of teams.
int threads_or_bound(LLVMValueRef kernel, int wanted) {
  int bound = setting_of(kernel, SETTING_MAX_THREADS);
  bool is_default =
      bound == (is_amdgcn(kernel) ? 256 : 128) && !setting_of(kernel, SETTING_MIN_TEAMS);
  return is_default ? wanted : bound;
}

static void set_bound(LLVMValueRef kernel, const char *name, const char *prefix, int threads) {
  char text[32];
  snprintf(text, sizeof text, "%s%d", prefix, threads);
  set_attribute(kernel, name, text);
}

LLVMValueRef bound_threads(LLVMValueRef kernel, int threads) {
  set_bound(kernel, "omp_target_thread_limit", "", threads);
  if (is_amdgcn(kernel))
    set_bound(kernel, "amdgpu-flat-work-group-size", "1,", threads);
  else
    set_bound(kernel, "nvvm.maxntid", "", threads);
  return with_setting(kernel, SETTING_MAX_THREADS, threads);
}

// Clang heeds `num_threads` only on a region that is all of the kernel. Elsewhere, threads beyond
// it would idle, and the others would have to do without the hardware's barrier.
void narrow_team(LLVMValueRef kernel, const struct nest *nest) {
  int threads = nest->threads_asked;
  if (!nest->minds_limit && threads > 0 && threads < setting_of(kernel, SETTING_MAX_THREADS))
    LLVMSetInitializer(environment_of(kernel), bound_threads(kernel, threads));
}
