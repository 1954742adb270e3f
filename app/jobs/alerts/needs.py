"""A new need tells each lister once, of its newest listing that matches."""

from dataclasses import replace
from uuid import UUID

from sqlalchemy import ClauseElement, func, select
from sqlalchemy.dialects.postgresql import distinct_on

from app.db import tables
from app.db.log import taking_announcements
from app.db.statements import ID, among, as_tuple, only, statement
from app.domain.events import Announced, Event, EventType
from app.domain.matching import alert_tests
from app.domain.needs import NeedState
from app.domain.parties import Role
from app.policies import search
from app.policies.audiences import ANY_CLUB
from app.policies.listings import listings
from app.policies.mandates import mandate_runs
from app.policies.search import TestShape
from app.services.reads import exchange, needs
from app.services.sessions import Session


@statement(only)
def _publisher() -> ClauseElement:
    return select(tables.need.c.club_id).where(tables.need.c.id == ID)


@statement(as_tuple)
def _listers(shapes: tuple[TestShape, ...], is_anonymous: bool) -> ClauseElement:
    view = listings(ANY_CLUB.role)
    person = view.value("professional_id")
    lister = func.coalesce(view.value("club_id"), person)
    # A lender who was not told of an anonymous need would know that its borrower had published it.
    holders = ("owner_id",) if is_anonymous else ("owner_id", "loan_club_id")
    elsewhere = (view.value(club).is_distinct_from(ID) for club in holders)
    found = view.select(lister, person, view.value("id"))
    found = found.where(*elsewhere, *search.passing(view, shapes))
    return found.ext(distinct_on(lister)).order_by(lister, view.value("published_at").desc())


@statement(as_tuple)
def _agents() -> ClauseElement:
    mandate = tables.mandate
    running = among(mandate.c.professional_id), mandate_runs(mandate)
    return select(mandate.c.professional_id, mandate.c.agent_id).where(*running)


async def _agents_who_see(session: Session, need_id: UUID, ids: list[UUID]) -> dict[UUID, UUID]:
    agents = {}
    for person_id, agent_id in await session.fetch(_agents(), ids=ids):
        agent = replace(ANY_CLUB, role=Role.AGENT, party_id=agent_id)
        if any(await needs.by_ids(replace(session, actor=agent), [need_id])):
            agents[person_id] = agent_id
    return agents


async def of_new_need(session: Session) -> list[Event] | None:
    ids = await session.fetch(taking_announcements(Announced.NEED, 1))
    if not ids:
        return None
    (need,) = await needs.by_ids(session, ids)
    if need is None or need.state is not NeedState.OPEN:
        return []
    rates = await exchange.rates_for(session, need.criteria)
    tests = alert_tests(need.criteria, rates)
    (club_id,) = await session.fetch(_publisher(), id=need.id)
    listers = _listers(tuple(test.shape for test in tests), need.anonymous)
    assert session.transaction
    # Which criterion turns most listings away depends on its values.
    async with session.transaction.replanning():
        found = await session.fetch(listers, id=club_id, **search.operands(tests))
    for_themselves = [person_id for lister_id, person_id, _ in found if lister_id == person_id]
    agents = await _agents_who_see(session, need.id, for_themselves)
    return [
        Event(
            EventType.NEED_MATCHED,
            (lister_id, agents[lister_id]) if lister_id in agents else (lister_id,),
            professional_id=person_id,
            listing_id=listing_id,
            need_id=need.id,
        )
        for lister_id, person_id, listing_id in found
    ]
