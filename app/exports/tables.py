"""A club's squad, deals and payments as rows, each table's header first."""

from collections.abc import AsyncIterator, Callable, Sequence
from operator import attrgetter
from typing import Any
from uuid import UUID

from app.domain.money import currency_of
from app.domain.squads import SquadField
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import Leg
from app.exports.holdings import DEALS, LEDGER, SQUAD
from app.policies.authority import reads_field, signed_in
from app.services.reads import clubs, finance, professionals
from app.services.reads.deals import DealRow, by_ids
from app.services.reads.payments import directions, lines_of
from app.services.sessions import Session

# `Money` is written as its amount.
Row = Sequence[object]
Table = Callable[[Session], AsyncIterator[Sequence[Row]]]

# An import knows each column by its field's name.
_SQUAD: dict[SquadField, Callable[[Any], object]] = {
    SquadField.ID: attrgetter("id"),
    SquadField.NAME: attrgetter("name"),
    SquadField.ARABIC_NAME: attrgetter("arabic_name"),
    SquadField.PROFILE_TYPE: attrgetter("profile_type"),
    SquadField.BORN_ON: attrgetter("born_on"),
    SquadField.POSITION: attrgetter("position"),
    SquadField.NATIONALITIES: lambda person: "; ".join(person.nationalities),
    SquadField.FOOT: attrgetter("foot"),
    SquadField.HEIGHT: attrgetter("height_cm"),
    SquadField.MARKET_VALUE: attrgetter("market_value"),
    SquadField.MARKET_VALUE_CURRENCY: attrgetter("value_currency"),
    SquadField.CONTRACT_STARTS_ON: attrgetter("contract_starts_on"),
    SquadField.CONTRACT_ENDS_ON: attrgetter("contract_ends_on"),
    SquadField.YEARLY_SALARY: attrgetter("yearly_salary"),
    SquadField.SALARY_CURRENCY: attrgetter("salary_currency"),
    SquadField.RELEASE_CLAUSE: attrgetter("release_clause"),
    SquadField.RELEASE_CLAUSE_CURRENCY: attrgetter("release_currency"),
    SquadField.EMAIL: attrgetter("email"),
    SquadField.PHONE: attrgetter("phone"),
    SquadField.FITNESS: attrgetter("fitness"),
    SquadField.MEDICAL_NOTE: attrgetter("medical_note"),
}
_PARTIES = ("deal_id", "professional", "owning_club", "acquiring_club", "deal_type", "stage")


async def _club_names(session: Session, ids: set[UUID | None]) -> dict[UUID | None, str]:
    return {club.id: club.name for club in await clubs.by_ids(session, list(ids)) if club}


async def squad(session: Session) -> AsyncIterator[Sequence[Row]]:
    actor = signed_in(session.actor)
    columns = {field: read for field, read in _SQUAD.items() if reads_field(actor, field)}
    yield [[*map(str.lower, columns), "borrowed_from", "lent_to"]]
    async for people in SQUAD(session):
        others = {id for each in people for id in (each.club_id, each.loan_club_id)}
        names = await _club_names(session, others - {actor.party_id})
        yield [
            [
                *(read(each) for read in columns.values()),
                names.get(each.club_id),
                names.get(each.loan_club_id),
            ]
            for each in people
        ]


async def _parties(session: Session, rows: Sequence[DealRow]) -> list[Row]:
    people = await professionals.names(session, [row.professional_id for row in rows])
    sides = [(row.owning_club_id, row.acquiring_club_id) for row in rows]
    names = await _club_names(session, {id for pair in sides for id in pair})
    return [
        (row.id, person and person.name, *map(names.get, pair), row.deal_type, row.stage)
        for row, person, pair in zip(rows, people, sides, strict=True)
    ]


def _sums(leg: Leg, terms: Terms | None) -> Row:
    worth = Valuation(terms, leg) if terms else None
    guaranteed = worth.guaranteed if worth else None
    return guaranteed, worth.maximum if worth else None, currency_of(guaranteed)


async def deals(session: Session) -> AsyncIterator[Sequence[Row]]:
    sums = [f"{leg.lower()}_{sum}" for leg in Leg for sum in ("guaranteed", "maximum", "currency")]
    yield [[*_PARTIES, "our_side", "season", "starts_on", "close_reason", "updated_on", *sums]]
    async for rows in DEALS(session):
        terms = await finance.standing_terms(session, rows)
        yield [
            [
                *parties,
                *(row.side, row.season, row.starts_on, row.close_reason, row.updated_at.date()),
                *(value for leg in Leg for value in _sums(leg, legs.get(leg))),
            ]
            for row, parties, legs in zip(rows, await _parties(session, rows), terms, strict=True)
        ]


async def payments(session: Session) -> AsyncIterator[Sequence[Row]]:
    """The club's ledger, by date."""
    yield [["id", "due_on", "direction", "amount", "currency", "state", "leg", "line", *_PARTIES]]
    async for rows in LEDGER(session):
        theirs = list(filter(None, await by_ids(session, list({row.deal_id for row in rows}))))
        parties = {each[0]: each for each in await _parties(session, theirs)}
        about = zip(await directions(session, rows), await lines_of(session, rows), strict=True)
        yield [
            [
                *(row.id, row.due_on, direction, row.money, row.currency, row.state, row.leg),
                line.summary(terms, session.language),
                *parties[row.deal_id],
            ]
            for row, (direction, (line, terms)) in zip(rows, about, strict=True)
        ]


TABLES: dict[str, Table] = {"squad": squad, "deals": deals, "payments": payments}
