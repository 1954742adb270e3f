"""Times three reads against PostGraphile, and a counter-offer against bare SQL, over HTTP."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import uvloop

from app.db.embedded import embedded_database
from app.db.migrate import migrate
from benchmarks.command import run_command
from benchmarks.processes import Server, mercato_serve, require_linux
from benchmarks.speed.chart import as_svg
from benchmarks.speed.floor.rehearsal import floor_entrant
from benchmarks.speed.load import CONNECTIONS
from benchmarks.speed.market import CLUBS_AT_SCALE_1, SMALLEST_SCALE, check_usable, ensure_market
from benchmarks.speed.postgraphile.install import install
from benchmarks.speed.postgraphile.peer import check_alike, peer_entrant, postgraphile
from benchmarks.speed.report import MERCATO, TENFOLD, figures_table, targets_table
from benchmarks.speed.rounds import Entrant, Measured, measure, timed
from benchmarks.speed.searching import memory_after_searches
from benchmarks.speed.sessions import peer_environment
from benchmarks.speed.workloads import COUNTER_OFFER, READS, Workloads

_WORKLOADS = [*READS, COUNTER_OFFER]


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--scale", type=float, default=1, help="1 is 500 clubs and 100,000 deals (default 1)")
    add("--seconds", type=float, default=2, help="for each server in each round (default 2)")
    add("--rounds", type=int, default=5, help="after three rounds of warm-up (default 5)")
    add("--data-dir", type=Path, help="keeps the market for the next run")
    add("--tenfold", type=Path, metavar="DIR", help="also times ten times the market, kept here")
    add("--only", nargs="+", choices=_WORKLOADS, default=_WORKLOADS, help="these workloads")
    add("--alone", action="store_true", help="leaves out PostGraphile and the floor")
    add("--searches", action="store_true", help="then searches, and reports the memory again")
    add("--chart", type=Path, metavar="FILE", help="writes the rates as an SVG")
    arguments = parser.parse_args(argv)
    if not SMALLEST_SCALE <= arguments.scale < inf:
        parser.error(f"--scale must be {SMALLEST_SCALE} or more")
    if not 0 < arguments.seconds < inf or arguments.rounds < 1:
        parser.error("--seconds and --rounds must be above 0")
    if arguments.chart and not arguments.chart.parent.is_dir():
        parser.error(f"--chart: there is no folder {arguments.chart.parent}")
    return arguments


def _mercato(stack: ExitStack, data_dir: Path, clubs: int) -> tuple[str, Workloads, Server]:
    check_usable(data_dir, clubs)
    url = stack.enter_context(embedded_database(data_dir))
    migrate(url)
    keys = uvloop.run(ensure_market(url, data_dir, clubs))
    return url, uvloop.run(Workloads.read(url, keys)), stack.enter_context(mercato_serve(data_dir))


def _entrants(name: str, server: Server, workloads: Workloads) -> list[Entrant]:
    return [
        Entrant(each, name, server, timed(calls)) for each, calls in workloads.by_name().items()
    ]


def _race(arguments: argparse.Namespace, stack: ExitStack) -> tuple[Measured, list[str]]:
    clubs = round(CLUBS_AT_SCALE_1 * arguments.scale)
    data_dir = Path(arguments.data_dir or stack.enter_context(TemporaryDirectory())).resolve()
    reads = [] if arguments.alone else [each for each in READS if each in arguments.only]
    if reads:
        install()
    url, workloads, server = _mercato(stack, data_dir, clubs)
    entrants = _entrants(MERCATO, server, workloads)
    environment = uvloop.run(peer_environment(url))
    if reads:
        peer = stack.enter_context(postgraphile(url, data_dir, environment))
        for name in reads:
            uvloop.run(check_alike(server, peer, workloads.by_name()[name]))
            entrants.append(peer_entrant(peer, name, workloads.by_name()[name]))
    if COUNTER_OFFER in arguments.only and not arguments.alone:
        entrants.append(stack.enter_context(floor_entrant(url, data_dir, environment, workloads)))
    if arguments.tenfold:
        _, larger, its_server = _mercato(stack, arguments.tenfold.resolve(), 10 * clubs)
        entrants += _entrants(TENFOLD, its_server, larger)
    chosen = [each for each in entrants if each.workload in arguments.only]
    chosen.sort(key=lambda each: _WORKLOADS.index(each.workload))
    measured = uvloop.run(measure(chosen, arguments.seconds, arguments.rounds))
    if arguments.searches:
        return measured, [uvloop.run(memory_after_searches(url, server, workloads.keys))]
    return measured, []


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _arguments(argv)
    require_linux()
    with ExitStack() as stack:
        measured, notes = _race(arguments, stack)
    print(
        f"Scale {arguments.scale:g}, {CONNECTIONS} connections, "
        f"median of {arguments.rounds} rounds of {arguments.seconds:g} s",
        figures_table(measured),
        targets_table(measured),
        *notes,
        sep="\n\n",
    )
    if arguments.chart:
        arguments.chart.write_text(as_svg(measured), encoding="utf-8")


if __name__ == "__main__":
    run_command(main)
