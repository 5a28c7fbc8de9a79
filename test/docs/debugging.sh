# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The commands for debugging work, and the simulator words its reports as the H100 did.
# REQUIRES: cuda-toolkit
# RUN: %scenario | FileCheck %s
source "$ROOT/test/docs/Inputs/checkout.sh"

# CHECK: the checker found 0 errors
# CHECK-NOT: fails
# CHECK-COUNT-20: 332833500
# CHECK-NOT: fails
manual starting.md:c >app.c
follow debugging.md#the-checker:sh 2>&1

# Leaves out what depends on the device and the run: names, folders, numbers and their units.
wording() {
  sed -E 's/ on (NVIDIA|simulator).*//; s|[^ ]*/(\w+\.c:)|\1|; s/(0x|offloading_|fault_report.c:|process )\w+/N/g
    s/[0-9.]+ (us|ms|s)\b/T/g; s/ +/  /g; s/ ([0-9.]+|-) / N /g'
}

# usage: shows ADDRESS FILE
# Whether the shape of a kernel counts as waste depends on timing, so those lines are left out.
shows() {
  manual "$1" | grep -v 'waste: .* the kernel' | wording >shown
  wording <"$2" >printed
  if grep -vxFf printed shown >&2; then exit 1; fi
}

ferry-cc -O2 -g -Itest/support -DWARP_SIZE=32 test/errors/fault_report.c -o fault
if ./fault alone 2>report; then exit 1; fi
shows debugging.md#a-fault-on-a-gpu:text report

follow debugging.md#the-profiler:sh 2>report
python3 -m json.tool trace.json >/dev/null
shows debugging.md#the-profiler:text report
