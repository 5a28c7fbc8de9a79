# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# Where apt lacks the archive with LLVM 22, the set-up says how to add it, and installs nothing.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

mkdir bin
ln -s /bin/false bin/dpkg-query
ln -s /bin/false bin/apt-cache
ln -s /bin/echo bin/apt-get
ln -s /usr/bin/env bin/sudo

# CHECK: Ferry needs these Debian packages: clang-22
# CHECK-NEXT: update
# CHECK-NEXT: apt knows no clang-22
# CHECK-NEXT: bookworm-security
# CHECK-NOT: install
if PATH=$PWD/bin:$PATH "$ROOT/utils/setup" </dev/null 2>&1; then exit 1; fi
