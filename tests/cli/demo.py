"""Starts `mercato demo`, and reads what it prints."""

import re
from contextlib import contextmanager
from dataclasses import dataclass

from tests.cli.commands import MERCATO, running


@dataclass
class Demo:
    process: object
    output: str

    @property
    def url(self):
        return re.search(r"^Serving (\S+)/graphql$", self.output, re.MULTILINE)[1]

    @property
    def keys(self):
        return dict(re.findall(r"^ +(\w[\w ]*?) +(mercato_\S+)", self.output, re.MULTILINE))


@contextmanager
def started(*options, **variables):
    with running(*MERCATO, "demo", "--port", 0, *options, **variables) as process:
        yield read_until_serving(process)


def read_until_serving(process):
    output = ""
    while not output.endswith("Ctrl-C stops.\n"):
        output += (line := process.stdout.readline())
        assert line, output + process.stderr.read()
    return Demo(process, output)
