"""The server under test, and what Linux says that it and PostgreSQL have used."""

import os
import re
import resource
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from app.db.embedded.cluster import Cluster
from app.errors import OperatorError
from app.settings import PREFIX

HOST = "127.0.0.1"
PROC = Path("/proc")
MERCATO = (sys.executable, "-m", "app.cli")
SERVE = (*MERCATO, "serve", "--host", HOST, "--port", "0")
ROOT = Path(__file__).resolve().parents[1]
# Places in /proc/PID/stat, counted from the field after the command's name.
_PARENT, _OWN_TICKS, _TICKS_WITH_ENDED_CHILDREN, _RESIDENT_PAGES = (
    1,
    slice(11, 13),
    slice(11, 15),
    21,
)


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    postgres_pid: int

    def cpu_seconds(self) -> float:
        return _seconds(_stat(self.pid)[_OWN_TICKS])

    def cpu_seconds_with_ended_children(self) -> float:
        return _seconds(_stat(self.pid)[_TICKS_WITH_ENDED_CHILDREN])

    def loop_cpu_seconds(self) -> float:
        """Of the event loop's thread alone, and finer than a clock tick."""
        return _fine_seconds(self.pid)

    def threads_cpu_seconds(self) -> float:
        """Of all its threads, and finer than a clock tick."""
        threads = PROC.glob(f"{self.pid}/task/*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e9

    def backends_cpu_seconds(self) -> dict[str, float]:
        """Of each of PostgreSQL's processes, and finer than a clock tick."""
        children = PROC / f"{self.postgres_pid}/task/{self.postgres_pid}/children"
        used = {}
        for pid in children.read_text().split():
            with suppress(FileNotFoundError, ProcessLookupError):
                used[pid] = _fine_seconds(int(pid))
        return used

    def postgres_cpu_seconds(self) -> float:
        ticks = _stat(self.postgres_pid)[_TICKS_WITH_ENDED_CHILDREN]
        for process in PROC.glob("[0-9]*"):
            with suppress(FileNotFoundError, ProcessLookupError):
                stat = _stat(int(process.name))
                if int(stat[_PARENT]) == self.postgres_pid:
                    ticks += stat[_OWN_TICKS]
        return _seconds(ticks)

    def resident_bytes(self) -> int:
        return int(_stat(self.pid)[_RESIDENT_PAGES]) * os.sysconf("SC_PAGE_SIZE")

    def peak_resident_bytes(self) -> int:
        status = (PROC / str(self.pid) / "status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def _fine_seconds(pid: int) -> float:
    return int((PROC / str(pid) / "schedstat").read_text().split()[0]) / 1e9


def _stat(pid: int) -> list[bytes]:
    return (PROC / str(pid) / "stat").read_bytes().rpartition(b")")[2].split()


def _seconds(ticks: list[bytes]) -> float:
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def require_linux() -> None:
    if not PROC.is_dir():
        raise OperatorError(f"This finds and measures processes in {PROC}, so it needs Linux.")


def postgres_pid(cluster: Cluster) -> int:
    return int(cluster.pid_file.read_text().split()[0])


def clean_environment() -> dict[str, str]:
    """The caller's own settings could name another database, or more workers."""
    return {name: each for name, each in os.environ.items() if not name.upper().startswith(PREFIX)}


@contextmanager
def mercato_serve(
    data_dir: Path,
    rate_limits: str = "off",
    memory_cap: int | None = None,
    settings: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    """`memory_cap` bounds the server's address space, in bytes."""
    environment = {"MERCATO_RATE_LIMITS": rate_limits, **(settings or {})}
    with serving([*SERVE, "--data-dir", data_dir], data_dir, environment, memory_cap) as server:
        yield server


@contextmanager
def serving(
    command: Sequence[str | Path],
    data_dir: Path,
    environment: Mapping[str, str],
    memory_cap: int | None = None,
) -> Iterator[Server]:
    """Runs a server that prints its address, on the database in `data_dir`."""
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env={**clean_environment(), **environment},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            if memory_cap:
                resource.prlimit(process.pid, resource.RLIMIT_AS, (memory_cap, memory_cap))
            assert process.stdout
            lines = (re.match(r"Serving http://.*:(\d+)/", line) for line in process.stdout)
            if (address := next(filter(None, lines), None)) is None:
                raise OperatorError("The server did not start.")
            yield Server(int(address[1]), process.pid, postgres_pid(Cluster(data_dir)))
        finally:
            process.terminate()
