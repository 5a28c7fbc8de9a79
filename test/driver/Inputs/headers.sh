#!/usr/bin/env bash
# usage: headers.sh BUILD
set -euo pipefail
cd "$1/include"
mapfile -t flags < <(grep -o -- '-isystem[^ ]*' ../mpi.flags)
flags+=(-I. -pedantic -Wundef -Wall -Wextra -Werror -fsyntax-only -DOMPI_SKIP_MPICXX)
for header in ferry/*.h ferry.h; do
  echo "$header"
  for compiler in "gcc -std=c11 -xc" "g++ -std=c++11 -xc++" "clang-22 -std=c11 -xc" \
    "clang-22 -std=c11 -fopenmp -xc" "clang++-22 -std=c++11 -fopenmp -xc++"; do
    echo "#include <$header>" | $compiler "${flags[@]}" -
  done
done
