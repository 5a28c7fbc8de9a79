# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The commands that run parts of the suite find tests. They only list them here.
# RUN: %scenario
source "$ROOT/test/docs/Inputs/checkout.sh"

export LIT_OPTS=--show-tests
check='s#$# >list; grep -q " :: " list#'
follow building.md@utils/test "$check"
follow amd.md@utils/test "$check"
follow debugging.md@utils/test "$check"
