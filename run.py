#!/usr/bin/env python3
"""Runs Mercato from a checkout, with nothing but Python installed.

python3 run.py demo                 any `mercato` command
python3 run.py test [ARGUMENTS]     pytest; with no arguments, every test in parallel
"""

import hashlib
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (this file is the one that older versions run)
    sys.exit("Mercato needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
CONSTRAINTS = ROOT / "constraints.txt"
IN_PARALLEL = [
    "--numprocesses=logical",
    "--maxprocesses=4",
    "--dist=loadgroup",
    "--no-loadscope-reorder",
]


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install(dev=True)
        os.chdir(ROOT)
        # The tests start many processes, and each would compile the whole source again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.execv(PYTHON, [str(PYTHON), "-m", "pytest", *(arguments[1:] or IN_PARALLEL)])
    install(dev=False)
    os.execv(PYTHON, [str(PYTHON), "-P", "-m", "app.cli", *arguments])


def install(*, dev: bool) -> None:
    """Bring .venv up to date, unless it already is."""
    stamp = VENV / "installed"
    current = fingerprint()
    installed = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if current in installed and ("dev" in installed or not dev):
        return
    print("Installing Mercato's dependencies into .venv ...", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    pip = create_environment()
    run([*pip, "install", "--quiet", "-c", CONSTRAINTS.name, "-e", ".[dev]" if dev else "."])
    stamp.write_text(current + (" dev" if dev else ""))


def fingerprint() -> str:
    # The checkout's path counts too, because the environment points to it.
    inputs = [bytes(ROOT), (ROOT / "pyproject.toml").read_bytes(), CONSTRAINTS.read_bytes()]
    return hashlib.sha256(b"\0".join(inputs)).hexdigest()


def create_environment() -> list[str]:
    """Create .venv if need be, and return the command of a pip that installs into it."""
    if find_spec("ensurepip"):
        options, pip = [], [str(PYTHON), "-m", "pip"]
    elif find_spec("pip"):  # Debian and Ubuntu package ensurepip apart
        options, pip = ["--without-pip"], [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    else:
        sys.exit("This Python has no pip; on Debian or Ubuntu, run: apt install python3-venv")
    if not PYTHON.exists():
        options.append("--clear")  # its Python may have been removed
    if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
        run([sys.executable, "-m", "venv", *options, str(VENV)])
    return [*pip, "--disable-pip-version-check"]


def run(command: list[str]) -> None:
    # Standard output is kept for the command that was asked for.
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode != 0:
        sys.exit("Could not set up .venv; the lines above say why.")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
