# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The checker prints what the manual shows.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

# CHECK: 13 examples, 0 wrong
test/docs/Inputs/run-examples ferry-cc debugging.md#the-checker:c debugging.md#the-checker:text
