# shellcheck shell=bash source=test/support/scenario.sh
# Enters a stand-in for a built checkout, in which the manual's commands may write. Programs run on
# the simulator, whichever GPU they are built for.
source "$ROOT/test/support/scenario.sh" ferry-manual

# Python's caches come and go as other tests run.
(cd "$ROOT" && find examples test utils -name __pycache__ -prune -o ! -type d \
  -exec cp -P --parents -t "$SCRATCH" {} +)
mkdir build
ln -s "$ROOT/bench" .
ln -s "$BUILD"/{bin,examples,include,lib,libexec,mpi.flags,share,venv} build
# Other tests are using the build.
ln -sf /bin/true utils/setup

export FERRY_ARCH=sim FERRY_DEVICE=sim PATH=$PWD/build/bin:$PATH PYTHONPATH=$ROOT/test/support

# usage: example FILE SOURCE COMMANDS OUTPUT
# Saves a program as FILE, and compares what its commands print with the manual.
example() {
  manual "$2" >"$1"
  follow "$3" >output
  manual "$4" | diff - output
}
