"""Runs the manual's commands. Each kind that cannot run in a test has its own check."""

import argparse
import asyncio
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from contextlib import asynccontextmanager
from unittest.mock import patch

import pytest
import yaml
from packaging.requirements import Requirement
from typer.main import get_command
from typer.testing import CliRunner

from app.cli.main import cli
from tests.cli.commands import CHECKOUT, MERCATO
from tests.docs.operations import check_answer

_DEFAULT_ADDRESS = "http://127.0.0.1:8000"
_succeeded = set()


async def run_commands(text, scene, learnt):
    for line in filter(None, text.replace("\\\n", " ").splitlines()):
        rules = [(rule, match) for start, rule in _RULES if (match := re.match(start, line))]
        assert rules, f"No rule in tests/docs/shell.py covers: {line}"
        rule, match = rules[0]
        await rule(line, _words(line[match.end() :], scene), scene, learnt)


def _variables(scene):
    values = {name.upper(): str(value) for name, value in scene.values.items()}
    return values | {"TOKEN": scene.buyer.token, "SERVER": scene.url, "no_proxy": "127.0.0.1"}


def _words(text, scene):
    """`[--option a|b]` is read as `--option a`."""
    words = shlex.split(text, comments=True)
    plain = [re.sub(r"^\[(?=--)|(\|\w+)*\]$", "", word) for word in words]
    return [_variables(scene).get(word[1:], word) if word[:1] == "$" else word for word in plain]


@asynccontextmanager
async def started(scene, *command, **variables):
    process = await asyncio.create_subprocess_exec(
        *command,
        env=os.environ | _variables(scene) | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    try:
        async with asyncio.timeout(60):
            yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()


async def _bash(line, words, scene, learnt):
    async with started(scene, "bash", "-euc", line) as process:
        output, _ = await process.communicate()
    assert process.returncode == 0, output
    return output


def _as_tested(curl, scene):
    assert re.findall(r"https?://[^/\s\"']+", curl) == [_DEFAULT_ADDRESS]
    command = curl.replace(_DEFAULT_ADDRESS, scene.url)
    return command.replace("curl", "exec curl -sS --fail-with-body", 1)


async def _curl(line, words, scene, learnt):
    before = set(scene.folder.iterdir())
    output = await _bash(_as_tested(line, scene), words, scene, learnt)
    if "/graphql" in line:
        check_answer(json.loads(output))
    else:
        assert output or any(file.stat().st_size for file in set(scene.folder.iterdir()) - before)


async def _curl_stream(line, words, scene, learnt):
    async with started(scene, "bash", "-euc", _as_tested(line, scene)) as process:
        opening = await process.stdout.readuntil(b"\n\n")
        await scene.cause_event()
        learnt["output"] = (opening + await process.stdout.readuntil(b"\n\n")).decode()
    check_answer(json.loads(learnt["output"].partition("data: ")[2]))


async def _mercato(line, words, scene, learnt):
    """`run.py` passes its arguments to this command. The demo is the server of these tests."""
    if words == ["demo"] or tuple(words) in _succeeded:
        return
    if words[0] == "serve":
        async with started(scene, sys.executable, *MERCATO, *words) as process:
            url = (await process.stdout.readuntil(b"/graphql")).split()[-1].decode()
            response = await scene.buyer.http.post(url, json={"query": "{ positions { code } }"})
        check_answer(response.json())
    else:
        result = await asyncio.to_thread(CliRunner().invoke, cli, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
    _succeeded.add(tuple(words))


async def _agent(line, words, scene, learnt):
    script, token = CHECKOUT / line.split()[1], scene.seats["the agent"].token
    async with started(scene, sys.executable, script, *words, TOKEN=token) as process:
        assert await process.stdout.readline() == b"Following.\n"


class _Parsed(BaseException):
    pass


async def _benchmark(line, words, scene, learnt):
    """Its module is started, and stopped as soon as its parser has taken the options."""
    script = CHECKOUT.joinpath("benchmarks", *words[0].split("."), "__main__.py")
    assert "parse_args(" in script.read_text()
    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser, _=None):
        parser.allow_abbrev = False
        raise _Parsed(parse(parser, words[1:]))

    with patch("argparse.ArgumentParser.parse_args", parse_and_stop), pytest.raises(_Parsed):
        runpy.run_path(str(script), run_name="__main__")


async def _tests(line, words, scene, learnt):
    paths = [CHECKOUT / word for word in words if "/" in word]
    assert all(path.exists() for path in paths)
    folders = [path if path.is_dir() else path.parent for path in paths]
    source = "".join(file.read_text() for folder in folders for file in folder.glob("*.py"))
    for variable in re.findall(r"(\w+)=", line):
        assert f'"{variable}"' in source
    if "-k" in words:
        assert re.search(rf"def test_\w*{words[words.index('-k') + 1]}", source)


async def _npm(line, words, scene, learnt):
    """CI installs each of these packages, and it or the tests run their scripts."""
    at = words.index("--prefix")
    folder, (verb, *rest) = CHECKOUT / words[at + 1], words[:at] + words[at + 2 :]
    package = json.loads((folder / "package.json").read_text())
    if verb == "ci":
        assert (folder / "package-lock.json").exists()
    elif verb != "install":
        assert (rest[0] if verb == "run" else verb) in package["scripts"]


async def _pip(line, words, scene, learnt):
    """CI installs the product by this very command, and the tests' pins have the rest."""
    if words[-1] == ".":
        assert shlex.join(["install", *words]) in (CHECKOUT / ".ci/run").read_text()
        return
    pins = dict(re.findall(r"^(\S+)==(\S+)", (CHECKOUT / "constraints.txt").read_text(), re.M))
    for wanted in map(Requirement, words):
        assert pins[wanted.name] in wanted.specifier


async def _docker(line, words, scene, learnt):
    services = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())["services"]
    match words:
        case ["compose", "exec", service, "mercato", name, *arguments]:
            assert service in services
            get_command(cli).commands[name].make_context(name, arguments)
        case ["compose", "cp", source, _]:
            service, _, path = source.partition(":")
            assert any(path.startswith(each.split(":")[1]) for each in services[service]["volumes"])
        case ["run", *options]:
            dockerfile = (CHECKOUT / "Dockerfile").read_text()
            for option, instruction in (("-p", "EXPOSE"), ("-v", "VOLUME")):
                inside = options[options.index(option) + 1].rpartition(":")[2]
                assert re.search(rf"^{instruction} .*{inside}", dockerfile, re.M)
        case _:
            assert words in (["compose", "up", "-d"], ["build", "-t", "mercato", "."])


_RULES = (
    (r"curl -N ", _curl_stream),
    (r"curl ", _curl),
    (r"(\w+=\S+ )*python3 run\.py test\b", _tests),
    (r"(MERCATO_DATABASE_URL= )?(mercato|python3 run\.py) ", _mercato),
    (r"python examples/python/agent\.py ", _agent),
    (r"(\.venv/bin/)?python -m benchmarks\.", _benchmark),
    (r"npm ", _npm),
    (r"pip install ", _pip),
    (r"docker ", _docker),
    (r"\(umask ", _bash),
)
