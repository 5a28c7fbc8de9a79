# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The pages' programs with MPI print what they show.
# REQUIRES: mpi
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

example where.c moving.md:c moving.md:sh moving.md:text
example ring.c communication.md:c communication.md:sh communication.md:text
example sum.c collectives.md:c collectives.md#an-example:sh collectives.md:text

# CHECK-COUNT-3: : correct
follow collectives.md#adasum:sh

# A program may name both archives, and use the MPI's wrapper.
# CHECK-COUNT-3: x[10] = 33
OMPI_CC=ferry-cc mpicc sum.c -lferry-reduce -lferry-collective -o both
mpiexec -n 3 ./both
