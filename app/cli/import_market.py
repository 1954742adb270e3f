"""`mercato import market`."""

import asyncio
import gc
from pathlib import Path

from rich.console import Console

from app.cli.database import migrated_database
from app.cli.progress import progress_bar, progress_lines
from app.db.database import open_database
from app.db.pool import Pooling
from app.imports.market.files import MarketFiles, read_market
from app.imports.market.plan import Plan
from app.imports.market.summary import summary
from app.imports.market.writing import import_market
from app.progress import Progress, unreported
from app.services.platform import system_clock
from app.settings import Settings


def run_import(settings: Settings, folder: Path, *, dry_run: bool) -> None:
    # The rows live until the command ends, so looking for garbage among them only costs time.
    gc.disable()
    console = Console(stderr=True)
    # Lines cannot be taken back as a bar can, and a faulty file gets one sentence alone.
    with progress_bar(console) as bar:
        files = read_market(
            folder, system_clock().date(), bar if console.is_interactive else unreported
        )
    with migrated_database(settings) as url, progress_bar(console) as bar:
        progress = bar if console.is_interactive else progress_lines(console)
        plan = asyncio.run(_import(url, settings.pooling, files, dry_run, progress))
    print(summary(files, plan, dry_run=dry_run))


async def _import(
    url: str, pooling: Pooling, files: MarketFiles, dry_run: bool, progress: Progress
) -> Plan:
    async with open_database(url, pooling) as db:
        return await import_market(db, files, system_clock, dry_run=dry_run, progress=progress)
