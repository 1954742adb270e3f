"""Times a backup and a restore, and each workload's CPU with and without PgBouncer."""

import argparse
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import uvloop

from app.db.backups.archive import open_archive
from app.db.embedded import embedded_database
from app.db.migrate import migrate
from benchmarks.command import run_command
from benchmarks.figures import markdown
from benchmarks.pgbouncer import can_keep_statements, pgbouncer
from benchmarks.processes import MERCATO, clean_environment, mercato_serve, require_linux
from benchmarks.speed.market import CLUBS_AT_SCALE_1, SMALLEST_SCALE, check_usable, ensure_market
from benchmarks.speed.report import middle
from benchmarks.speed.rounds import Entrant, measure, timed
from benchmarks.speed.workloads import Workloads


def _seconds_of(*arguments: str | Path) -> float:
    began = perf_counter()
    subprocess.run(
        [*MERCATO, *arguments], env=clean_environment(), check=True, stdout=subprocess.DEVNULL
    )
    return perf_counter() - began


def _backup_table(data_dir: Path) -> str:
    with TemporaryDirectory() as folder:
        file = Path(folder, "backup")
        backing_up = _seconds_of("backup", file, "--data-dir", data_dir)
        restoring = _seconds_of("restore", file, "--data-dir", Path(folder, "restored"))
        with open_archive(file) as archive:
            sizes = [f"{archive.manifest.rows:,}", f"{file.stat().st_size / 1e6:,.0f}"]
    heads = ["Rows", "File MB", "Backup s", "Restore s"]
    return markdown(heads, [[*sizes, f"{backing_up:.1f}", f"{restoring:.1f}"]])


def _cpu_table(url: str, data_dir: Path, workloads: Workloads, seconds: float, rounds: int) -> str:
    with ExitStack() as stack:
        ways: dict[str, dict[str, str]] = {"direct": {}}
        for keeps in (True, False) if can_keep_statements() else (False,):
            bounced = stack.enter_context(
                pgbouncer(url, keeps_statements=keeps, default_pool_size=10, server_round_robin=0)
            )
            way = f"PgBouncer, {'prepared' if keeps else 'unprepared'}"
            ways[way] = {"MERCATO_DATABASE_URL": bounced, "MERCATO_PGBOUNCER": "on"}
        servers = {
            way: stack.enter_context(mercato_serve(data_dir, settings=on))
            for way, on in ways.items()
        }
        entrants = [
            Entrant(name, way, server, timed(calls))
            for name, calls in workloads.by_name().items()
            for way, server in servers.items()
        ]
        measured = uvloop.run(measure(entrants, seconds, rounds))
    typical = {entrant: middle(figures) for entrant, figures in measured.items()}
    return markdown(
        ["Workload", "Connection", "Requests/s", "Server CPU ms", "PostgreSQL CPU ms"],
        [
            [
                *entrant,
                f"{it.per_second:,.0f}",
                f"{it.server_cpu_ms:.2f}",
                f"{it.postgres_cpu_ms:.2f}",
            ]
            for entrant, it in typical.items()
        ],
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.operating", description=__doc__)
    add = parser.add_argument
    add("--scale", type=float, default=1, help="of the speed benchmark's market (default 1)")
    add("--data-dir", type=Path, help="keeps the market; the speed benchmark's will do")
    add("--seconds", type=float, default=1, help="for each server in each round (default 1)")
    add("--rounds", type=int, default=3, help="after two rounds of warm-up (default 3)")
    add("--only", choices=["backup", "pgbouncer"], help="one of the two tables")
    arguments = parser.parse_args(argv)
    if not (arguments.scale >= SMALLEST_SCALE and arguments.seconds > 0 and arguments.rounds > 0):
        parser.error(f"--scale must be {SMALLEST_SCALE} or more, --seconds and --rounds above 0")
    require_linux()
    clubs = round(CLUBS_AT_SCALE_1 * arguments.scale)
    with ExitStack() as stack:
        data_dir = Path(arguments.data_dir or stack.enter_context(TemporaryDirectory())).resolve()
        check_usable(data_dir, clubs)
        url = stack.enter_context(embedded_database(data_dir))
        migrate(url)
        keys = uvloop.run(ensure_market(url, data_dir, clubs))
        if arguments.only != "pgbouncer":
            print(_backup_table(data_dir), end="\n\n", flush=True)
        if arguments.only != "backup":
            workloads = uvloop.run(Workloads.read(url, keys))
            print(_cpu_table(url, data_dir, workloads, arguments.seconds, arguments.rounds))


if __name__ == "__main__":
    run_command(main)
