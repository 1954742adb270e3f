"""Answers that need the rules themselves: actions, what is missing, and registrable dates."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from datetime import date
from typing import TypeVar
from uuid import UUID

from sqlalchemy import ClauseElement, true

from app.db.dossiers import SUBJECT_ID, assemble, select_dossiers
from app.db.statements import ID, Row, statement
from app.domain.deals import Deal
from app.domain.dossier import Dossier
from app.domain.listings import Listing
from app.domain.mandates import Mandate
from app.domain.negotiation import (
    actions,
    advice,
    listing,
    opening,
    progress,
    recording,
    registration,
    representation,
)
from app.domain.negotiation.participants import Participant, participant_in
from app.domain.negotiation.proposing import Proposal
from app.domain.negotiation.settling import settle
from app.domain.offers import Offer
from app.domain.parties import Actor, Role, Tier
from app.domain.refusals import passes
from app.domain.words import DealType
from app.policies.accounts import VALID_CREDENTIALS, other_parties
from app.policies.authority import check_may_change
from app.policies.people import people
from app.policies.views import Viewer
from app.services.reads import deals, journal
from app.services.reads.contracts import RequestRow
from app.services.reads.deals import DealRow
from app.services.reads.offers import Request
from app.services.reads.professionals import ProfessionalRow, exchanged_players_clubs
from app.services.sessions import LoadedDossiers, Session

Action = TypeVar("Action")


@statement(assemble)
def dossiers_for(viewer: Viewer, *, confirmed_tier: Tier | None = None) -> ClauseElement:
    """A dossier is whole. Only what the rules derive from it for the viewer may leave.

    With `confirmed_tier` there is none unless the credential `id` still holds at that tier.
    """
    view = people(viewer)
    facts = ("contract_ends_on", "loan_ends_on", "release_amount")
    known = (
        view.select(*(view[name].is_known.label(name) for name in facts))
        .where(view.value("id") == SUBJECT_ID)
        .lateral("known")
    )
    dossiers = (
        select_dossiers()
        .outerjoin(known, true())
        .add_columns(*(each.is_(True) for each in known.c))
    )
    if viewer is Role.AGENT:
        dossiers = dossiers.add_columns(other_parties())
    if confirmed_tier:
        valid = VALID_CREDENTIALS
        same = valid.value("credential_id") == ID, valid.value("tier") == confirmed_tier.value
        return dossiers.where(valid.select(1).where(*same).exists())
    return dossiers


async def settled(
    session: Session, professional_ids: Collection[UUID], wanted: set[UUID]
) -> dict[UUID, Dossier]:
    if session.actor is None:
        return {}
    dossiers = await session.fetch(
        dossiers_for(session.viewer),
        ids=set(professional_ids),
        wanted=wanted | {session.actor.party_id},
    )
    for dossier in dossiers:
        settle(dossier)
    return {dossier.person.id: dossier for dossier in dossiers}


async def _round_deals(
    session: Session, rows: Sequence[DealRow], wanted: set[UUID]
) -> list[Dossier]:
    """The fields of a deal, its legs and its offers share these, so nothing may change them."""
    if not session.dossiers or session.dossiers.reader != session.actor:
        session.dossiers = LoadedDossiers(session.actor, {})
    loaded = session.dossiers.by_person
    held = {id for each in _of(rows, loaded) for deal in each.deals for id in _ids_in(deal)}
    if lacking := wanted - held:
        # Nothing here says whose an earlier offer is.
        of_offers = lacking - {row.id for row in rows}
        people = {row.professional_id for row in rows if of_offers or row.id in lacking}
        loaded |= await settled(session, people, wanted)
    return _of(rows, loaded)


def _of(rows: Sequence[DealRow], by_person: Mapping[UUID, Dossier]) -> list[Dossier]:
    return [by_person[id] for id in {row.professional_id for row in rows} if id in by_person]


def _ids_in(deal: Deal) -> list[UUID]:
    return [deal.id, *(offer.id for offer in deal.offers)]


async def _participants(
    session: Session, rows: Sequence[DealRow], offer_ids: Collection[UUID] = ()
) -> dict[UUID, Participant | None]:
    actor, ids = session.actor, {row.id for row in rows}
    return {
        deal.id: participant_in(dossier, deal, actor)
        for dossier in await _round_deals(session, rows, {*ids, *offer_ids})
        for deal in dossier.deals
        if actor and deal.id in ids
    }


async def _each(session: Session, rows: Sequence[DealRow]) -> list[Participant | None]:
    participants = await _participants(session, rows)
    return [participants.get(row.id) for row in rows]


async def participants_in(session: Session, deal_ids: Sequence[UUID]) -> list[Participant | None]:
    """The viewer inside each of the deals, for the rules on what hangs on them."""
    rows = await deals.by_ids(session, list(set(deal_ids)))
    participants = await _participants(session, list(filter(None, rows)))
    return [participants.get(id) for id in deal_ids]


def unless_read_only(
    read: Callable[[Session, Sequence[Row]], Awaitable[list[list[Action]]]],
) -> Callable[[Session, Sequence[Row]], Awaitable[list[list[Action]]]]:
    async def guarded(session: Session, rows: Sequence[Row]) -> list[list[Action]]:
        may_change = passes(lambda: check_may_change(session.actor))
        return await read(session, rows) if may_change else [[] for _ in rows]

    return guarded


@unless_read_only
async def deal_actions(session: Session, rows: Sequence[DealRow]) -> list[list[actions.DealAction]]:
    return [actions.deal_actions(me) if me else [] for me in await _each(session, rows)]


@unless_read_only
async def instruction_choices(
    session: Session, rows: Sequence[DealRow]
) -> list[list[advice.Choice]]:
    return [advice.instruction_choices(me) if me else [] for me in await _each(session, rows)]


async def missing(session: Session, rows: Sequence[DealRow]) -> list[list[progress.Missing]]:
    found = await _each(session, rows)
    return [progress.missing(me.deal, me.side, me.actor.tier) if me else [] for me in found]


async def registrable_on(session: Session, rows: Sequence[DealRow]) -> list[date | None]:
    # It tells of the start date, so it goes only to those who read that.
    return [
        registration.earliest_registration_on(me.dossier, me.deal) if me and row.starts_on else None
        for row, me in zip(rows, await _each(session, rows), strict=True)
    ]


@unless_read_only
async def offer_actions(session: Session, rows: Sequence[Offer]) -> list[list[actions.OfferAction]]:
    deal_rows = await deals.by_ids(session, [row.deal_id for row in rows])
    ids = [row.id for row in rows]
    participants = await _participants(session, list(filter(None, deal_rows)), ids)
    clubs_of = await exchanged_players_clubs(session, [row.terms for row in rows])

    def listed(row: Offer) -> list[actions.OfferAction]:
        me = participants.get(row.deal_id)
        if me is None:
            return []
        offer = next(offer for offer in me.deal.offers if offer.id == row.id)
        return actions.offer_actions(me, offer, Proposal(offer.terms, clubs_of=clubs_of))

    return [listed(row) for row in rows]


@unless_read_only
async def leg_actions(session: Session, rows: Sequence[Request]) -> list[list[actions.LegAction]]:
    deal_rows = await deals.by_ids(session, [row.deal_id for row in rows])
    participants = await _participants(session, list(filter(None, deal_rows)))
    verdicts = [entry.terms if entry else None for entry in await journal.verdicts(session, rows)]
    clubs_of = await exchanged_players_clubs(session, filter(None, verdicts))
    return [
        actions.leg_actions(me, row.leg, Proposal(terms, clubs_of=clubs_of) if terms else None)
        if (me := participants.get(row.deal_id))
        else []
        for row, terms in zip(rows, verdicts, strict=True)
    ]


async def _on_his_file(
    session: Session,
    rows: Sequence[Listing | RequestRow],
    rule: Callable[[Dossier, Actor, UUID], list[Action]],
) -> list[list[Action]]:
    actor = session.actor
    found = await settled(session, [row.professional_id for row in rows], {r.id for r in rows})
    return [rule(found[row.professional_id], actor, row.id) if actor else [] for row in rows]


@unless_read_only
async def listing_actions(
    session: Session, rows: Sequence[Listing]
) -> list[list[listing.ListingAction]]:
    return await _on_his_file(session, rows, listing.listing_actions)


@unless_read_only
async def mandate_actions(
    session: Session, rows: Sequence[Mandate]
) -> list[list[representation.MandateAction]]:
    actor, now = session.actor, session.now
    return [representation.mandate_actions(row, actor, now) if actor else [] for row in rows]


@unless_read_only
async def contract_request_actions(
    session: Session, rows: Sequence[RequestRow]
) -> list[list[recording.ContractRequestAction]]:
    return await _on_his_file(session, rows, recording.request_actions)


@unless_read_only
async def professional_actions(
    session: Session, rows: Sequence[ProfessionalRow]
) -> list[list[listing.ProfessionalAction]]:
    actor, found = session.actor, await settled(session, [row.id for row in rows], set())
    return [listing.professional_actions(found[row.id], actor) if actor else [] for row in rows]


@unless_read_only
async def listing_types(session: Session, rows: Sequence[ProfessionalRow]) -> list[list[DealType]]:
    actor, found = session.actor, await settled(session, [row.id for row in rows], set())
    return [listing.listing_types(found[row.id], actor) if actor else [] for row in rows]


@unless_read_only
async def openings(
    session: Session, rows: Sequence[ProfessionalRow]
) -> list[list[opening.Opening]]:
    actor, found = session.actor, await settled(session, [row.id for row in rows], set())
    return [opening.openings(found[row.id], actor, row.deal_types) if actor else [] for row in rows]
