"""Installs PostGraphile in this folder, and conda-forge's Node if the one on PATH is too old."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from app.errors import OperatorError

FOLDER = Path(__file__).parent
_NODE_MAJOR = 22
_OWN_NODE = FOLDER / ".node"
# npm writes this last.
_INSTALLED = FOLDER / "node_modules" / ".package-lock.json"


def find_node() -> str | None:
    node = shutil.which("node", path=_path())
    if node is None:
        return None
    version = subprocess.check_output([node, "--version"], text=True)
    return node if int(version.lstrip("v").partition(".")[0]) >= _NODE_MAJOR else None


def is_installed() -> bool:
    wanted_since = (FOLDER / "package.json").stat().st_mtime
    return _INSTALLED.exists() and _INSTALLED.stat().st_mtime >= wanted_since and bool(find_node())


def install() -> None:
    if is_installed():
        return
    print(f"Installing PostGraphile in {FOLDER}", flush=True)
    if not find_node():
        spec = f"nodejs {_NODE_MAJOR}.*"
        _run(sys.executable, "-m", "app.db.embedded.download", spec, str(_OWN_NODE))
    _run("npm", "install", "--prefix", str(FOLDER), "--ignore-scripts", "--no-audit", "--no-fund")
    _INSTALLED.touch()


def _path() -> str:
    return os.pathsep.join([str(_OWN_NODE / "bin"), *os.get_exec_path()])


def _run(*command: str) -> None:
    if subprocess.run(command, env=os.environ | {"PATH": _path()}).returncode:
        raise OperatorError(f"Cannot install PostGraphile: `{' '.join(command)}` failed.")


if __name__ == "__main__":
    install()
