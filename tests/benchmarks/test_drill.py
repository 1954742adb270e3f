"""The drill in short, and that each of its checks can fail."""

import logging
import sys
from collections import Counter
from uuid import uuid4

import pytest

from app.logs import JsonLines
from benchmarks.drill.__main__ import main
from benchmarks.drill.record import Acknowledged, Event, Stored, Subscriber, find_faults
from benchmarks.pgbouncer import PGBOUNCER

BOUNCED = pytest.param(
    ["--pgbouncer"], marks=pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")
)


@pytest.mark.skipif(sys.platform != "linux", reason="The drill reads /proc.")
@pytest.mark.parametrize("options", [[], BOUNCED], ids=["direct", "pgbouncer"])
def test_nothing_is_lost_through_one_fault_of_each_kind(options, capsys):
    # A check that fails raises.
    main(["--parties", "8", "--subscribers-each", "2", "--faults", "4", *options])

    rows = [line.split("|") for line in capsys.readouterr().out.splitlines()[2:]]
    figures = {name.strip(): int(figure) for _, name, figure, _ in rows}
    assert figures["PostgreSQL killed"] == figures["server killed"] == 1
    assert figures["events delivered, each once and in order"] >= 4 * 8


def logged(level):
    return JsonLines().format(
        logging.makeLogRecord({"name": "app.web", "levelname": level, "msg": "Words."})
    )


class Run:
    """Two offers to one club, as a sound run records them."""

    def __init__(self):
        party = uuid4()
        self.events = [Event(f"cursor {id}", "OFFER_SENT", "deal", id) for id in "ab"]
        self.mutations = [Acknowledged(1, "a", party), Acknowledged(2, "b", party, tries=2)]
        self.stored = Stored({1: ["a"], 2: ["b"]}, Counter("ab"), {party: self.events})
        self.subscriber = Subscriber(party, "sse", list(self.events), was_told_to_reconnect=True)
        self.log = logged("WARNING")

    def faults(self):
        return find_faults(self.mutations, [self.subscriber], self.stored, self.log)


SPOILERS = {
    "was acknowledged and is not there": lambda run: run.stored.ids_by_mark.pop(1),
    "happened 2 times": lambda run: run.stored.ids_by_mark[2].append("c"),
    "was never acknowledged": lambda run: run.mutations.pop(),
    "has 2 audit rows": lambda run: run.stored.audit_rows.update("b"),
    "has 0 events for the other club": lambda run: (run.events.pop(), run.subscriber.events.pop()),
    "not its own": lambda run: run.subscriber.events.append(run.events[0]._replace(deal_id="x")),
    "missed an event": lambda run: run.subscriber.events.pop(),
    "got an event twice": lambda run: run.subscriber.events.append(run.events[1]),
    "out of order": lambda run: run.subscriber.events.reverse(),
    "on a server that was up": lambda run: setattr(run.subscriber, "ended_early", 1),
    "a server logged": lambda run: setattr(run, "log", logged("ERROR")),
    "not told to reconnect": lambda run: setattr(run.subscriber, "was_told_to_reconnect", False),
}


@pytest.mark.parametrize("words", SPOILERS)
def test_each_check_finds_its_fault(words):
    run = Run()
    assert run.faults() == []
    SPOILERS[words](run)
    (fault,) = run.faults()
    assert words in fault
