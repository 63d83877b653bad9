"""Runs Namesakes from a clone. It needs only Python, and makes its own environment in `.venv`.

python tasks.py example [OPTION...]   find who is who in the example; options go to `namesakes run`
python tasks.py test [OPTION...]      run the tests; options go to pytest
python tasks.py check                 run ruff and mypy, and check the direction of imports
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)

# Wheels only, so that no compiler is needed. The tests' reference scorer has no wheel,
# but it is plain Python.
INSTALLS = {
    "product": ["--only-binary", ":all:", "-e", "."],
    "dev": ["--only-binary", ":all:", "--no-binary", "neleval", "-e", ".[dev]"],
}
# A file's tests stay in one process and in their order, so that they share its costly fixtures.
SIDE_BY_SIDE = ["--numprocesses", "auto", "--dist", "loadfile", "--no-loadscope-reorder"]


def run(*command):
    """Run a command in the repository's root, and stop if it fails."""
    if status := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(status)


def run_module(*arguments):
    run(PROGRAMS / "python", "-m", *arguments)


def install(what):
    """Make the environment, unless it was made from this `pyproject.toml` in this place."""
    stamp = ENVIRONMENT / f"installed-{what}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}; this takes about a minute, once.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        run(sys.executable, "-m", "venv", ENVIRONMENT)
    quietly = ["--quiet", "--disable-pip-version-check", "--no-warn-script-location"]
    run_module("pip", "install", *quietly, "--no-compile", *INSTALLS[what])
    stamp.write_text(wanted)


def main(task=None, *options):
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Namesakes needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if task == "example":
        install("product")
        run_module("namesakes", "run", "--example", "-o", "example-project", *options)
    elif task == "test":
        install("dev")
        run_module("pytest", *SIDE_BY_SIDE, *options)
    elif task == "check":
        install("dev")
        run_module("ruff", "check", ".")
        run_module("ruff", "format", "--check", ".")
        run_module("mypy")
        run(PROGRAMS / "lint-imports", "--no-cache")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
