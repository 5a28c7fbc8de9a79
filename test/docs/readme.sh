# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The README's commands work without a GPU or a vendor's toolkit. The suite is only listed.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

# CHECK: (correct)
# CHECK-NEXT: device: simulator
# CHECK: ferry :: docs/readme.sh
# CHECK: (correct)
# CHECK: dot product of 1000 elements: 14955 (correct)
# CHECK: device 0: simulator
LIT_OPTS=--show-tests follow README.md:sh

follow README.md@cmake "s| build | '$BUILD' |" >&2
# CHECK: device 0: simulator
DIR/bin/ferry-info
