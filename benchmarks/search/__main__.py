"""Times searches, facets and market figures over HTTP, for each kind of viewer."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import uvloop

from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.domain.parties import Role
from benchmarks.command import run_command
from benchmarks.processes import mercato_serve, require_linux
from benchmarks.search.cases import CASES
from benchmarks.search.draws import Draws
from benchmarks.search.market import check_usable, ensure_market, warm
from benchmarks.search.timing import as_table, load_indexes, measure

_FEWEST_PEOPLE = 1_000
_VIEWERS = ["anonymous", *(role.lower() for role in Role)]


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    add = parser.add_argument
    add("--data-dir", type=Path, required=True, help="keeps the market for the next run")
    add("--names", type=Path, help="to build it: a CSV file with a name column")
    add("--people", type=int, default=500_000, help="to build it (default 500,000)")
    add("--requests", type=int, default=40, help="for each case and viewer (default 40)")
    add("--patience", type=float, default=2, help="seconds for each case and viewer (default 2)")
    add("--only", nargs="+", default=[""], help="the cases whose names hold any of these")
    add("--viewers", nargs="+", choices=_VIEWERS, default=_VIEWERS, help="(default all)")
    arguments = parser.parse_args(argv)
    if arguments.people < _FEWEST_PEOPLE:
        parser.error(f"--people must be {_FEWEST_PEOPLE:,} or more")
    return arguments


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _arguments(argv)
    require_linux()
    data_dir = arguments.data_dir.resolve()
    check_usable(data_dir, arguments.names)
    with embedded_database(data_dir) as url:
        migrate(url)
        keys = uvloop.run(ensure_market(url, data_dir, arguments.people, arguments.names))
        uvloop.run(warm(url))
        draws, timings = uvloop.run(Draws.read(url)), {}
        with mercato_serve(data_dir) as server:
            print(uvloop.run(load_indexes(server, keys, draws)), flush=True)
            keys = {viewer: keys[viewer] for viewer in arguments.viewers}
            for name, case in CASES.items():
                if any(part in name for part in arguments.only):
                    draws.rng.seed(name)
                    timings[name] = uvloop.run(
                        measure(server, case, keys, draws, arguments.requests, arguments.patience)
                    )
            peak = server.peak_resident_bytes()
    print(as_table(timings))
    print(f"The server's peak was {peak / 1e6:.0f} MB.")


if __name__ == "__main__":
    run_command(main)
