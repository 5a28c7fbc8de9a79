// With every GPU hidden, or no driver at all, OMP_TARGET_OFFLOAD decides what happens.
// REQUIRES: O2, nvptx
// RUN: %compile

// DEFINE: %{no-gpu} = env FERRY_DEVICE=cuda CUDA_VISIBLE_DEVICES=
// DEFINE: %{exactly} = FileCheck %s --match-full-lines --implicit-check-not={{.}}

// RUN: %{no-gpu} not %t 2>&1 | %{exactly} --check-prefixes=CHECK,FATAL
// RUN: env FERRY_DEVICE=host not %t 2>&1 | %{exactly} --check-prefixes=CHECK,FATAL
// RUN: %{no-gpu} env -u OMP_TARGET_OFFLOAD %t 2>&1 | %{exactly} --check-prefixes=CHECK,WHY,HOST
// RUN: env OMP_TARGET_OFFLOAD=disabled %t 2>&1 | %{exactly} --check-prefixes=CHECK,HOST
// RUN: env -u OMP_TARGET_OFFLOAD FERRY_DEVICE=host %t 2>&1 | %{exactly} --check-prefixes=CHECK,HOST

// CHECK: checkpoint
// FATAL: ferry: error: {{.*}}no usable device, and OMP_TARGET_OFFLOAD is mandatory: {{.+}}
// WHY: ferry: no usable device, so target regions run on the host: {{.+}}
// HOST: ran on the host; devices: 0
#include "Inputs/where.h"
