# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# FetchContent builds Ferry from a git URL, for a site's LLVM that has its own offload runtime.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

make_site_llvm
clone ferry
export URL=file://$SCRATCH/ferry
new_project installing.md#with-fetchcontent:cmake
follow installing.md#with-fetchcontent:sh >&2
rm -rf "$SCRATCH/ferry" build/_deps/ferry-{src,build/build}

# CHECK: correct
# CHECK-NEXT: device: simulator
run build/dot 100
# CHECK-NEXT: /llvm/lib/{{.*}}-linux-gnu/libomp.so.5
grep libomp "$SCRATCH/loaded"

# CHECK-COUNT-2: device: simulator
for arch in sim-amdgcn gfx90a; do
  build/_deps/ferry-build/prefix/bin/ferry-cc --offload-arch=$arch -O2 dot.c -o dot
  FERRY_DEVICE=sim run ./dot 100
done
