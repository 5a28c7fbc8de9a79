# shellcheck shell=bash source=test/install/Inputs/scenario.sh
# The manual's ways to use an installed Ferry.
# RUN: %scenario | FileCheck %s
source "$ROOT/test/install/Inputs/scenario.sh"

install_moved

# CHECK-COUNT-4: device: simulator
new_project 'With find_package'
follow 'With find_package'
run build/dot 100

new_project 'With pkg-config'
follow 'With pkg-config'
run ./dot 100

new_project 'With modules'
module() { eval "$(modulecmd bash "$@")"; }
follow 'With modules'
run ./dot 100

new_project 'In a project that uses OpenMP'
follow 'In a project that uses OpenMP'
run build/dot 100
