# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# Each command that builds the example gives a program that offloads.
# REQUIRES: cuda-toolkit
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

# CHECK-COUNT-3: device: simulator
follow building.md#without-the-wrappers:sh 's|$|; ./a.out 100; rm a.out|'

# CHECK-COUNT-2: device: simulator
follow moving.md@ferry-cc 's|$| examples/dot.c; ./a.out 100; rm a.out|'

# CHECK: device: simulator
follow amd.md#building-and-running:sh
./dot 100
