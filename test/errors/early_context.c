// A lone GPU gets its context before main, and a failure to make it is reported on first use. Of
// several GPUs, only the one in use is asked. The driver is a test double that makes no context.
// REQUIRES: cuda-toolkit, nvptx, O2
// RUN: mkdir -p %t.double
// RUN: %clang -shared -fPIC -I%root/hostrt %S/Inputs/cuda_double.c %S/Inputs/cuda_double_stubs.c \
// RUN:   -o %t.double/libcuda.so.1
// RUN: %ferry-cc --offload-arch=sm_90 -I%support -DWARP_SIZE=32 %s -o %t

// DEFINE: %{double} = env -u FERRY_DEVICE LD_LIBRARY_PATH=%t.double DOUBLE_TRACE=1
// DEFINE: %{exactly} = FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: %{double} not %t 2>&1 | %{exactly} --check-prefixes=EARLY,CHECK,USE -DGPU=0
// RUN: %{double} DOUBLE_GPUS=2 OMP_DEFAULT_DEVICE=1 not %t 2>&1 \
// RUN:   | %{exactly} --check-prefixes=CHECK,USE -DGPU=1
//
// compute-sanitizer has to come first, and is a preloaded library.
// RUN: %clang -shared -fPIC %S/Inputs/preloaded.c -o %t.double/tool.so
// RUN: %{double} NV_SANITIZER_INJECTION_TRANSPORT_TYPE=uds not env LD_PRELOAD=%t.double/tool.so \
// RUN:   %t 2>&1 | %{exactly} --check-prefixes=TOOL,EARLY,CHECK,USE -DGPU=0
//
// Under a launcher that is the rank's, unless a context is current.
// RUN: %{double} DOUBLE_GPUS=4 SLURM_LOCALID=6 not %t 2>&1 \
// RUN:   | %{exactly} --check-prefixes=CHECK,USE -DGPU=2
// RUN: %{double} DOUBLE_GPUS=4 SLURM_LOCALID=6 DOUBLE_CURRENT=1 not %t 2>&1 \
// RUN:   | %{exactly} --check-prefixes=CHECK,USE -DGPU=1
//
// RUN: %{double} OMP_TARGET_OFFLOAD=disabled %t 2>&1 | %{exactly} --check-prefixes=CHECK,HOST

// TOOL: the tool starts
// EARLY: context on GPU 0
// CHECK: checkpoint
// USE: context on GPU [[GPU]]
// USE: ferry: error: {{.*}}cannot open the device: the double was told to fail (CUDA error 2)
// HOST: ran on the host; devices: 0
#include "Inputs/where.h"
