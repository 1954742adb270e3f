"""Runs one of this package's modules in a process of its own."""

import os
import sys
from pathlib import Path

import app


def python_module(name: str, *arguments: str | Path) -> tuple[list[str], dict[str, str]]:
    """The command and environment that run the module from this very copy of Mercato."""
    search_path = [str(Path(app.__file__).parent.parent), os.environ.get("PYTHONPATH")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, search_path))}
    return [sys.executable, "-P", "-m", name, *map(str, arguments)], environment
