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
# What a cached function ran serves later tests too.
_CACHED = "cached"


@dataclass
class Baseline:
    seconds: dict[str, float] = field(default_factory=dict)
    runners: dict[tuple[str, int], set[str]] = field(default_factory=lambda: defaultdict(set))
    libraries: list[str] = field(default_factory=list)

    def runners_of(self, mutant: Mutant) -> set[str]:
        file = str(mutant.path.resolve())
        return set().union(*(self.runners.get((file, line), ()) for line in mutant.lines))

    def runs_at_import(self, mutant: Mutant) -> bool:
        return mutant.site.function is None or _AT_IMPORT in self.runners_of(mutant)

    def tests_for(self, mutant: Mutant) -> Collection[str]:
        runners = self.runners_of(mutant)
        return self.seconds.keys() if self.runs_at_import(mutant) or _CACHED in runners else runners


class _Tracer:
    def __init__(self, baseline: Baseline, paths: Collection[Path]) -> None:
        self._baseline, self._files = baseline, {str(path.resolve()) for path in paths}
        self._cached: set[CodeType] = set()
        self._test, self._since = _AT_IMPORT, 0.0

    def __call__(self, frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        if frame.f_code.co_filename not in self._files:
            return None
        runners = {self._test, _CACHED} if self._is_cached(frame) else {self._test}

        def note_line(frame: FrameType, event: str, _: object) -> Callable[..., Any]:
            self._baseline.runners[frame.f_code.co_filename, frame.f_lineno] |= runners
            return note_line

        return note_line

    def _is_cached(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code not in self._cached:
            frame = frame.f_back
        return frame is not None

    def _start(self, test: str) -> None:
        now = time.perf_counter()
        if self._test != _AT_IMPORT:
            self._baseline.seconds[self._test] = now - self._since
        self._test, self._since = test, now

    def follow(self, tests: Tests) -> None:
        wrapper = type(cache(print))
        wrapped = (each.__wrapped__ for each in gc.get_objects() if type(each) is wrapper)
        self._cached = {each.__code__ for each in wrapped if hasattr(each, "__code__")}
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
        name for name, file in files.items() if file and not Path(file).is_relative_to(Path.cwd())
    ]
    return baseline
