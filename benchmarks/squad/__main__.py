"""Imports a file of 100,000 rows into an empty market, in each format and by each way in."""

import argparse
import gc
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import orjson

from app.cli.admin_key import new_admin_key
from app.db.embedded import embedded_database
from app.domain.limits import MAX_SQUAD_ROWS
from app.settings import Settings
from benchmarks.answers import expect, only_field
from benchmarks.command import run_command
from benchmarks.limits.target import Target
from benchmarks.processes import (
    HOST,
    MERCATO,
    PROC,
    Server,
    clean_environment,
    mercato_serve,
    require_linux,
)
from benchmarks.squad.files import write_squad

MOST_SECONDS, MOST_MB = 30, 500
_SAMPLE_SECONDS = 0.05
_IMPORT = """mutation ($file: Upload!) { squadImport(file: $file) {
    errors { message } report { counts { added updated unchanged } } } }"""


def _command_of(pid: int) -> bytes:
    return (PROC / str(pid) / "cmdline").read_bytes()


class Watch:
    """Samples a process with its children, and how long the server keeps a caller waiting."""

    def __init__(self, server: Server) -> None:
        self.server, self.pid = server, server.pid
        self.peak_mb = self.cpu_seconds = self.longest_wait = 0.0
        self._stop = threading.Event()

    def _sample_memory(self) -> None:
        while not self._stop.wait(_SAMPLE_SECONDS):
            with suppress(FileNotFoundError, ProcessLookupError, IndexError):
                tasks = (PROC / str(self.pid) / "task").glob("*/children")
                children = [int(pid) for each in tasks for pid in each.read_text().split()]
                # Until a child has started its own program, it reports its parent's memory.
                own = _command_of(self.pid)
                family = [self.pid, *(pid for pid in children if _command_of(pid) != own)]
                processes = [Server(0, pid, 0) for pid in family]
                together = sum(each.resident_bytes() for each in processes)
                self.peak_mb = max(self.peak_mb, together / 1e6)
                self.peak_mb = max(self.peak_mb, processes[0].peak_resident_bytes() / 1e6)
                self.cpu_seconds = processes[0].cpu_seconds_with_ended_children()

    def _sample_waits(self) -> None:
        with httpx.Client(trust_env=False, timeout=60) as http:
            while not self._stop.wait(_SAMPLE_SECONDS):
                answer = http.get(f"http://{HOST}:{self.server.port}/health/live")
                self.longest_wait = max(self.longest_wait, answer.elapsed.total_seconds())

    @contextmanager
    def sampling(self) -> Iterator[None]:
        threads = [threading.Thread(target=f) for f in (self._sample_memory, self._sample_waits)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stop.set()
            for thread in threads:
                thread.join()


def _over_http(watch: Watch, token: str, path: Path, outcome: str, rows: int) -> None:
    operations = orjson.dumps({"query": _IMPORT, "variables": {"file": None}}).decode()
    answer = httpx.post(
        f"http://{HOST}:{watch.server.port}/graphql",
        data={"operations": operations, "map": '{"0": ["variables.file"]}'},
        files={"0": path.read_bytes()},
        headers={"authorization": f"Bearer {token}"},
        timeout=600,
        trust_env=False,
    ).json()
    expect(outcome, only_field(answer)["report"]["counts"][outcome], rows)


def _export(watch: Watch, token: str, path: Path) -> None:
    url = f"http://{HOST}:{watch.server.port}/exports/squad{path.suffix}"
    headers = {"authorization": f"Bearer {token}"}
    answer = httpx.get(url, headers=headers, timeout=600, trust_env=False)
    path.write_bytes(answer.raise_for_status().content)


def _by_command(
    watch: Watch, club_id: str, data_dir: Path, path: Path, outcome: str, rows: int
) -> None:
    command = [*MERCATO, "import", "squad", str(path), "--club", club_id]
    with subprocess.Popen(
        [*command, "--data-dir", str(data_dir)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=clean_environment(),
    ) as process:
        watch.pid = process.pid
        printed = process.communicate()[0]
    summary = [line for line in printed.splitlines() if line.startswith("Rows:")]
    expect("the summary", summary, [f"Rows: {rows:,} {outcome}."])


def _new_club(target: Target) -> tuple[str, str]:
    club = target.ask('mutation { clubCreate(name: "Valdora", country: "IT") { club { id } } }')
    invited = target.ask(
        """mutation ($id: ID) {
          inviteCreate(email: "owner@example.test", role: OWNER, clubId: $id) { token } }""",
        id=club["club"]["id"],
    )
    accepted = target.ask(
        'mutation ($t: String!) { inviteAccept(token: $t, password: "a long password") { token } }',
        t=invited["token"],
    )
    return club["club"]["id"], accepted["token"]


def _measure(label: str, server: Server, is_http: bool, run: Callable[[Watch], Any]) -> bool:
    gc.collect()  # Else it would pause the sampling, and pass for the server's delay.
    watch = Watch(server)
    own_before = server.cpu_seconds_with_ended_children() if is_http else 0
    postgres_before, began = server.postgres_cpu_seconds(), time.perf_counter()
    with watch.sampling():
        run(watch)
        seconds = time.perf_counter() - began
    print(
        f"{label:<22}{seconds:>7.1f}{watch.cpu_seconds - own_before:>9.1f}"
        f"{server.postgres_cpu_seconds() - postgres_before:>14.1f}{watch.peak_mb:>9.0f}"
        + (f"{watch.longest_wait * 1000:>17.0f}" if is_http else ""),
        flush=True,
    )
    return seconds < MOST_SECONDS and watch.peak_mb < MOST_MB


def _case(folder: Path, way: str, steps: dict[str, Path], rows: int) -> bool:
    data_dir, met = folder / f"{way}-{steps['added'].suffix[1:]}", True
    with embedded_database(data_dir) as url, mercato_serve(data_dir) as server:
        admin_key = new_admin_key(Settings(database_url=url), "admin@example.test")
        club_id, token = _new_club(Target(server, admin_key))
        for outcome, path in steps.items():
            if outcome == "unchanged":
                _measure(
                    f"export {path.suffix[1:]}",
                    server,
                    True,
                    partial(_export, token=token, path=path),
                )
            send = (
                partial(_over_http, token=token)
                if way == "http"
                else partial(_by_command, club_id=club_id, data_dir=data_dir)
            )
            run = partial(send, path=path, outcome=outcome, rows=rows)
            met &= _measure(f"{way} {path.suffix[1:]} {outcome}", server, way == "http", run)
    return met


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.squad", description=__doc__)
    parser.add_argument("--rows", type=int, default=MAX_SQUAD_ROWS)
    parser.add_argument("--ways", nargs="+", choices=("cli", "http"), default=("cli", "http"))
    parser.add_argument("--formats", nargs="+", choices=("csv", "xlsx"), default=("csv", "xlsx"))
    parser.add_argument(
        "--again", action="store_true", help="then extend everyone, export, and import the export"
    )
    given, met = parser.parse_args(), True
    require_linux()
    print(f"{'':<22}{'wall s':>7}{'CPU s':>9}{'PostgreSQL s':>14}{'peak MB':>9}  longest wait ms")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # As root, PostgreSQL runs as another user, who must pass through.
        folder.chmod(0o755)
        for suffix, way in product(given.formats, given.ways):
            outcomes = ("added", "updated", "unchanged") if given.again else ("added",)
            steps = {outcome: folder / f"{outcome}.{suffix}" for outcome in outcomes}
            for years, path in enumerate(list(steps.values())[:2]):
                if not path.exists():
                    write_squad(path, given.rows, later_by_years=years)
            met &= _case(folder, way, steps, given.rows)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    run_command(main)
