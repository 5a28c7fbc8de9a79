# shellcheck shell=bash
# usage: source scenario.sh NAME
# For tests that follow the manual. Enters an empty folder outside the checkout, named after NAME.
set -euo pipefail

SCRATCH=$(mktemp -d -t "$1.XXXXXX")
trap 'rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH"
export CMAKE_BUILD_PARALLEL_LEVEL=2 OMP_TARGET_OFFLOAD=mandatory

# usage: manual ADDRESS
# Prints a part of the manual. manual.py explains addresses.
manual() { python3 "$ROOT/test/support/manual.py" "$1"; }

# usage: follow ADDRESS [SED-SCRIPT]
# Runs the manual's commands, after the edits that this machine needs.
follow() {
  local commands
  commands=$(manual "$1" | sed -E "${2-}")
  # Within a list such as `a && b`, a failure would not stop the shell.
  eval "${commands// && /; }"
}

# Makes a git repository of the working tree, with the changes that are not yet committed.
clone() {
  git init -q -b main "$1"
  git -C "$1" --work-tree="$ROOT" add -A
  git -C "$1" -c user.name=test -c user.email=test@localhost commit -qm test
  git -C "$1" reset -q --hard
}
