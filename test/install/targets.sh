# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# CMake's targets serve each language and the libraries, and say what they cannot serve.
# REQUIRES: mpi
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

install_moved
export CC=$LLVM/bin/clang CXX=$PREFIX/bin/ferry-c++ FC=$LLVM/bin/flang CMAKE_PREFIX_PATH=$PREFIX
project=$ROOT/test/install/Inputs/targets
cmake -S "$project" -B build -DFERRY_ARCH=sim-amdgcn -DCOMPONENT=reduce >&2
cmake --build build >&2

# CHECK: 500500 from amdgcn code on simulator
run build/cxx
# CHECK: on the device T
run build/fortran
# CHECK: correct
mpiexec -n 2 build/jacobi

# CHECK: This Ferry has no library named blas.
if cmake build -DCOMPONENT=blas 2>&1; then exit 1; fi

# CHECK: Ferry needs LLVM 22's compilers, and the C compiler is GNU
new_project installing.md#with-find_package:cmake
if CC=gcc cmake -B build 2>&1; then exit 1; fi
