# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The programs that measure the libraries build as the page on scaling says.
# REQUIRES: mpi
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

for name in primitives proxy comm relaunch; do
  cp "bench/libraries/$name.c" ring.c
  follow communication.md:sh '1!d; s| &&.*| -Ibench/libraries|'
done

# CHECK-COUNT-2: ferry-cc
python3 bench/libraries/elementwise.py --help
python3 bench/libraries/reduce.py --help
