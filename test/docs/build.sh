# shellcheck shell=bash source=test/support/scenario.sh
# The manual's build, with CMake's default generator, gives compilers that work.
# REQUIRES: full
# RUN: %scenario | FileCheck %s
source "$ROOT/test/support/scenario.sh" ferry-build

clone source
cd source
follow building.md#ferry:sh >&2

# CHECK: correct
# CHECK-NEXT: device: simulator
build/bin/ferry-cc --offload-arch=sim examples/dot.c -o dot
./dot 100
