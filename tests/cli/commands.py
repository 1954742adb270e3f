"""Runs commands as an operator would."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
MERCATO = ("-m", "app.cli")


def environment(variables):
    inherited = {name: value for name, value in os.environ.items() if "MERCATO_" not in name}
    return inherited | {name: str(value) for name, value in variables.items()}


@contextmanager
def running(*arguments, **variables):
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=CHECKOUT,
        env=environment(variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def python(*arguments, **variables):
    with running(*arguments, **variables) as process:
        output, errors = process.communicate(timeout=120)
    return subprocess.CompletedProcess(arguments, process.returncode, output, errors)


def mercato(*arguments, **variables):
    return python(*MERCATO, *arguments, **variables)


def complaint(result):
    """The one line that a failed command printed."""
    assert result.returncode == 1
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    return line


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()
