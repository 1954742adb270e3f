"""A costly fixture that tests only read is built once, unmutated, and handed to every trial."""

import pickle
from dataclasses import replace
from typing import Any

import pytest

from app.errors import OperatorError
from benchmarks.mutation.sessions import Suite, Tests, forked, with_tests


def with_fixture_built(suite: Suite, name: str) -> Suite:
    """The suite's options cut off the fixture's own definition, so it is built without them."""
    whole = replace(suite, options=())
    pickled = forked(lambda: with_tests(whole, suite.paths, lambda tests: _build(tests, name)))

    class Provider:
        @pytest.fixture(name=name, scope="session")
        def provide(self) -> Any:
            # Not sooner: loading it imports modules, and a trial may have to mutate one first.
            return pickle.loads(pickled)

    return replace(suite, plugins=[Provider()])


def _build(tests: Tests, name: str) -> bytes:
    built: list[bytes] = []

    class Taker:
        def pytest_runtest_call(self, item: pytest.Function) -> None:
            built.append(pickle.dumps(item.funcargs[name]))

    user = next(item for item in tests.items.values() if name in getattr(item, "fixturenames", ()))
    user.config.pluginmanager.register(Taker())
    if tests.run([user.nodeid], lambda _: None).killer:
        raise OperatorError(f"{tests.failure}\n{user.nodeid} fails with no mutant.")
    return built[0]
