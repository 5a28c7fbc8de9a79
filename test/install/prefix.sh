# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# A prefix works after a move, and stays out of a plain Clang's sight.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

cmake --install "$BUILD" --prefix first >/dev/null
first/bin/ferry-cc --offload-arch=sim "$ROOT/examples/dot.c" -o before
mv first "$PREFIX"
PATH=$PREFIX/bin:$PATH

# CHECK: correct
# CHECK-NEXT: device: simulator
run env LD_LIBRARY_PATH="$PREFIX/lib" ./before 100

# CHECK: device 0: simulator
run ferry-info

# CHECK: 500500 from amdgcn code on simulator
ferry-c++ --offload-arch=sim-amdgcn -xc "$ROOT/test/driver/Inputs/sum.c" -o sum
run ./sum

# CHECK: the checker found 0 errors
FERRY_CHECK=1 run ./sum 2>&1

# CHECK: on the device T
ferry-flang --offload-arch=sim "$ROOT/test/install/Inputs/device.f90" -o device
run ./device

# CHECK: the prefix offers:
# CHECK-NEXT: include/ferry.h
# CHECK-NEXT: lib/libferry.so
# CHECK-NEXT: lib/libferry.so.0
# CHECK-NOT: {{.}}
echo 'the prefix offers:'
cd "$PREFIX"
find -L include lib -maxdepth 2 -path '*/ferry' -prune -o -type f ! -name '*.pc' -print | sort
