"""The one runner for every command about a person: lock, load, settle, decide, write, commit."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, ColumnElement, func, select

from app.db import tables
from app.db.database import Transaction
from app.db.dossiers import Snapshot
from app.db.log import AuditEntry, announce, audit_rows, queue_letter, write_events
from app.db.rows import row_exists
from app.db.statements import ID, as_tuple, statement
from app.domain.deals import Deal
from app.domain.dossier import Dossier, Permission
from app.domain.events import Announced, Event, credit
from app.domain.listings import Listing
from app.domain.mandates import Mandate
from app.domain.negotiation.settling import conclude, settle
from app.domain.parties import Actor
from app.domain.refusals import not_found
from app.policies import contracts, deals, mandates, people
from app.policies.authority import signed_in
from app.policies.listings import listings
from app.policies.needs import applications
from app.policies.views import View, Viewer
from app.services.changes import transact
from app.services.outcomes import Outcome
from app.services.platform import Platform
from app.services.reads.dossiers import dossiers_for
from app.services.sessions import BadCredential, Caller, Session

# Commands hold this advisory lock shared; a change to what many of them rest on takes it alone.
_MARKET_LOCK = int.from_bytes(b"switch")


Made = Deal | Listing | Mandate | Permission


@dataclass(frozen=True)
class _Kind:
    noun: str
    argument: str
    view: Callable[[Viewer], View]


class About(Enum):
    """What a command names. The person is found through the actor's own view of it."""

    PERSON = _Kind("professional", "professionalId", people.people)
    DEAL = _Kind("deal", "dealId", deals.deals)
    OFFER = _Kind("offer", "offerId", deals.offers)
    LISTING = _Kind("listing", "id", partial(listings, past_too=True))
    PERMISSION = _Kind("permission", "id", people.permissions)
    APPLICATION = _Kind("application", "id", applications)
    MANDATE = _Kind("mandate", "id", mandates.mandates)
    CONTRACT_REQUEST = _Kind("contract request", "id", contracts.contract_requests)


@statement(as_tuple)
def _locking(viewer: Viewer, about: About) -> ClauseElement:
    view, deal, person = about.value.view(viewer), tables.deal, tables.professional.alias("locked")
    if about is About.OFFER:
        parent_id = view.value("deal_id")
        of_deal = select(deal.c.professional_id).where(deal.c.id == parent_id)
        person_id: ColumnElement[Any] = of_deal.scalar_subquery()
    else:
        parent_id = view.value("id")
        person_id = view.value("id" if about is About.PERSON else "professional_id")
    named = view.select(person_id.label("person_id"), parent_id.label("parent_id"))
    found = named.where(view.value("id") == ID).subquery()
    return (
        select(person.c.id, found.c.parent_id, func.pg_advisory_xact_lock_shared(_MARKET_LOCK))
        .join_from(found, person, person.c.id == found.c.person_id)
        .with_for_update(key_share=True, of=person)
    )


@statement(as_tuple)
def _locking_market() -> ClauseElement:
    return select(func.pg_advisory_xact_lock(_MARKET_LOCK))


async def wait_for_commands(tx: Transaction) -> None:
    """Until this transaction ends, no command runs on any server."""
    await tx.fetch(_locking_market(), {})


@statement(as_tuple)
def _sharing_market() -> ClauseElement:
    return select(func.pg_advisory_xact_lock_shared(_MARKET_LOCK))


async def share_market(tx: Transaction) -> None:
    """For a transaction that runs commands of its own."""
    await tx.fetch(_sharing_market(), {})


async def run(
    session: Session,
    about: About,
    id: UUID,
    decide: Callable[[Dossier, Actor], Outcome],
    *,
    also: Collection[UUID | None] = (),
) -> Outcome:
    """`also` names clubs that the command needs besides those of his deals and tenures."""

    async def step(tx: Transaction, dossier: Dossier, actor: Actor) -> Outcome:
        return decide(dossier, actor)

    return await run_within(session, about, id, step, also)


