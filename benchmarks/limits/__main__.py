"""Sends a server under a 1 GB cap the costliest input past each limit, and times each refusal."""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.command import run_command
from benchmarks.limits.cases import HTTP, SOCKET, Case
from benchmarks.limits.inputs import BEFORE_RUNNING, RATES, WHILE_RUNNING
from benchmarks.limits.target import Target, capped_server
from benchmarks.processes import require_linux

TARGET_SECONDS = 0.1


def _measure(target: Target, case: Case, rounds: int) -> bool:
    """Prints the case's row, and says whether its medians meet the target."""
    cells, medians, cpu_seconds = dict.fromkeys((HTTP, SOCKET), ""), [], []
    for transport in case.send:
        before = target.server.loop_cpu_seconds()
        times = [case.attempt(target, transport) for _ in range(rounds)]
        cpu_seconds.append((target.server.loop_cpu_seconds() - before) / rounds)
        medians.append(median(times))
        cells[transport] = f"{median(times) * 1000:.0f} ({max(times) * 1000:.0f})"
    row = [case.limit, case.input, *cells.values(), f"{max(cpu_seconds) * 1000:.0f}"]
    print(f"| {' | '.join(row)} |", flush=True)
    return max(medians) <= TARGET_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.limits", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="of each input (default 5)")
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be above 0")
    require_linux()
    print(f"Milliseconds to the refusal: median (slowest) of {rounds}, and the server's mean CPU\n")
    print(f"| Limit | Input | {HTTP} | {SOCKET} | CPU |\n| --- | --- | --- | --- | --- |")
    with TemporaryDirectory() as folder:
        with capped_server(Path(folder)) as target:
            target.add_squad()
            slow = [case for case in BEFORE_RUNNING if not _measure(target, case, rounds)]
            for case in WHILE_RUNNING:  # These take as long as the work that was allowed.
                _measure(target, case, rounds)
            peak = target.server.peak_resident_bytes()
        for setting, cases in RATES.items():
            with capped_server(Path(folder), setting) as target:
                for case in cases:
                    case.send[HTTP](target)  # Uses the allowance up.
                slow += [case for case in cases if not _measure(target, case, rounds)]
    print(f"\nThe server's peak memory: {peak / 1e6:.0f} MB")
    if slow:
        names = "; ".join(f"{case.limit}, {case.input}" for case in slow)
        sys.exit(f"Slower than {TARGET_SECONDS * 1000:.0f} ms: {names}")


if __name__ == "__main__":
    run_command(main, if_wrong="Not refused as it should be")
