"""Ferry's test suite. `utils/test test/run/mapping` runs a part of it.

Tests under run/ and errors/ run once for each variant (an --offload-arch value at -O0 and at
-O2), with OMP_TARGET_OFFLOAD=mandatory. All others run once. Folders named Inputs hold no tests.

Substitutions everywhere:
  %ferry-cc %ferry-c++ %ferry-flang  the built compilers
  %ferry-info                        the built tool
  %clang %clang++                    plain Clang 22
  %build %root                       the build folder and the source tree
  %python                            the Python that runs the tests
  %double                            runs a command on the test double of the HSA library
  %support                           the folder of check.h and the other shared test headers
  %scenario                          runs the test's own file in bash; see support/scenario.sh
  %mpi                               the flags that compile and link with MPI; `mpiexec` runs it
LLVM's tools (FileCheck, split-file, llvm-dis, ...) are on PATH; `not` and `env` are built in.

Substitutions in a variant:
  %compile %compile-c++   build %s into %t, with check.h on the include path and WARP_SIZE
                          defined; more flags and files may follow
  %compile-fortran        the same with ferry-flang, and without WARP_SIZE
  %arch %opt %warp-size   such as sim-nvptx, -O2 and 32
  %triple                 such as nvptx64-nvidia-cuda

A bundle runs the commands that start with %compile when it is packed, and the others on the GPU
node, with FileCheck as its only tool. A test that needs more says `REQUIRES: compiler`.

Features everywhere: compiler (not in a bundle), cuda-toolkit, full, mpi,
onnx (%python has ml_dtypes, onnx and ONNX Runtime), sanitizer (see support/run-bundle).
Features in a variant: sim or gpu, nvptx or amdgcn, O0 or O2.

The variants named double-* are built for an AMD GPU, and run through the HSA back end on the test
double in support/hsa. They have the features gpu, double and their processor, such as gfx90a.
double-apu is a gfx942 that maps in place, and has the feature apu.

The variants named checked-* and seeded-* run the tests under run/ with -g and FERRY_CHECK=1, and
with FERRY_SIM_SEED=1. They have the feature checked or seeded.

Parameters (--param NAME=VALUE):
  build   the build folder; default build/
  arch    the variants' --offload-arch values or doubles, between commas. `@O2` keeps one to that
          level, and `@sample` to a few tests. The default is sim-nvptx,sim-amdgcn,double-gfx90a@O2
          and samples of double-gfx908, double-gfx1100, double-apu, and checked-* and seeded-*.
  full    if set, add the long sweeps, and run on everything gfx908, gfx90a, gfx942, gfx1100,
          checked-nvptx, checked-amdgcn, seeded-nvptx and seeded-amdgcn
  output  where the tests write; default test/ in the build folder
  stage   `compile` or `run`: the half of each test that a bundle needs
"""

import sys
from pathlib import Path

# lit pickles the test format for its workers, so it has to live in an importable module.
sys.path.insert(0, str(Path(__file__).parent / "support"))

import ferry_lit

ferry_lit.configure(globals()["config"], globals()["lit_config"])
