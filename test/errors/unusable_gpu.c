// A GPU that the program cannot use, shown by a test double of the driver.
// REQUIRES: compiler, sim, nvptx, O2
// RUN: mkdir -p %t.double %t.old
// RUN: %clang -shared -fPIC -I%root/hostrt %S/Inputs/cuda_double.c %S/Inputs/cuda_double_stubs.c \
// RUN:   -o %t.double/libcuda.so.1
// RUN: %clang -shared -fPIC -I%root/hostrt %S/Inputs/cuda_double.c -o %t.old/libcuda.so.1

// DEFINE: %{double} = env -u FERRY_DEVICE LD_LIBRARY_PATH=%t.double
// DEFINE: %{default} = %{double} env -u OMP_TARGET_OFFLOAD
// DEFINE: %{exactly} = FileCheck %s --match-full-lines --implicit-check-not={{.}}
// DEFINE: %{fatal} = not %t 2>&1 | %{exactly} --check-prefixes=CHECK,FATAL
// DEFINE: %{on-host} = %t 2>&1 | %{exactly} --check-prefixes=CHECK,WHY,HOST

// CHECK: checkpoint
// FATAL: ferry: error: {{.*}}no usable device, and OMP_TARGET_OFFLOAD is mandatory: {{.*}}[[WHY]]
// WHY: ferry: no usable device, so target regions run on the host: {{.*}}[[WHY]]

// RUN: %ferry-cc --offload-arch=gfx90a -I%support -DWARP_SIZE=64 %s -o %t
// DEFINE: %{another-gpu} = \
// DEFINE:   '-DWHY=was built for gfx90a, not for Test Double; rebuild it with --offload-arch=sm_90'
// RUN: %{double} %{fatal} %{another-gpu}
// RUN: %{default} %{on-host} %{another-gpu}
// RUN: %{double} OMP_TARGET_OFFLOAD=disabled %t 2>&1 | %{exactly} --check-prefixes=CHECK,HOST
// RUN: %{default} FERRY_DEVICE=host %t 2>&1 | %{exactly} --check-prefixes=CHECK,HOST

// RUN: %{double} FERRY_DEVICE=cuda DOUBLE_GPUS=0 %{fatal} '-DWHY=the NVIDIA driver shows no GPU'
// RUN: %{default} FERRY_DEVICE=cuda DOUBLE_GPUS=0 %{on-host} '-DWHY=the NVIDIA driver shows no GPU'
// RUN: %{double} FERRY_DEVICE=cuda DOUBLE_INIT=999 %{fatal} \
// RUN:   '-DWHY=the double was told to fail (CUDA error 999)'
// RUN: %{double} DOUBLE_SM=61 %{fatal} '-DWHY=Test Double is sm_61, and Ferry needs sm_70 or later'
// RUN: env FERRY_DEVICE=cuda LD_LIBRARY_PATH=%t.old not %t 2>&1 \
// RUN:   | %check --check-prefixes=CHECK,OLD
// OLD-NEXT: ferry: error: {{.*}} the NVIDIA driver is too old: it lacks cu

// RUN: %ferry-cc --offload-arch=gfx90a -fopenmp-force-usm -I%support -DWARP_SIZE=64 %s -o %t
// RUN: %{double} %{fatal} \
// RUN:   '-DWHY=memory on this system (that takes HMM or ATS; on an AMD GPU, HSA_XNACK=1)'

// A program for the simulator alone stops beside a GPU under any policy, unless that is asked for.
// RUN: %compile
// RUN: %{default} not %t 2>&1 | %check --check-prefixes=CHECK,STOPS
// STOPS-NEXT: ferry: error: {{.*}}built for the simulator alone, {{.*}} a GPU (Test Double);
// STOPS-SAME: rebuild it with --offload-arch=sm_90, or set FERRY_DEVICE=sim
// STOPS-NOT: ran on
// RUN: %{double} FERRY_DEVICE=sim %t 2>&1 | %{exactly} --check-prefixes=CHECK,SIM
// RUN: %{double} DOUBLE_GPUS=0 %t 2>&1 | %{exactly} --check-prefixes=CHECK,SIM
// SIM: ferry: running on the simulator, {{.+}}
// SIM: ran on a device; devices: 1

// HOST: ran on the host; devices: 0
#include "Inputs/where.h"
