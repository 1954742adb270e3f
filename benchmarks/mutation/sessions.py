"""Running chosen tests in a forked process, which takes its mutant with it when it ends."""

import asyncio
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from itertools import zip_longest
from typing import Any, TypeVar

import asyncpg
import pytest

from benchmarks.mutation.results import Fate, Result

Value = TypeVar("Value")


class NotCollected(Exception):
    """The tests, or the code that they import, could not be loaded."""


def forked(work: Callable[[], Value]) -> Value:
    """Returns or raises what the work does, or says that its alarm went off or it died."""
    reader, writer = os.pipe()
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        try:
            try:
                outcome: Value | Exception = work()
            except Exception as error:
                error.add_note(traceback.format_exc())
                outcome = error
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(outcome, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as answer:
        sent = answer.read()
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGALRM:
        raise TimeoutError
    if not sent:
        raise ChildProcessError
    received: Value | Exception = pickle.loads(sent)
    if isinstance(received, Exception):
        raise received
    return received


@dataclass(frozen=True)
class Suite:
    paths: Sequence[str]
    options: Sequence[str] = ()
    # A session's fixture that no test changes, and that all trials can therefore share.
    shared_fixture: str | None = None
    # Packages that import nothing of the mutated one, and so are loaded once for all trials.
    below: tuple[str, ...] = ()
    plugins: Sequence[object] = ()
    # A PostgreSQL that the tests use instead of starting their own, which a timeout would orphan.
    cluster_url: str | None = None


class Tests:
    """A pytest plugin that hands the collected tests to some work instead of running them."""

    def __init__(self, suite: Suite, work: Callable[["Tests"], Any]) -> None:
        self._suite, self._work = suite, work
        self.items: dict[str, pytest.Item] = {}
        self.failure: str | None = None
        self.outcome: Any = None

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if not session.testsfailed:
            self.items = {item.nodeid: item for item in session.items}
            try:
                self.outcome = self._work(self)
            except Exception as error:
                self.outcome = error
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failure = self.failure or report.longreprtext

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any], request: Any) -> str | None:
        if fixturedef.argname != "cluster_url" or not self._suite.cluster_url:
            return None
        asyncio.run(_drop_test_databases(self._suite.cluster_url))
        fixturedef.cached_result = (self._suite.cluster_url, fixturedef.cache_key(request), None)
        return self._suite.cluster_url

    def run(self, ids: Sequence[str], before_each: Callable[[str], object]) -> Result:
        """Stops at the first failure."""
        items = [self.items[id] for id in ids]
        for item, following in zip_longest(items, items[1:]):
            before_each(item.nodeid)
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            if self.failure:
                return Result(Fate.KILLED, item.nodeid)
        return Result(Fate.SURVIVED)


def with_tests(suite: Suite, paths: Sequence[str], work: Callable[[Tests], Value]) -> Value:
    tests = Tests(suite, work)
    options = ["--assert=plain", "--tb=native", "--capture=sys", "-p", "no:cacheprovider"]
    with redirect_stdout(StringIO()) as output, redirect_stderr(output):
        pytest.main([*options, *suite.options, *paths], plugins=[tests, *suite.plugins])
    if not tests.items:
        raise NotCollected(output.getvalue())
    if isinstance(tests.outcome, Exception):
        raise tests.outcome
    outcome: Value = tests.outcome
    return outcome


async def _drop_test_databases(cluster_url: str) -> None:
    connection = await asyncpg.connect(cluster_url)
    for (name,) in await connection.fetch("SELECT datname FROM pg_database"):
        if name.startswith("test_"):
            await connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await connection.close()
