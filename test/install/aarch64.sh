# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# Ferry cross-builds for aarch64, and its simulator runs regions there, under qemu-user.
# REQUIRES: full
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

SYSROOT=$BUILD/sysroot
clone source
cd source
follow installing.md#for-an-aarch64-host:sh >&2

# CHECK: Machine: AArch64
llvm-readelf --file-header "$PREFIX/lib/libferry.so.0"

# The compiler runs on this machine, and so do the two parts of Ferry that it calls.
for file in lib/libferry-plugin.so libexec/ferry/simulator/check; do
  cp "$BUILD/$file" "$PREFIX/lib/ferry/$file"
done

# usage: emulate ARCH SOURCE [FLAG...]
emulate() {
  "$PREFIX/bin/ferry-cc" --target=aarch64-linux-gnu --sysroot="$SYSROOT" -fuse-ld=lld -O2 \
    -Itest/support -DWARP_SIZE=32 --offload-arch="$1" "${@:2}" -o program
  qemu-aarch64 -L "$SYSROOT" ./program
}

# CHECK: 500500 from amdgcn code on simulator
emulate sim-amdgcn test/driver/Inputs/sum.c

# Barriers and shuffles switch fibers with values in all kinds of registers.
emulate sim-nvptx test/run/device/reduction_mixed.c

# The signal's handler leaves by switching fibers.
# CHECK: error: {{.*}} it overflowed its stack
if emulate sim-nvptx test/errors/stack_overflow.c 2>&1; then exit 1; fi
