# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# The manual's ways to use an installed Ferry.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

install_moved

# CHECK-COUNT-4: device: simulator
new_project installing.md#with-find_package:cmake
follow installing.md#with-find_package:sh >&2
run build/dot 100

new_project installing.md#with-pkg-config:make
follow installing.md#with-pkg-config:sh 2>warnings >log
diff /dev/null warnings >&2
run ./dot 100

new_project
module() { eval "$(modulecmd bash "$@")"; }
follow installing.md#with-modules:sh >&2
run ./dot 100

new_project installing.md#in-a-project-that-uses-openmp:cmake
follow installing.md#in-a-project-that-uses-openmp:sh >&2
run build/dot 100
