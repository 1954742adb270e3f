"""What became of each mutant, kept in a file so that a run can be resumed."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from benchmarks.mutation.mutants import Mutant, change_of


class Fate(StrEnum):
    KILLED = "killed"
    TIMED_OUT = "timed out"
    SURVIVED = "survived"
    UNCOVERED = "uncovered"
    # Its process died. No test is known to have failed, so it counts as missed.
    CRASHED = "crashed"
    # It counts neither way, because any test at all would notice it.
    UNIMPORTABLE = "unimportable"


CAUGHT = (Fate.KILLED, Fate.TIMED_OUT)
MISSED = (Fate.SURVIVED, Fate.UNCOVERED, Fate.CRASHED)


@dataclass(frozen=True)
class Result:
    fate: Fate
    killer: str | None = None


class Results:
    """One line for each trial. A mutant's last line counts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.latest: dict[str, Result] = {}
        for line in path.read_text().splitlines() if path.exists() else ():
            id, fields = json.loads(line)
            self.latest[id] = Result(Fate(fields["fate"]), fields["killer"])

    def add(self, mutant: Mutant, result: Result) -> None:
        self.latest[mutant.id] = result
        with self.path.open("a") as file:
            file.write(json.dumps([mutant.id, asdict(result)]) + "\n")

    def fate_of(self, mutant: Mutant) -> Fate | None:
        result = self.latest.get(mutant.id)
        return result.fate if result else None


def report(name: str, mutants: Sequence[Mutant], results: Results) -> float:
    """Prints the survivors and the figures, and returns the share that was caught."""
    for mutant in mutants:
        # A busy machine can cause a timeout too, so each is shown to be read.
        if (fate := results.fate_of(mutant)) in (*MISSED, Fate.TIMED_OUT):
            print(f"{mutant.path}:{mutant.line}: {fate}: {change_of(mutant)}")
    counts = Counter(results.fate_of(mutant) for mutant in mutants)
    caught, missed = (sum(counts[fate] for fate in fates) for fates in (CAUGHT, MISSED))
    share = caught / max(1, caught + missed)
    detail = ", ".join(f"{counts[fate]:,} {fate}" for fate in Fate)
    print(f"{name}: {caught:,} of {caught + missed:,} caught, {share:.1%} ({detail})")
    return share
