"""Adds up the test cases in Meson's log, and fails unless some ran and all passed."""

import json
import re
import sys
from pathlib import Path


def main(log: Path) -> int:
    passed = failed = 0
    for line in log.read_text().splitlines():
        program = json.loads(line)
        cases = re.findall(r"^(?:not )?ok\b.*", program["stdout"], re.MULTILINE)
        good = sum(case.startswith("ok") and "# SKIP" not in case.upper() for case in cases)
        passed += good
        # A program that crashes or times out fails without saying so.
        failed += max(len(cases) - good, program["result"] != "OK")
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
