"""Keeps the checkout's virtual environment ready, with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def prepare(extra: str) -> None:
    """Makes `.venv` unless there is one, and installs Hereabouts in it unless `pyproject.toml` is as it was."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            f"Hereabouts needs Python 3.11 or later, and this is {sys.version.split()[0]}: run it with a newer one."
        )
    stamp = VENV / f"hereabouts-{extra}.stamp"
    # The checkout's path counts too, because an environment does not survive a move.
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Hereabouts and what it needs in {VENV}. This is done once.", file=sys.stderr, flush=True)
    venv_remedy = f"Delete {VENV} and try again. On Debian and Ubuntu, install the package python3-venv first."
    if not PYTHON.exists():
        _run([sys.executable, "-m", "venv", VENV], venv_remedy)
    if subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        _run([PYTHON, "-m", "ensurepip"], venv_remedy)
    install = ["install", "--quiet", "--disable-pip-version-check", "--editable", f".[{extra}]"]
    _run([PYTHON, "-m", "pip", *install], "pip gives the cause above. If it is the connection, just try again.")
    stamp.write_text(wanted)


def _run(command: "list[str | Path]", remedy: str) -> None:
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(f"The set-up failed. {remedy}")