async def run_within(
    session: Session,
    about: About,
    id: UUID,
    step: Callable[[Transaction, Dossier, Actor], Awaitable[Outcome]],
    also: Collection[UUID | None] = (),
) -> Outcome:
    """For a command that also reads or writes rows outside the dossier."""
    actor = signed_in(session.actor)
    told: set[UUID] = set()

    async def work(tx: Transaction) -> Outcome:
        session.read_clock()
        locked = await tx.first(_locking(actor.role, about), session.values(id=id))
        if locked is None:
            raise not_found(about.value.noun, about.value.argument)
        # Only now, with the lock held, are the clock and the actor's authority read.
        session.read_clock()
        wanted = {id, locked[1], actor.party_id, *filter(None, also)}
        values = session.values(ids=[locked[0]], wanted=wanted, id=actor.credential_id)
        loading = dossiers_for(actor.role, confirmed_tier=actor.tier)
        dossier = await tx.first(loading, values)
        if dossier is None:
            raise BadCredential
        before = Snapshot(dossier)
        entries = _settle(dossier)
        settled = len(dossier.events)
        outcome = await step(tx, dossier, actor)
        credit(dossier.events, settled, actor.seat_id)
        conclude(dossier)
        outcome.warnings = dossier.warnings
        entries += _audit(session.action, actor, dossier, outcome, dossier.events[settled:])
        told.update(await _write(tx, before, dossier, entries))
        return outcome

    outcome = await transact(session, work)
    session.platform.hub.wake(told)
    return outcome


async def run_on(
    session: Session,
    about: About,
    id: UUID,
    command: Callable[[Dossier, Actor], Made | None],
    also: Collection[UUID | None] = (),
) -> Outcome:
    """Runs a command whose payload is what it makes, or else what it names."""

    def decide(dossier: Dossier, actor: Actor) -> Outcome:
        made = command(dossier, actor)
        if isinstance(made, Deal):
            return Outcome(deal_id=made.id)
        return Outcome(made.id if made else id)

    return await run(session, about, id, decide, also=also)


async def settle_person(platform: Platform, professional_id: UUID, due: Collection[UUID]) -> None:
    """Stores what the clock has changed, with no actor. The `due` deals may be finished ones."""
    session = Session(platform, Caller(), platform.clock())

    async def work(tx: Transaction) -> set[UUID]:
        await row_exists(tx, tables.professional, professional_id, lock=True)
        session.read_clock()
        values = session.values(ids=[professional_id], wanted=due)
        (dossier,) = await tx.fetch(dossiers_for(None), values)
        before = Snapshot(dossier)
        return await _write(tx, before, dossier, _settle(dossier))

    platform.hub.wake(await platform.db.transact(work))


def _audit(
    action: str, actor: Actor, dossier: Dossier, outcome: Outcome, events: list[Event]
) -> list[AuditEntry]:
    """One row for the command, and one for each other deal that it froze, thawed or closed."""
    subject_id = outcome.offer_id or outcome.id or dossier.person.id
    others = dict.fromkeys(e.deal_id for e in events if e.deal_id not in (None, outcome.deal_id))
    return [
        AuditEntry(dossier.now, action, actor.seat_id, outcome.deal_id, subject_id),
        *(
            AuditEntry(dossier.now, action, actor.seat_id, id, detail="consequence")
            for id in others
        ),
        *(
            AuditEntry(dossier.now, "briefCounter", None, offer.deal_id, offer.id)
            for offer in dossier.automatic_offers
        ),
    ]


def _settle(dossier: Dossier) -> list[AuditEntry]:
    settle(dossier)
    deal_ids = dict.fromkeys(event.deal_id for event in dossier.events)
    return [AuditEntry(dossier.now, "settle", deal_id=deal_id) for deal_id in deal_ids]


async def _write(
    tx: Transaction, before: Snapshot, dossier: Dossier, entries: list[AuditEntry]
) -> set[UUID]:
    await before.save(tx, dossier, *audit_rows(entries))
    for listing_id in dossier.new_listing_ids:
        await announce(tx, Announced.LISTING, listing_id, dossier.now)
    for letter in dossier.letters:
        await queue_letter(tx, letter, dossier.now)
    return await write_events(tx, dossier.events, dossier.person.id, dossier.now)
