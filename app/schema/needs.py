"""Queries and mutations on needs and their candidates."""

from datetime import datetime
from typing import Any

from strawberry import ID, Maybe

from app.domain.needs import NeedState
from app.domain.negotiation.applying import decline, withdraw
from app.domain.negotiation.proposing import Proposal
from app.policies.search import MarketSort
from app.schema.fields import Info, asked_page, searching
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection, MoneyInput, as_money
from app.schema.types.deals import OfferPayload
from app.schema.types.listings import CriteriaInput, as_criteria
from app.schema.types.needs import Application, ApplicationPayload, Match, Need, NeedPayload
from app.schema.types.professionals import Professional
from app.schema.types.terms import TermsInput
from app.services import applications as applying
from app.services import needs as service
from app.services.outcomes import Outcome
from app.services.reads import applications as application_reads
from app.services.reads import matches
from app.services.reads import needs as reads


@query(Need | None)
async def need(info: Info, id: ID) -> object:
    """One need: your club's, or one that has been published."""
    return (await reads.by_ids(info.context, [key(id)]))[0]


@query(Connection[Need])
async def needs(
    info: Info,
    text: str | None = None,
    criteria: CriteriaInput | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """The board: open needs, newest first. `text` searches their names. `criteria` describe a
    person, and keep the needs that could take him; its countries and competitions are the
    publisher's."""
    return await reads.board(
        info.context, text, as_criteria(criteria), asked_page(info, first, after)
    )


@query(Connection[Need])
async def own_needs(
    info: Info, state: NeedState | None = None, first: int | None = None, after: str | None = None
) -> object:
    """Your club's needs, published or not, newest first."""
    return await reads.own(info.context, state, asked_page(info, first, after))


@searching
@query(Connection[Professional] | None)
async def need_search(
    info: Info,
    need_id: ID,
    sort: MarketSort | None = None,
    descending: bool | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """Runs a need as `professionals` would: everyone who meets its required criteria."""
    page = asked_page(info, first, after)
    return await matches.people_for(info.context, key(need_id), sort, descending, page)


@searching
@query(Connection[Match] | None)
async def need_matches(
    info: Info, need_id: ID, first: int | None = None, after: str | None = None
) -> object:
    """Every listing that meets a need's required criteria, best first."""
    return await matches.for_need(info.context, key(need_id), asked_page(info, first, after))


@searching
@query(Connection[Match])
async def squad_matches(
    info: Info,
    professional_id: ID | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """Of the 500 newest open needs, those that would take someone of your squad, a client of
    yours or yourself, best first; or those for one person."""
    return await matches.for_squad(
        info.context, key(professional_id), asked_page(info, first, after)
    )


@query(Application | None)
async def application(info: Info, id: ID) -> object:
    """One application: your side's, or one to your club's need."""
    return (await application_reads.by_ids(info.context, [key(id)]))[0]


@query(Connection[Application])
async def applications(info: Info, first: int | None = None, after: str | None = None) -> object:
    """Those whom your side has put forward, newest first."""
    return await application_reads.own(info.context, asked_page(info, first, after))


@mutation(NeedPayload)
async def need_create(
    info: Info, name: str, criteria: CriteriaInput, note: str | None = None, alerts: bool = True
) -> Outcome:
    """Saves a search for your club alone. With `alerts`, it tells you of each new listing that
    meets its required criteria, pay aside."""
    given = {"name": name, "criteria": as_criteria(criteria), "note": note, "alerts": alerts}
    return await service.create(info.context, given)


@mutation(NeedPayload)
async def need_update(
    info: Info,
    id: ID,
    name: str | None = None,
    criteria: CriteriaInput | None = None,
    note: Maybe[str | None] = None,
    alerts: bool | None = None,
    deadline: datetime | None = None,
    budget: Maybe[MoneyInput | None] = None,
) -> Outcome:
    """Changes what is given; null clears the note or the budget. Once published, its criteria
    stay. A new deadline reopens one that has expired."""
    given = {"name": name, "alerts": alerts, "deadline": deadline}
    changes: dict[str, Any] = {field: value for field, value in given.items() if value is not None}
    if criteria:
        changes["criteria"] = as_criteria(criteria)
    if note:
        changes["note"] = note.value
    if budget:
        changes["budget"] = as_money(budget.value)
    return await service.update(info.context, key(id), changes)


@mutation(NeedPayload)
async def need_publish(
    info: Info,
    id: ID,
    deadline: datetime,
    budget: MoneyInput | None = None,
    anonymous: bool = False,
) -> Outcome:
    """Puts a need on the board, with its name, criteria and note. `anonymous` hides your club's
    name until you take a candidate up, and hides the need from your roster and their agents."""
    return await service.publish(info.context, key(id), deadline, as_money(budget), anonymous)


@mutation(NeedPayload)
async def need_fill(info: Info, id: ID) -> Outcome:
    """Closes a need because you have found your person. Its deals go on."""
    return await service.close(info.context, key(id), NeedState.FILLED)


@mutation(NeedPayload)
async def need_withdraw(info: Info, id: ID) -> Outcome:
    """Closes a need, or drops a saved search. Its deals go on."""
    return await service.close(info.context, key(id), NeedState.WITHDRAWN)


@mutation(ApplicationPayload)
async def need_apply(
    info: Info,
    need_id: ID,
    professional_id: ID,
    asking: MoneyInput | None = None,
    note: str | None = None,
) -> Outcome:
    """He or his agent nominates him, or his club offers him. Missing a required criterion
    refuses; any other that is not met is a warning."""
    ids = key(need_id), key(professional_id)
    return await applying.apply(info.context, *ids, as_money(asking), note)


@mutation(ApplicationPayload)
async def application_withdraw(info: Info, id: ID) -> Outcome:
    """The side that put him forward takes that back. A deal that took him up goes on."""
    return await applying.end(info.context, key(id), withdraw)


@mutation(ApplicationPayload)
async def application_decline(info: Info, id: ID) -> Outcome:
    """The need's club turns a candidate down for good."""
    return await applying.end(info.context, key(id), decline)


@mutation(OfferPayload)
async def application_take_up(
    info: Info, id: ID, terms: TermsInput, expires_at: datetime | None = None, draft: bool = False
) -> Outcome:
    """The need's club opens a deal with its first offer, also after the deadline: on the personal
    leg for a nomination, and on the club leg for a club's offer."""
    return await applying.take_up(info.context, key(id), Proposal(terms.read(), expires_at, draft))
