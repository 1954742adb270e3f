"""Importing the files in one transaction, beside a running server."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from sqlalchemy import ClauseElement, Table, func, select, update

from app.db import tables
from app.db.bulk import FEW_ROWS, delete_rows, insert_rows, prepare_for_reads, update_rows
from app.db.database import Database, Transaction, Values
from app.db.log import AuditEntry, write_audit
from app.db.statements import NOW, among, as_tuple, only, statement
from app.domain.calendar import season_of
from app.domain.deals import LIVE
from app.imports.market.files import CURRENCY, MarketFiles
from app.imports.market.plan import Changes, Key, Plan, Row, plan_import
from app.imports.market.stored import KEPT_BY_MEMBERS, PROFILE_FIELDS, load_market
from app.progress import Progress, unreported
from app.services.market import club_columns
from app.services.platform import Clock
from app.services.professionals import profile_columns

_IMPORT_LOCK = int.from_bytes(b"import")
_BATCH = 2_000


async def import_market(
    db: Database,
    files: MarketFiles,
    clock: Clock,
    *,
    dry_run: bool = False,
    progress: Progress = unreported,
) -> Plan:
    async def work(tx: Transaction) -> Plan:
        await tx.allow(seconds=None)
        progress("Comparing with the database", 0, None)
        await tx.fetch(_waiting_for_other_imports(), {})
        while True:
            now = clock()
            plan = plan_import(files, await load_market(tx, files), now)
            if dry_run or not plan.changes_anything:
                return plan
            if await _lock_what_changes(tx, plan):
                await _write(tx, plan, now, progress)
                return plan

    plan = await db.transact(work)
    if sum(len(part.changed) for part in plan.parts.values()) > FEW_ROWS and not dry_run:
        progress("Updating statistics", 0, None)
        await prepare_for_reads(db)
    return plan


@statement(as_tuple)
def _waiting_for_other_imports() -> ClauseElement:
    return select(func.pg_advisory_xact_lock(_IMPORT_LOCK))


@statement(only)
def _locking(table: Table) -> ClauseElement:
    return select(KEPT_BY_MEMBERS[table]).where(among(table.c.id)).with_for_update(key_share=True)


async def _lock_what_changes(tx: Transaction, plan: Plan) -> bool:
    """False if a member has taken any of it over since it was read, so that the plan is stale.

    A joining club locks its own row and then its squad's. Locking in the same order makes it
    either finish first, or wait and vouch for its squad as the import leaves it.
    """
    for table, ids in (
        (tables.club, plan.stored_clubs_touched()),
        (tables.professional, plan.stored_players_touched()),
    ):
        if any(await tx.fetch(_locking(table), {"ids": ids})):
            return False
    return True


@statement(as_tuple)
def _waking_live_deals() -> ClauseElement:
    deal = tables.deal
    theirs = update(deal).where(among(deal.c.professional_id), deal.c.stage.in_(sorted(LIVE)))
    return theirs.values(due_at=NOW)


async def _write(tx: Transaction, plan: Plan, now: datetime, progress: Progress) -> None:
    async def save(
        noun: str,
        table: Table,
        changes: Changes[Key, Row],
        columns: Callable[[Key, Row], Values],
        **when_new: Any,
    ) -> None:
        if changes.removed:
            await delete_rows(tx, table, [changes.before[key].id for key in changes.removed])
        done, total = 0, len(changes.updated) + len(changes.added)
        for write, keys, fixed in (
            (update_rows, changes.updated, {}),
            (insert_rows, changes.added, when_new),
        ):
            for start in range(0, len(keys), _BATCH):
                batch = [(key, changes.after[key]) for key in keys[start : start + _BATCH]]
                rows = [{"id": new.id, **columns(key, new.row), **fixed} for key, new in batch]
                await write(tx, table, rows)
                done += len(rows)
                progress(f"Writing {noun}", done, total)

    await save(
        "competitions",
        tables.competition,
        plan.competitions,
        lambda key, row: row._asdict() | {"source_id": key},
    )
    await save(
        "clubs",
        tables.club,
        plan.clubs,
        lambda key, row: row._asdict() | club_columns(row.name, row.country) | {"source_id": key},
    )
    await save(
        "players",
        tables.professional,
        plan.players,
        lambda key, profile: profile_columns(profile, PROFILE_FIELDS) | {"source_id": key},
        created_at=now,
    )
    await save(
        "contracts",
        tables.tenure,
        plan.contracts,
        lambda _, row: row._asdict() | {"season": season_of(now.date())},
        from_at=now,
    )
    await save(
        "transfers",
        tables.past_transfer,
        plan.transfers,
        lambda key, row: row._asdict() | {"source_id": key, "season": season_of(row.moved_on)},
        currency=CURRENCY,
    )
    moved = {contract.professional_id for contract in plan.contracts.changed_rows()}
    await tx.fetch(_waking_live_deals(), {"ids": moved, "now": now})
    detail = ", ".join(f"{name} {len(part.changed)}" for name, part in plan.parts.items())
    await write_audit(tx, AuditEntry(now, "importMarket", detail=detail))
