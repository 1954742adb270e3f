"""The unmutated run: it must pass, and it shows which tests run which lines."""

import gc
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from app.errors import OperatorError
from benchmarks.mutation.mutants import Mutant
from benchmarks.mutation.sessions import Suite, Tests, with_tests

_AT_IMPORT = "import"


@dataclass
class Baseline:
    seconds: dict[str, float] = field(default_factory=dict)
    runners: dict[tuple[str, int], set[str]] = field(default_factory=lambda: defaultdict(set))
    # The tests that call a function which mentions a name.
    readers: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    libraries: list[str] = field(default_factory=list)

    def runners_of(self, mutant: Mutant) -> set[str]:
        file = str(mutant.path.resolve())
        return set().union(*(self.runners.get((file, line), ()) for line in mutant.lines))

    def readers_of(self, mutant: Mutant) -> set[str]:
        return self.readers.get(mutant.defined_name or "", set())

    def runs_at_import(self, mutant: Mutant) -> bool:
        return mutant.site.function is None or _AT_IMPORT in self.runners_of(mutant)

    def tests_for(self, mutant: Mutant) -> Collection[str]:
        return self.seconds.keys() if self.runs_at_import(mutant) else self.runners_of(mutant)


class _Tracer:
    def __init__(self, baseline: Baseline, paths: Collection[Path]) -> None:
        self._baseline, self._files = baseline, {str(path.resolve()) for path in paths}
        self._application = str(Path("app").resolve())
        self._caches: list[Any] = []
        self._called: set[CodeType] = set()
        self._test, self._since = _AT_IMPORT, 0.0

    def __call__(self, frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        file = frame.f_code.co_filename
        if not file.startswith(self._application):
            return None
        self._called.add(frame.f_code)
        return self._note_line if file in self._files else None

    def _note_line(self, frame: FrameType, event: str, _: object) -> Callable[..., Any]:
        self._baseline.runners[frame.f_code.co_filename, frame.f_lineno].add(self._test)
        return self._note_line

    def _start(self, test: str) -> None:
        if self._test != _AT_IMPORT:
            self._baseline.seconds[self._test] = time.perf_counter() - self._since
        for name in {name for code in self._called for name in code.co_names}:
            self._baseline.readers[name].add(self._test)
        self._called = set()
        # Otherwise only the first test that needs a cached view would be seen to run its lines.
        for each in self._caches:
            each.cache_clear()
        self._test, self._since = test, time.perf_counter()

    def follow(self, tests: Tests) -> None:
        wrapper = type(cache(print))
        wrapped = (each for each in gc.get_objects() if type(each) is wrapper)
        self._caches = [each for each in wrapped if str(each.__module__).startswith("app.")]
        result = tests.run(list(tests.items), self._start)
        self._start(_AT_IMPORT)
        if result.killer:
            raise OperatorError(f"{tests.failure}\n{result.killer} fails with no mutant.")


def measure(suite: Suite, paths: Collection[Path]) -> Baseline:
    baseline = Baseline()
    tracer = _Tracer(baseline, paths)
    sys.settrace(tracer)
    with_tests(suite, suite.paths, tracer.follow)
    sys.settrace(None)
    files = {name: getattr(module, "__file__", None) for name, module in list(sys.modules.items())}
    baseline.libraries = [
        name
        for name, file in files.items()
        if name.startswith(suite.below) or (file and not Path(file).is_relative_to(Path.cwd()))
    ]
    return baseline
