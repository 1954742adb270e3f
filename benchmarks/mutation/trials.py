"""Trying each mutant against the tests that run its lines, the likeliest killers first."""

import gc
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from app.errors import OperatorError
from benchmarks.mutation.baseline import Baseline
from benchmarks.mutation.mutants import Mutant, load_on_import, loaded_functions, swap_into
from benchmarks.mutation.results import Fate, Result, Results
from benchmarks.mutation.sessions import NotCollected, Suite, Tests, forked, with_tests

# A test may take this many times its traced, unmutated time, and these seconds besides.
_SLOWDOWN, _GRACE_SECONDS = 5, 20
_IMPORT_SECONDS = 120
_FIRST_TESTS = 20

Trial = Callable[[Mutant, list[str]], Result]


class Trials:
    def __init__(
        self, suite: Suite, baseline: Baseline, results: Results, most_tests: int | None
    ) -> None:
        self._most_tests = most_tests
        self._suite, self._baseline, self._results = suite, baseline, results
        self._kills: dict[str | Path, Counter[str]] = defaultdict(Counter)
        for name in baseline.libraries:
            with suppress(ImportError):
                import_module(name)

    def learn_from(self, mutant: Mutant) -> None:
        result = self._results.latest.get(mutant.id)
        if result and result.killer:
            self._kills[mutant.scope][result.killer] += 1
            self._kills[mutant.path][result.killer] += 1

    def run(self, mutants: Sequence[Mutant]) -> None:
        early: list[Mutant] = []
        late: list[Mutant] = []
        for mutant in mutants:
            needs_import = self._baseline.runs_at_import(mutant) or mutant.touches_closure
            (early if needs_import else late).append(mutant)
        forked(lambda: with_tests(self._suite, self._suite.paths, partial(self._swap_in, late)))
        self._results = Results(self._results.path)
        for mutant in late:
            self.learn_from(mutant)
        self._try_each(early, self._import_anew)

    def _try_each(self, mutants: Sequence[Mutant], trial: Trial) -> None:
        # Frozen objects are not walked, and so not copied, by a child's garbage collector.
        gc.freeze()
        for mutant in {mutant.path: mutant for mutant in mutants}.values():
            self._check_control(mutant, trial)
        for number, mutant in enumerate(mutants, 1):
            ids = self._ordered_tests(mutant)
            try:
                result = trial(mutant, ids) if ids else Result(Fate.UNCOVERED)
            except TimeoutError:
                result = Result(Fate.TIMED_OUT)
            except ChildProcessError:
                result = Result(Fate.CRASHED)
            except NotCollected:
                result = Result(Fate.UNIMPORTABLE)
            self._results.add(mutant, result)
            self.learn_from(mutant)
            if number % 100 == 0:
                print(f"{number} of {len(mutants)}, at {mutant.path}", file=sys.__stderr__)

    def _check_control(self, mutant: Mutant, trial: Trial) -> None:
        """Loading code this way, or reordering the tests, must not be what fails them."""
        ids = self._ordered_tests(mutant)[:_FIRST_TESTS]
        if ids and (killer := trial(mutant.without_fault(), ids).killer):
            raise OperatorError(f"{killer} fails when {mutant.path} is reloaded unchanged.")

    def _ordered_tests(self, mutant: Mutant) -> list[str]:
        earlier = self._results.latest.get(mutant.id)
        runners = self._baseline.runners_of(mutant) | self._baseline.readers_of(mutant)
        return sorted(
            self._baseline.tests_for(mutant),
            key=lambda id: (
                not (earlier and id == earlier.killer),
                -self._kills[mutant.scope][id],
                id not in runners,
                -self._kills[mutant.path][id],
                mutant.path.stem not in id,
                self._baseline.seconds[id],
            ),
        )[: self._most_tests]

    def _swap_in(self, mutants: Sequence[Mutant], tests: Tests) -> None:
        for module in sorted({mutant.module for mutant in mutants}):
            import_module(module)
        functions = loaded_functions()

        def trial(mutant: Mutant, ids: list[str]) -> Result:
            swap_into(functions, mutant)
            return self._run(ids, tests)

        self._try_each(mutants, lambda mutant, ids: forked(partial(trial, mutant, ids)))

    def _import_anew(self, mutant: Mutant, ids: list[str]) -> Result:
        def trial(ids: list[str]) -> Result:
            signal.alarm(_IMPORT_SECONDS)
            load_on_import(mutant)
            files = sorted({_file_of(id) for id in ids})
            return with_tests(self._suite, files, partial(self._run, ids))

        # Collecting every file takes longer than most kills.
        first = [id for id in ids[:_FIRST_TESTS] if _file_of(id) == _file_of(ids[0])]
        result = forked(partial(trial, first))
        rest = [id for id in ids if id not in first]
        return forked(partial(trial, rest)) if rest and not result.killer else result

    def _run(self, ids: list[str], tests: Tests) -> Result:
        def set_alarm(id: str) -> None:
            signal.alarm(int(_SLOWDOWN * self._baseline.seconds[id]) + _GRACE_SECONDS)

        # A mutated table can change which cases a parametrized test has.
        return tests.run([id for id in ids if id in tests.items], set_alarm)


def _file_of(test_id: str) -> str:
    return test_id.partition("::")[0]
