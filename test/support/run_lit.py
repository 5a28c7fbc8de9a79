"""Runs lit with the given arguments, and ends with the line `N passed, N failed`."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

# A bundle has its own copy of lit on PYTHONPATH.
LIT = "import sys; sys.path.append('/usr/lib/llvm-22/utils/lit'); import lit.main; lit.main.main()"
PASSED = ("PASS", "XFAIL")
NOT_RUN = ("UNSUPPORTED", "EXCLUDED", "SKIPPED")
MOST_REPEATED = 5
LAST_LINES = 8


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [sys.executable, "-c", LIT, "--verbose", "--output", str(report), *sys.argv[1:]]
        status = subprocess.run(command, check=False).returncode
        if report.exists():
            tests = json.loads(report.read_text())["tests"]
            # A log that is cut short still has these.
            for test in [t for t in tests if t["code"] not in PASSED + NOT_RUN][:MOST_REPEATED]:
                print(test["name"], *test["output"].splitlines()[-LAST_LINES:], sep="\n  ")
            codes = Counter(test["code"] for test in tests)
            passed = sum(codes[code] for code in PASSED)
            failed = codes.total() - passed - sum(codes[code] for code in NOT_RUN)
            print(f"{passed} passed, {failed} failed")
    return status


if __name__ == "__main__":
    sys.exit(main())
