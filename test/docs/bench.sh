# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The commands that measure work, for one small case and without the other runtimes.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

mkdir -p STOCK_DIR/run
touch STOCK_DIR/run/with
# The folder is packed for a GPU node, so it lacks the simulator.
export LD_LIBRARY_PATH=$BUILD/lib

# CHECK: malloc {{ *[0-9]}}
# CHECK: malloc@{{[0-9]+ +[0-9]}}
follow performance.md:sh "s|#.*|--ferry '$BUILD' --arch sim --runtimes ferry --only malloc|"
test -s sweep.png

# CHECK: STOCK_DIR/cc must
follow performance.md@bench/compare
