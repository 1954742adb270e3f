"""`mercato import market`."""

import asyncio
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rich.progress
from rich.console import Console

from app.cli.database import migrated_database
from app.db.database import open_database
from app.imports.market.files import MarketFiles, read_market
from app.imports.market.plan import Plan
from app.imports.market.summary import summary
from app.imports.market.writing import import_market
from app.imports.progress import Progress, unreported
from app.services.platform import system_clock
from app.settings import Settings

_LINES_PER_STEP = 4


def run_import(settings: Settings, folder: Path, *, dry_run: bool) -> None:
    # The rows live until the command ends, so looking for garbage among them only costs time.
    gc.disable()
    console = Console(stderr=True)
    # Lines cannot be taken back as a bar can, and a faulty file gets one sentence alone.
    with _bar(console) as bar:
        files = read_market(
            folder, system_clock().date(), bar if console.is_interactive else unreported
        )
    with migrated_database(settings) as url, _bar(console) as bar:
        progress = bar if console.is_interactive else _lines(console)
        plan = asyncio.run(_import(url, files, dry_run, progress))
    print(summary(files, plan, dry_run=dry_run))


async def _import(url: str, files: MarketFiles, dry_run: bool, progress: Progress) -> Plan:
    async with open_database(url) as db:
        return await import_market(db, files, system_clock, dry_run=dry_run, progress=progress)


@contextmanager
def _bar(console: Console) -> Iterator[Progress]:
    """Shows the current step, and leaves nothing behind."""
    display = rich.progress.Progress(
        console=console, transient=True, disable=not console.is_interactive
    )

    def report(step: str, done: int, total: int | None) -> None:
        if [task.description for task in display.tasks] != [step]:
            for task_id in display.task_ids:
                display.remove_task(task_id)
            display.add_task(step, total=total)
        display.update(display.task_ids[0], completed=done)

    with display:
        yield report


def _lines(console: Console) -> Progress:
    """For a log: a line for each step, and for each quarter of a long one."""
    shown = set()

    def report(step: str, done: int, total: int | None) -> None:
        mark = step, total and _LINES_PER_STEP * done // total
        if mark not in shown:
            shown.add(mark)
            console.out(f"{step}: {done:,} of {total:,}" if total else step, highlight=False)

    return report
