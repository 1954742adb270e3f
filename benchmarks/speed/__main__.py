"""Times the market page, the inbox, a look-up and a counter-offer over HTTP."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import uvloop

from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.errors import OperatorError
from benchmarks.command import run_command
from benchmarks.speed.load import CONNECTIONS
from benchmarks.speed.market import CLUBS_AT_SCALE_1, SMALLEST_SCALE, check_usable, ensure_market
from benchmarks.speed.processes import PROC, mercato_serve
from benchmarks.speed.rounds import as_table, measure
from benchmarks.speed.workloads import Workloads


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--scale", type=float, default=1, help="1 is 500 clubs and 100,000 deals (default 1)")
    add("--seconds", type=float, default=5, help="for each workload in each round (default 5)")
    add("--rounds", type=int, default=5, help="after one round of warm-up (default 5)")
    add("--data-dir", type=Path, help="keeps the market for the next run")
    arguments = parser.parse_args(argv)
    if not SMALLEST_SCALE <= arguments.scale < inf:
        parser.error(f"--scale must be {SMALLEST_SCALE} or more")
    if not 0 < arguments.seconds < inf or arguments.rounds < 1:
        parser.error("--seconds and --rounds must be above 0")
    return arguments


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _arguments(argv)
    if not PROC.is_dir():
        raise OperatorError(f"The benchmark reads CPU time from {PROC}, so it needs Linux.")
    clubs = round(CLUBS_AT_SCALE_1 * arguments.scale)
    with ExitStack() as stack:
        data_dir = Path(arguments.data_dir or stack.enter_context(TemporaryDirectory())).resolve()
        check_usable(data_dir, clubs)
        url = stack.enter_context(embedded_database(data_dir))
        migrate(url)
        keys = uvloop.run(ensure_market(url, data_dir, clubs))
        workloads = uvloop.run(Workloads.read(url, keys)).by_name()
        server = stack.enter_context(mercato_serve(data_dir))
        print(
            f"Scale {arguments.scale:g}, {CONNECTIONS} connections, "
            f"median of {arguments.rounds} rounds of {arguments.seconds:g} s",
            flush=True,
        )
        print(as_table(uvloop.run(measure(server, workloads, arguments.seconds, arguments.rounds))))


if __name__ == "__main__":
    run_command(main)
