"""What a test needs of Node.js. It is skipped without that, except in CI."""

import os
import shutil

import pytest

from tests.cli.commands import CHECKOUT


def missing(reason):
    (pytest.fail if os.environ.get("TOOLS_REQUIRED") else pytest.skip)(reason)


def require_packages(folder):
    if not shutil.which("node"):
        missing("This needs Node.js 20 or later.")
    if not (CHECKOUT / folder / "node_modules").is_dir():
        missing(f"This needs its packages: npm install --prefix {folder}")
    return CHECKOUT / folder
