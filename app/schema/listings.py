"""Queries and mutations on listings."""

from functools import partial
from typing import Any

from strawberry import ID, Maybe

from app.domain.negotiation import listing as rules
from app.domain.negotiation.listing import Advert
from app.policies.search import MarketSort
from app.schema.fields import Info, asked_page, searching, selected
from app.schema.operations import key, mutation, preview, query
from app.schema.types.common import Connection, MoneyInput, as_money
from app.schema.types.listings import (
    CriteriaInput,
    Listing,
    ListingPayload,
    ListingPolicyInput,
    ListingPolicyPayload,
    as_criteria,
    as_policy,
)
from app.services import listings as service
from app.services.commands import About, run_on
from app.services.outcomes import Outcome
from app.services.reads import listings as reads
from app.services.reads.searching import Search


@query(Listing | None)
async def listing(info: Info, id: ID) -> object:
    """One listing. Once withdrawn, only its lister and the person read it."""
    return (await reads.by_ids(info.context, [key(id)], selected(info)))[0]


@searching
@query(Connection[Listing])
async def listings(
    info: Info,
    text: str | None = None,
    criteria: CriteriaInput | None = None,
    sort: MarketSort | None = None,
    descending: bool | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """Active listings, searched as `professionals` are."""
    search = Search(text, as_criteria(criteria), sort, descending)
    return await reads.search(info.context, search, asked_page(info, first, after))


@preview(ListingPolicyPayload)
async def listing_policy_preview(policy: ListingPolicyInput) -> Outcome:
    """What a policy would do to offers, before it is published."""
    return Outcome(result=as_policy(policy).checked())


@mutation(ListingPayload)
async def listing_publish(
    info: Info,
    professional_id: ID,
    asking: MoneyInput | None = None,
    policy: ListingPolicyInput | None = None,
    note: str | None = None,
) -> Outcome:
    """His club lists him, or he lists himself for a free move. It thaws that lister's deals."""
    advert = Advert(as_money(asking), as_policy(policy), note)
    return await service.publish(info.context, key(professional_id), advert)


@mutation(ListingPayload)
async def listing_update(
    info: Info,
    id: ID,
    asking: Maybe[MoneyInput | None] = None,
    policy: Maybe[ListingPolicyInput | None] = None,
    note: Maybe[str | None] = None,
) -> Outcome:
    """Changes what is given; null clears it. No earlier bid is judged again."""
    changes: dict[str, Any] = {}
    if asking:
        changes["asking"] = as_money(asking.value)
    if policy:
        changes["policy"] = as_policy(policy.value)
    if note:
        changes["note"] = note.value
    return await service.update(info.context, key(id), changes)


@mutation(ListingPayload)
async def listing_withdraw(info: Info, id: ID) -> Outcome:
    """Takes him off the market, and freezes the unagreed deals that came through the listing."""
    return await run_on(
        info.context, About.LISTING, key(id), partial(rules.withdraw, listing_id=key(id))
    )
