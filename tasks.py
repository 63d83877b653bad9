"""Runs Namesakes from a clone. It needs only Python, and makes its own environment in `.venv`.

python tasks.py example [OPTION...]   find who is who in the example; options go to `namesakes run`
python tasks.py test [OPTION...]      run the tests; options go to pytest
python tasks.py check                 run ruff and mypy, and check the direction of imports
"""

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# Where every dependency has a wheel. The README says the same, and `.ci/resolve-wheels` checks it.
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
GLIBC, MACOS = "2.28", "14"  # the oldest
SYSTEMS = {  # each with its name in uv
    "linux-x86_64": "x86_64-manylinux_" + GLIBC.replace(".", "_"),
    "linux-aarch64": "aarch64-manylinux_" + GLIBC.replace(".", "_"),
    "macosx-arm64": "aarch64-apple-darwin",
    "win-amd64": "x86_64-pc-windows-msvc",
}

# Wheels only, so that no compiler is needed. The tests' reference scorer has no wheel,
# but it is plain Python.
WHEELS_ONLY = ["--only-binary", ":all:", "--no-binary", "neleval"]
INSTALLS = {"product": ".", "dev": ".[dev]"}
# A file's tests stay in one process and in their order, so that they share its costly fixtures.
SIDE_BY_SIDE = ["--numprocesses", "auto", "--dist", "loadfile", "--no-loadscope-reorder"]


def numbers(version):
    return [int(number) for number in version.split(".") if number.isdigit()]


def this_machine():
    """The Python, the system that it was built for, and the release of macOS or glibc."""
    python = sysconfig.get_python_version()
    python += "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""
    if sys.platform == "darwin":
        return python, f"macosx-{platform.machine()}", platform.mac_ver()[0]
    library, release = platform.libc_ver()
    return python, sysconfig.get_platform(), release if library == "glibc" else ""


def why_no_wheels(python, system, release):
    """What keeps the dependencies from a machine, if anything is known to."""
    if system == "macosx-x86_64":
        return "This Python is for Intel Macs, and Namesakes needs Apple silicon and its Python."
    if system not in SYSTEMS:
        return f"This Python is for {system}, and Namesakes needs one of {', '.join(SYSTEMS)}."
    if system.startswith("macosx") and numbers(release) < numbers(MACOS):
        return f"This is macOS {release}, and Namesakes needs macOS {MACOS} or later."
    if system.startswith("linux") and numbers(release) < numbers(GLIBC):
        return f"Namesakes needs glibc {GLIBC} or later, which Alpine and older systems lack."
    if python not in PYTHONS:
        return f"This is Python {python}, and Namesakes needs Python {PYTHONS[0]} to {PYTHONS[-1]}."
    return None


def run(*command, advice=None):
    """Run a command in the repository's root, and stop if it fails."""
    if status := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(advice or status)


def run_module(*arguments, advice=None):
    run(PROGRAMS / "python", "-m", *arguments, advice=advice)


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
    cause = why_no_wheels(*this_machine())  # pip is tried anyway, as more wheels may have come
    advice = cause and f"{cause}\nDelete {ENVIRONMENT} before you try another Python."
    options = [*quietly, "--no-compile", *WHEELS_ONLY]
    run_module("pip", "install", *options, "-e", INSTALLS[what], advice=advice)
    stamp.write_text(wanted)


def main(task=None, *options):
    if list(sys.version_info[:2]) < numbers(PYTHONS[0]):
        sys.exit(why_no_wheels(*this_machine()))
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
