"""Idempotency keys: a mutation that was made under one answers again, and is not made again."""

from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter
from sqlalchemy import ClauseElement, select, update
from sqlalchemy.dialects.postgresql import insert

from app.db import tables
from app.db.database import Transaction
from app.db.rows import parameters
from app.db.statements import NOW, as_tuple, field_names, statement
from app.domain.refusals import Refusal, invalid
from app.domain.squads import SquadCounts
from app.domain.windows import Window
from app.services.outcomes import Outcome
from app.services.reads.market import DirectApproach
from app.services.sessions import Session

LIFETIME = timedelta(hours=24)
# A fast hash of one of these would undo the slow hash that guards it.
_SECRET_ARGUMENTS = frozenset({"password", "new_password"})

_table = tables.idempotency_key
_given = parameters(_table, tuple(_table.c.keys()))


@dataclass(frozen=True, slots=True)
class _Kept:
    """An outcome without its token, which is never stored."""

    id: UUID | None
    deal_id: UUID | None
    offer_id: UUID | None
    result: Window | DirectApproach | int | UUID | SquadCounts | None
    offers_to_check: tuple[UUID, ...]
    warnings: list[Refusal]


_KEPT = TypeAdapter(_Kept)


def _digest(*parts: object) -> bytes:
    return sha256(repr(parts).encode(errors="backslashreplace")).digest()


def note_content(session: Session, arguments: dict[str, Any]) -> None:
    """Each root mutation of an operation is one step, whether or not it is refused."""
    if session.caller.retry_key is not None:
        content = {name: arguments[name] for name in sorted(arguments.keys() - _SECRET_ARGUMENTS)}
        session.contents.append(_digest(session.action, content))


def _values(session: Session) -> dict[str, Any]:
    owner = str(session.actor.seat_id) if session.actor else session.caller.address
    return session.values(
        key_hash=_digest(owner, session.caller.retry_key),
        step=len(session.contents) - 1,
        request_hash=session.contents[-1],
        outcome=None,
        expires_at=session.now + LIFETIME,
    )


@statement(as_tuple)
def _claiming() -> ClauseElement:
    """Waits for a transaction that holds the same key, and takes over an expired one."""
    return (
        insert(_table)
        .values(_given)
        .on_conflict_do_update(
            index_elements=_table.primary_key.c, set_=_given, where=_table.c.expires_at <= NOW
        )
    )


@statement(as_tuple)
def _steps() -> ClauseElement:
    steps = select(_table.c.step, _table.c.request_hash, _table.c.outcome)
    return steps.where(_table.c.key_hash == _given["key_hash"], _table.c.expires_at > NOW)


@statement(as_tuple)
def _keeping() -> ClauseElement:
    this = _table.c.key_hash == _given["key_hash"], _table.c.step == _given["step"]
    return update(_table).where(*this).values(outcome=_given["outcome"])


def _earlier(session: Session, steps: list[tuple[Any, ...]]) -> Outcome | None:
    contents, found = dict(enumerate(session.contents)), None
    for step, content, outcome in steps:
        if contents.get(step, content) != content:
            raise invalid("That Idempotency-Key was used for another mutation or other arguments.")
        if step == len(contents) - 1 and outcome is not None:
            kept = _KEPT.validate_json(outcome)
            found = Outcome(**{name: getattr(kept, name) for name in field_names(_Kept)})
    return found


async def replay(session: Session) -> Outcome | None:
    if not session.contents:
        return None
    return _earlier(session, await session.fetch(_steps(), **_values(session)))


async def claim(tx: Transaction, session: Session) -> Outcome | None:
    """The earlier outcome, or else this transaction now holds the key."""
    if not session.contents:
        return None
    values = _values(session)
    await tx.fetch(_claiming(), values)
    return _earlier(session, await tx.fetch(_steps(), values))


async def keep(tx: Transaction, session: Session, outcome: Outcome) -> None:
    if session.contents:
        kept = _KEPT.dump_json(_Kept(*(getattr(outcome, name) for name in field_names(_Kept))))
        await tx.fetch(_keeping(), _values(session) | {"outcome": kept.decode()})
