# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The commands that pack the suite for a GPU work. Each packs one test, which the simulator runs.
# REQUIRES: cuda-toolkit
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

export LIT_OPTS='--filter=O2.*run/device/barrier.c' XZ_OPT=-0
# A bundle is packed for a GPU node, so it lacks the simulator.
export LD_LIBRARY_PATH=$BUILD/lib

# CHECK: Packed
# CHECK: 1 passed, 0 failed
follow amd.md#testing-on-a-gpu:sh

# CHECK: Packed
# CHECK: 1 passed, 0 failed
follow building.md@utils/bundle
DIR/run
