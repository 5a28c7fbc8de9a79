# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# The Debian package names what it needs, and the example runs from its files alone.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

mkdir build
cp "$BUILD/CPackConfig.cmake" build
follow installing.md#as-a-debian-package:sh >&2
mv build/ferry_*.deb .
rm -r build

# CHECK: Package: ferry
# CHECK-NEXT: Depends: clang-22, clang-tools-22, lld-22, llvm-22, libomp-22-dev, libllvm22,
# CHECK-SAME: libc6 (>= {{.*}}, libomp5
dpkg-deb --field ferry_*.deb Package Depends
# CHECK-NEXT: activate-noawait ldconfig
dpkg-deb --info ferry_*.deb triggers
dpkg-checkbuilddeps -I -d "$(dpkg-deb --field ferry_*.deb Depends)" /dev/null
dpkg-deb --extract ferry_*.deb root
PREFIX=$SCRATCH/root/usr
if grep -rlF "$BUILD/" root || grep -rlIF "$ROOT/" root; then exit 1; fi

# CHECK: correct
# CHECK-NEXT: device: simulator
"$PREFIX/bin/ferry-cc" --offload-arch=sim -O2 "$PREFIX/share/doc/ferry/examples/dot.c" -o dot
run ./dot 100
