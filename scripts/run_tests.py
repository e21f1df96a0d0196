"""Sets everything up and runs the tests: `python3 scripts/run_tests.py [pytest's options]`."""

import subprocess
import sys

from environment import PYTHON, ROOT, prepare

if __name__ == "__main__":
    try:
        prepare("dev")
        sys.exit(subprocess.run([PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=ROOT).returncode)
    except KeyboardInterrupt:
        sys.exit(130)
