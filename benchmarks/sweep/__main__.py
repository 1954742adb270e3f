"""Times every query, mutation, download, command and job, at the usual size and ten times that."""

import argparse
import json
import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import uvloop

from app.errors import OperatorError
from benchmarks.answers import WrongAnswer
from benchmarks.command import run_command
from benchmarks.processes import require_linux
from benchmarks.speed.market import CLUBS_AT_SCALE_1
from benchmarks.sweep.asking import time_queries
from benchmarks.sweep.chores import time_commands, time_downloads, time_jobs
from benchmarks.sweep.coverage import without_a_case
from benchmarks.sweep.market import open_world
from benchmarks.sweep.meter import Figures, Meter
from benchmarks.sweep.mutations import time_mutations
from benchmarks.sweep.report import Measured, report

# Below this, some queries would find nothing.
_SMALLEST_SCALE = 1


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    add = parser.add_argument
    add("--scales", type=float, nargs="+", default=[1, 10], help="the sizes (default 1 10)")
    add("--data-dir", type=Path, help="keeps each market, and its figures, for the next run")
    add("--samples", type=int, default=20, help="of each case (default 20)")
    add("--only", type=re.compile, default="", help="a regular expression for the cases' names")
    add("--statements", action="store_true", help="print each case's SQL, the costliest first")
    add("--backups", action="store_true", help="also time backup and restore, which take minutes")
    add("--kept", action="store_true", help="time nothing, and report the figures that are kept")
    arguments = parser.parse_args(argv)
    if not all(_SMALLEST_SCALE <= scale < inf for scale in arguments.scales):
        parser.error(f"--scales must be {_SMALLEST_SCALE} or more")
    if arguments.samples < 1:
        parser.error("--samples must be above 0")
    return arguments


async def _sweep(data_dir: Path, scale: float, arguments: argparse.Namespace) -> Meter:
    async with open_world(data_dir, round(CLUBS_AT_SCALE_1 * scale)) as world:
        meter = Meter(world, arguments.samples, arguments.only, arguments.statements)
        for part in (time_queries, time_mutations, time_downloads, time_jobs):
            await part(meter)
        await time_commands(meter, arguments.backups)
    return meter


def _measured(data_dir: Path, scale: float, arguments: argparse.Namespace) -> Measured:
    record = data_dir / "sweep.json"
    kept = json.loads(record.read_text()) if record.exists() else {}
    if arguments.kept:
        return {name: Figures(**each) for name, each in kept.items() if arguments.only.search(name)}
    meter = uvloop.run(_sweep(data_dir, scale, arguments))
    others = {name: each for name, each in kept.items() if not meter.wants(name)}
    record.write_text(json.dumps(others | {k: asdict(v) for k, v in meter.measured.items()}))
    if meter.failures:
        raise WrongAnswer("".join(f"\n{name}: {why}" for name, why in meter.failures.items()))
    return meter.measured


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _arguments(argv)
    require_linux()
    if missing := without_a_case():
        raise OperatorError(f"The sweep has no case for {', '.join(missing)}.")
    scales = sorted(set(arguments.scales))
    with ExitStack() as stack:
        folder = Path(arguments.data_dir or stack.enter_context(TemporaryDirectory())).resolve()
        sizes = [_measured(folder / f"{scale:g}", scale, arguments) for scale in scales]
    if not all(sizes):
        raise OperatorError("No case was measured; see --only.")
    text, is_met = report(sizes, in_full=bool(arguments.only.pattern))
    print(f"Scale {' → '.join(f'{scale:g}' for scale in scales)}\n\n{text}")
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    run_command(main)
