"""Term sheets, from no more than the viewer reads of each deal."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from app.domain.language import Language
from app.domain.lines import PlayerExchange
from app.domain.offers import Offer, OfferState
from app.domain.term_sheet.composing import STATUSES, Agreement, Consent, Party, compose
from app.domain.term_sheet.sheet import TermSheet
from app.services.reads import agents, clubs, offers, professionals
from app.services.reads.deals import DealRow
from app.services.sessions import Session

# Wording the largest offers would hold the event loop for a few tenths of a second.
_COMPOSER = ThreadPoolExecutor(1, "term-sheets")


async def of_deals(
    session: Session, rows: Sequence[DealRow], language: Language | None = None
) -> list[TermSheet | None]:
    agreed = {row.id: row for row in rows if row.stage in STATUSES}
    if not agreed:
        return [None] * len(rows)
    agreements = await _agreements(session, list(agreed.values()))

    def compose_all() -> dict[UUID, TermSheet]:
        spoken = language or session.language
        return {each.deal_id: compose(each, spoken, session.now) for each in agreements}

    sheets = await asyncio.get_running_loop().run_in_executor(_COMPOSER, compose_all)
    return [sheets.get(row.id) for row in rows]


async def _agreements(session: Session, rows: Sequence[DealRow]) -> list[Agreement]:
    current = await offers.current_of(session, [row.id for row in rows], None)
    # An offer that is seen by its state alone has no id.
    accepted = [[o for o in each if o.id and o.state is OfferState.ACCEPTED] for each in current]
    exchanged_ids = [
        line.professional_id
        for each in accepted
        for offer in each
        for line in offer.terms.lines_of(PlayerExchange)
    ]
    exchanged = {p.id: p.name for p in await professionals.by_ids(session, exchanged_ids) if p}
    parties = await _parties(session, rows)
    return [_agreement(*pair, parties, exchanged) for pair in zip(rows, accepted, strict=True)]


async def _parties(session: Session, rows: Sequence[DealRow]) -> dict[UUID | None, Party]:
    club_ids = [id for row in rows for id in (row.owning_club_id, row.acquiring_club_id)]
    people = await professionals.names(session, [row.professional_id for row in rows])
    their_clubs = await clubs.by_ids(session, club_ids)
    their_agents = await agents.by_ids(session, [row.agent_id for row in rows])
    return {
        **{person.id: Party(person.name) for person in people if person},
        **{club.id: Party(club.name, club.country) for club in their_clubs if club},
        **{agent.id: Party(agent.name, agent.licence_number) for agent in their_agents if agent},
    }


def _agreement(
    row: DealRow,
    accepted: list[Offer],
    parties: Mapping[UUID | None, Party],
    exchanged: Mapping[UUID, str],
) -> Agreement:
    owner_gate, person_gate = row.owning_club_gate, row.professional_gate
    return Agreement(
        deal_id=row.id,
        stage=row.stage,
        person=parties[row.professional_id].name,
        owning_club=parties.get(row.owning_club_id),
        acquiring_club=parties[row.acquiring_club_id],
        agent=parties.get(row.agent_id),
        deal_type=row.deal_type,
        starts_on=row.starts_on,
        loan_ends_on=row.loan_ends_on,
        clause=row.clause,
        offers={offer.leg: offer for offer in accepted if not offer.lapsed_at},
        exchanged=exchanged,
        owner_consent=Consent(owner_gate.state, owner_gate.decided_at),
        person_consent=Consent(person_gate.state, person_gate.decided_at),
        club_signed_at=row.club_signed_at,
        person_signed_at=row.person_signed_at,
        filed_at=row.filed_at,
        cancellation_asked_by=row.cancellation_asked_by,
    )
