# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# The manual's build for a site's LLVM runs the example once the source and the build are gone.
# REQUIRES: full
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

make_site_llvm
clone source
(cd source && follow installing.md#into-a-prefix:sh >&2)
rm -rf source

# CHECK: correct
# CHECK-NEXT: device: simulator
"$PREFIX/bin/ferry-cc" --offload-arch=sim -O2 "$PREFIX/share/doc/ferry/examples/dot.c" -o dot
run ./dot 100
