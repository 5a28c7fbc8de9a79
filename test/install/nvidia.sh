# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# An installed Ferry builds for an NVIDIA GPU, also where LLVM has a device runtime of its own.
# REQUIRES: cuda-toolkit
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

install_moved
make_site_llvm
export ARCH=sm_90 FERRY_DEVICE=sim PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig

# CHECK: device: simulator
new_project 'With pkg-config'
sed -i s/ferry-simulator/ferry/ Makefile
make CC="'$LLVM/bin/clang' --offload-arch=$ARCH" >&2
run ./dot 100

# This library does not link without the flags for NVIDIA's libm.
# CHECK: success: 0.5
new_project 'With find_package'
sed -i s/Ferry::ferry/Ferry::elementwise/ CMakeLists.txt
code c <"$ROOT/docs/elementwise.md" >dot.c
follow 'With find_package'
run build/dot
