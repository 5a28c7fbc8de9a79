"""usage: fail_each.py STEP COMMAND...

Runs the command with FAIL_AT=1, 1+STEP, ... until nothing is injected. Each run has to give the
right result, or one error and status 1.
"""

import itertools
import os
import subprocess
import sys
from collections import Counter

outcomes: Counter[str] = Counter()
for victim in itertools.count(1, int(sys.argv[1])):
    environment = os.environ | {"FAIL_AT": str(victim)}
    run = subprocess.run(
        sys.argv[2:], env=environment, capture_output=True, text=True, timeout=60, check=False
    )
    errors = run.stderr.count("ferry: error: ")
    if run.returncode == 1 and errors == 1 and "injected" in run.stderr:
        outcomes["reported"] += 1
    elif run.returncode or errors or "from the device\nright" not in run.stdout:
        outcomes["wrong"] += 1
        print(f"FAIL_AT={victim}: status {run.returncode}\n{run.stdout}{run.stderr}")
    elif "with 0 devices" in run.stdout and "run on the host" not in run.stderr:
        outcomes["wrong"] += 1
        print(f"FAIL_AT={victim}: it ran on the host, and did not say so")
    elif "injected" in run.stderr:
        outcomes["recovered"] += 1
    else:
        break
print(*(f"{outcomes[kind]} {kind}" for kind in ("reported", "recovered", "wrong")), sep=", ")
