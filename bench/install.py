"""Installs Hereabouts from a wheel and from git, each into a new environment, and runs the main job elsewhere.

    python -m bench.install [--cold]

The wheel is of the working tree, and git gives the last commit. It needs the package index, and takes some minutes.
"""

import argparse
import ast
import json
import os
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

from examples import campus, sample

ROOT = Path(__file__).resolve().parent.parent

_QUESTIONS = {
    "a cat in Lisbon last summer": "IMG_0001.jpg",
    "what happened here yesterday?": "fair-02.jpg",
    "photos of MPI-INF last December": "winter-01.jpg",
}
_FIND = "import sys, importlib.util as u; print(*(name for name in sys.argv[1:] if not u.find_spec(name)))"


def run(*command: str | Path, folder: Path) -> str:
    """The standard output of a command that must succeed."""
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def imported_by(package: Path) -> set[str]:
    """Every top-level module that a package imports, also inside functions that the main job never calls."""
    nodes = [node for file in package.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module and not node.level]
    return {name.partition(".")[0] for name in names} - set(sys.stdlib_module_names)


def try_out(source: str, folder: Path, photos: Path) -> list[str]:
    """Installs from one source, and returns what is wrong."""
    folder.mkdir()
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    python = programs / "python"
    run(sys.executable, "-m", "venv", "venv", folder=folder)
    run(python, "-m", "pip", "install", source, folder=folder)
    package = Path(run(python, "-c", "import hereabouts; print(hereabouts.__path__[0])", folder=folder).strip())
    print(f"  {sum(file.stat().st_size for file in package.parent.rglob('*')) / 1e6:,.0f} MB with its dependencies")

    absent = run(python, "-c", _FIND, *imported_by(package), folder=folder).split()
    faults = [f"{name} is imported, but was not installed" for name in absent]
    committed = run("git", "ls-tree", "-r", "--name-only", "HEAD", folder=ROOT / "src/hereabouts").splitlines()
    faults += [f"{name} was not installed" for name in committed if not (package / name).exists()]

    hereabouts = (programs / "hereabouts", "--library", "library", "--json")
    added = json.loads(run(*hereabouts, "add", photos, folder=folder))
    faults += [f"skipped {each['path']}: {each['reason']}" for each in added["skipped"]]
    for question, expected in _QUESTIONS.items():
        answer = json.loads(run(*hereabouts, "ask", question, "--at", "{},{}".format(*campus.SQUARE), folder=folder))
        if expected not in [Path(hit["path"]).name for hit in answer["hits"]]:
            faults.append(f"{question!r} did not find {expected}")
    return faults


def main() -> None:
    """Prints each source's faults, and fails if there are any."""
    parser = argparse.ArgumentParser(description="Installs from a wheel and from git, and runs the main job.")
    parser.add_argument("--cold", action="store_true", help="start with an empty cache, and so download the model")
    cold = parser.parse_args().cold
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as name:
        scratch, failed = Path(name), False
        if cold:
            os.environ["HEREABOUTS_CACHE"] = str(scratch / "cache")
        sample.make(scratch / "photos", date.today())
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, folder=scratch)
        for kind, source in (("wheel", str(next(scratch.glob("*.whl")))), ("git", f"git+{ROOT.as_uri()}")):
            print(kind, flush=True)
            started = time.monotonic()
            faults = try_out(source, scratch / kind, scratch / "photos")
            print(*(f"  {line}" for line in faults or [f"works ({time.monotonic() - started:.0f} s)"]), sep="\n")
            failed |= bool(faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
