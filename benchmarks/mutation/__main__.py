"""`python -m benchmarks.mutation [paths]`. Fails if under 90% of a package's mutants are caught."""

import argparse
import os
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from hypothesis import Phase, settings

from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.errors import OperatorError
from benchmarks.mutation.baseline import measure
from benchmarks.mutation.mutants import mutants_of
from benchmarks.mutation.results import MISSED, Results, report
from benchmarks.mutation.sessions import NotCollected, Suite, forked
from benchmarks.mutation.sharing import with_fixture_built
from benchmarks.mutation.trials import Trials

ROOT = Path(__file__).resolve().parents[2]
LEAST_SHARE = 0.9
DOMAIN, POLICIES = Path("app/domain"), Path("app/policies")
SUITES = {
    # Without the fixtures above it, this folder imports the domain alone.
    DOMAIN: Suite(["tests/domain"], ["--confcutdir=tests/domain", "-p", "no:asyncio"]),
    # And this one neither the schema nor the server.
    POLICIES: Suite(
        ["tests/policies/rules"],
        ["--confcutdir=tests/policies/rules"],
        shared_fixture="scene",
        below=("app.domain", "app.db"),
    ),
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutation", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, default=list(SUITES), help="files or folders to mutate")
    add("--tests", nargs="+", help="test files or folders, instead of the package's own")
    add("--most-tests", type=int, help="count a mutant as a survivor after this many tests")
    add("--state", type=Path, default=ROOT / ".mutation", help="folder that keeps the results")
    add("--resume", action="store_true", help="try only the mutants that have no result yet")
    add("--survivors", action="store_true", help="as --resume, and try the survivors again")
    return parser.parse_args()


def _files_by_package(paths: Sequence[Path]) -> dict[Path, list[Path]]:
    found: dict[Path, set[Path]] = {}
    for path in paths:
        whole = (ROOT / path).resolve()
        package = next((each for each in SUITES if whole.is_relative_to(ROOT / each)), None)
        files = [whole] if whole.is_file() and whole.suffix == ".py" else [*whole.rglob("*.py")]
        if package is None or not files:
            raise OperatorError(f"{path} is not Python source in {DOMAIN} or {POLICIES}.")
        found.setdefault(package, set()).update(file.relative_to(ROOT) for file in files)
    return {package: sorted(files) for package, files in found.items()}


def _move_into_copy(copy: Path) -> None:
    """The project can then be edited while a run goes on."""
    for folder in ("app", "migrations", "tests"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "schema.graphql"):
        shutil.copy(ROOT / file, copy)
    os.chdir(copy)
    sys.path.insert(0, str(copy))
    sys.dont_write_bytecode = False
    for name in [name for name in sys.modules if name.partition(".")[0] == "app"]:
        if name != OperatorError.__module__:
            del sys.modules[name]


def _mutate(
    name: str, files: list[Path], suite: Suite, state: Path, arguments: argparse.Namespace
) -> float:
    started = time.monotonic()
    results, mutants = Results(state), mutants_of(files)
    keeps = arguments.resume or arguments.survivors
    again = (None, *MISSED) if arguments.survivors else (None,)
    if due := [mutant for mutant in mutants if not keeps or results.fate_of(mutant) in again]:
        if suite.shared_fixture:
            suite = with_fixture_built(suite, suite.shared_fixture)
        trials = Trials(suite, forked(lambda: measure(suite, files)), results, arguments.most_tests)
        for mutant in mutants:
            trials.learn_from(mutant)
        trials.run(due)
    share = report(name, mutants, Results(state))
    print(f"Tried {len(due):,} mutants in {time.monotonic() - started:.0f} s.", flush=True)
    return share


def main() -> bool:
    arguments = _arguments()
    packages = _files_by_package(arguments.paths)
    state = arguments.state.resolve()
    state.mkdir(parents=True, exist_ok=True)
    # A kill needs no smallest failing example.
    phases = [Phase.explicit, Phase.generate]
    settings.register_profile("mutation", phases=phases, derandomize=True, deadline=None)
    settings.load_profile("mutation")
    shares = []
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory())).resolve()
        url = None
        if POLICIES in packages or arguments.tests:
            url = stack.enter_context(embedded_database(scratch / "cluster"))
            # Each trial's database is a copy of this one, and so has nothing left to migrate.
            migrate(url.replace(urlsplit(url).path + "?", "/template1?"))
        _move_into_copy(scratch / "project")
        for package, files in packages.items():
            suite = Suite(arguments.tests) if arguments.tests else SUITES[package]
            suite = replace(suite, cluster_url=url)
            log = state / f"{package.name}.jsonl"
            shares.append(forked(partial(_mutate, str(package), files, suite, log, arguments)))
    return min(shares) >= LEAST_SHARE


if __name__ == "__main__":
    try:
        sys.exit(not main())
    except (OperatorError, NotCollected) as error:
        sys.exit(str(error))
