"""What is not GraphQL: the downloads, the background jobs and the commands."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from subprocess import PIPE, STDOUT
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

from app.exports.files import NAMES
from app.jobs.mail import Mailer
from app.jobs.runner import jobs
from benchmarks.answers import expect
from benchmarks.processes import MERCATO, clean_environment
from benchmarks.squad.files import write_squad
from benchmarks.sweep.meter import Meter, Sample
from benchmarks.sweep.undo import undone
from tests.api.accounts.steps import ADDRESS
from tests.api.bargaining.steps import add_document
from tests.api.needs.steps import seek
from tests.imports.samples import write_market
from tests.permissions import scenes

_SQUAD_ROWS = 30

# From the world and a temporary folder.
Arguments = Callable[[Any, Path], Sequence[object]]

COMMANDS: dict[str, Arguments] = {
    "schema": lambda w, folder: (),
    "migrate": lambda w, folder: (),
    "admin-key": lambda w, folder: ("--email", ADDRESS),
    "import market": lambda w, folder: (write_market(folder),),
    "import squad": lambda w, folder: (_squad_in(folder), "--club", w.seller.id),
}
# They take minutes on a large market. The second reads what the first wrote.
BACKUP_COMMANDS: dict[str, Arguments] = {
    "backup": lambda w, folder: (folder / "backup", "--replace"),
    "restore": lambda w, folder: (folder / "backup", "--replace", "--data-dir", folder / "copy"),
}
UNTIMED_COMMANDS = {
    "serve": "Its start is that of `migrate`, and the other cases are its work.",
    "demo": "It never opens a market that exists.",
}


def _squad_in(folder: Path) -> Path:
    write_squad(folder / "squad.csv", _SQUAD_ROWS)
    return folder / "squad.csv"


async def time_downloads(meter: Meter) -> None:
    world = copy(meter.world)

    async def download(path: str) -> Sample:
        headers = {"authorization": f"Bearer {world.buyer.token}"}
        expect(path, (await world.market.http.get(path, headers=headers)).status_code, 200)
        return meter.answered()

    for name in NAMES:
        await meter.time(f"export {name}", partial(download, f"/exports/{name}"), is_limited=False)
    async with undone(world.sql):
        await scenes.agreed(world)
        sheet = partial(download, f"/deals/{world.deal}/term-sheet.pdf")
        await meter.time("download a term sheet", sheet, is_limited=False)
        document = await add_document(world.seller, world.deal)
        await meter.time("download a document", partial(download, f"/documents/{document.id}"))


async def _listed(world: Any) -> None:
    changes = {"nationalities": ["ES"]}
    await world.seller.professional_update(professional_id=world.player, changes=changes)
    await scenes.club_lists(world)


async def _need_published(world: Any) -> None:
    await seek(world.buyer, positions=["CF"], maxAge=21, nationalities=["ES"])


async def _deal_due(world: Any) -> None:
    await scenes.direct_bid_sent(world)
    await world.sql.execute(
        "UPDATE deal SET due_at = $1 WHERE id = $2", world.clock.now, world.deal
    )


# What gives a job one thing to do.
_WORK: Sequence[tuple[str, str, Callable[[Any], Awaitable[None]]]] = (
    ("settling", "one deal", _deal_due),
    ("mail", "one letter", scenes.staff_invited),
    ("mail", "one digest", lambda world: world.buyer.digest_send()),
    ("alerts", "one listing", _listed),
    ("alerts", "one need", _need_published),
)


async def time_jobs(meter: Meter) -> None:
    world = copy(meter.world)

    async def timed(one_round: Callable[[], Awaitable[None]]) -> Sample:
        started, used = perf_counter(), process_time()
        await one_round()
        return Sample(perf_counter() - started, 0, process_time() - used)

    with TemporaryDirectory() as folder:
        mailer = Mailer(Path(folder, "mail"), None, ADDRESS)
        rounds = {job.name: job.one_round for job in jobs(world.market.platform, mailer)}
        for name, one_round in rounds.items():
            if meter.wants(f"job {name}: idle"):
                async with undone(world.sql):
                    await one_round()
                    await meter.time(f"job {name}: idle", partial(timed, one_round))
        for name, work, scene in _WORK:
            async with undone(world.sql):
                await scene(world)
                await meter.time(
                    f"job {name}: {work}", partial(timed, rounds[name]), is_limited=False
                )


async def time_commands(meter: Meter, with_backups: bool) -> None:
    """Each starts Python, which takes longer than the limit."""
    with TemporaryDirectory() as folder:
        for name, arguments in (COMMANDS | (BACKUP_COMMANDS if with_backups else {})).items():
            run = partial(_run, meter.world, name, arguments, Path(folder))
            await meter.time(f"mercato {name}", run, is_limited=False)


async def _run(world: Any, name: str, arguments: Arguments, folder: Path) -> Sample:
    """Its answer is what it prints and the files that it is given."""
    given = arguments(world, folder)
    words = [*name.split(), "--data-dir", world.data_dir, *given]
    started, used = perf_counter(), _childrens_cpu_seconds()
    process = await asyncio.create_subprocess_exec(
        *(*MERCATO, *map(str, words)),
        env=clean_environment(),
        stdout=PIPE,
        stderr=STDOUT,
    )
    printed, _ = await process.communicate()
    seconds = perf_counter() - started
    expect(f"the exit status after {printed[-500:]!r}", process.returncode, 0)
    files = sum(each.stat().st_size for each in given if isinstance(each, Path))
    return Sample(seconds, len(printed) + files, _childrens_cpu_seconds() - used)


def _childrens_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
