# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# An installed Ferry builds for an NVIDIA GPU, also where LLVM has a device runtime of its own.
# REQUIRES: cuda-toolkit
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

install_moved
make_site_llvm
export ARCH=sm_90 FERRY_DEVICE=sim PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig

# CHECK: device: simulator
new_project installing.md#with-pkg-config:make
sed -i s/ferry-simulator/ferry/ Makefile
make CC="'$LLVM/bin/clang' --offload-arch=$ARCH" >&2
run ./dot 100

# This library does not link without the flags for NVIDIA's libm.
# CHECK: success: 0.5
new_project installing.md#with-find_package:cmake
sed -i s/Ferry::ferry/Ferry::elementwise/ CMakeLists.txt
manual elementwise.md:c >dot.c
follow installing.md#with-find_package:sh >&2
run build/dot
