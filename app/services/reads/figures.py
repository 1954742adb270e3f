"""The market's figures for one segment. Each is read only if it is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from sqlalchemy import ClauseElement, func, select

from app.db.search_changes import packed
from app.db.statements import Row, Statement, as_tuple, statement
from app.domain.countries import clean_country
from app.domain.criteria import MAX_AGE, Criteria
from app.domain.figures import RECENT_DAYS, RecentDeals, Spread, spread_of
from app.domain.inputs import check_between
from app.domain.money import clean_currency
from app.domain.parties import Role
from app.policies.deals import follows_deals
from app.policies.figures import (
    market_deals,
    market_places,
    market_places_by_country,
    past_transfers,
)
from app.policies.listings import listings
from app.policies.people import people_with_asking
from app.policies.views import ViewOf
from app.services.reads import everyones_deals, exchange, needs
from app.services.reads.everyones_deals import SINCE
from app.services.reads.searching import Search, Shape, prepare
from app.services.sessions import Session

if TYPE_CHECKING:
    from app.services.reads.index.rows import Rows


@dataclass(frozen=True, slots=True)
class Segment:
    criteria: Criteria
    currency: str


def segment(
    position: str | None,
    min_age: int | None,
    max_age: int | None,
    country: str | None,
    currency: str,
) -> Segment:
    check_between(min_age, 0, MAX_AGE, "minAge")
    check_between(max_age, 0, MAX_AGE, "maxAge")
    criteria = Criteria(
        positions=(position,) if position else (),
        min_age=min_age,
        max_age=max_age,
        club_countries=(clean_country(country, "country"),) if country else (),
    )
    return Segment(criteria, clean_currency(currency))


@dataclass(frozen=True, slots=True)
class Listed:
    count: int
    asking: Spread


@dataclass(frozen=True, slots=True)
class PastFees:
    paid: Spread
    moves_without_fee: int


@statement(as_tuple, replanned=True)
def _asking(shape: Shape) -> ClauseElement:
    view = shape.view
    price = view.value("asking_amount"), view.value("asking_currency")
    return view.select(*price, func.count()).where(*shape.filters).group_by(*price)


@statement(as_tuple, replanned=True)
def _fees(shape: Shape) -> ClauseElement:
    view = shape.view
    fee = view.value("fee_amount"), view.value("currency")
    return view.select(*fee, func.count()).where(fee[0] >= 0, *shape.filters).group_by(*fee)


@statement(RecentDeals, replanned=True)
def _deals(shape: Shape) -> ClauseElement:
    view = shape.view
    registered = func.count().filter(view.value("filed_at") > SINCE)
    active = view.value("updated_at") > SINCE
    return view.select(func.count(), registered).where(active, *shape.filters)


@statement(as_tuple, replanned=True)
def _people_in_deals(shape: Shape) -> ClauseElement:
    """Packed, and once for each deal: of those that are active, and of those registered."""
    view = shape.view
    active = view.select(view.value("professional_id"))
    active = active.where(view.value("updated_at") > SINCE, *shape.filters)
    return select(packed(active), packed(active.where(view.value("filed_at") > SINCE)))


async def _read(
    session: Session,
    view_of: ViewOf,
    of: Segment,
    in_sql: Callable[[Shape], Statement[Row]],
    in_index: Callable[["Rows"], list[Row]],
) -> list[Row]:
    search = await prepare(session, view_of, Search(criteria=of.criteria))
    async with search.in_index(session) as found:
        if found:
            return in_index(found.rows)
    return await session.fetch(in_sql(search.shape), **search.values)


async def _spread(session: Session, rows: Sequence[tuple[Any, ...]], currency: str) -> Spread:
    tallies = [row for row in rows if row[0] is not None]
    wanted = currency, {code for _, code, _ in tallies}
    (converter,) = await exchange.converters(session, [wanted], session.now.date())
    return spread_of(tallies, converter)


async def listed(session: Session, of: Segment) -> Listed:
    rows = await _read(
        session, listings, of, _asking, lambda rows: rows.sums("asking_amount", "asking_currency")
    )
    return Listed(sum(times for *_, times in rows), await _spread(session, rows, of.currency))


async def sought(session: Session, of: Segment) -> int:
    return await needs.count_open(session, of.criteria)


async def past_fees(session: Session, of: Segment) -> PastFees:
    rows = await _read(
        session, past_transfers, of, _fees, lambda rows: rows.sums("fee_amount", "currency")
    )
    paid = await _spread(session, [row for row in rows if row[0]], of.currency)
    return PastFees(paid, sum(times for fee, _, times in rows if fee == 0))


async def recent_deals(session: Session, of: Segment) -> RecentDeals:
    since = session.now - timedelta(days=RECENT_DAYS)
    if session.viewer is Role.ADMIN:
        return await everyones_deals.count(session, of.criteria, since)
    ages = Criteria(min_age=of.criteria.min_age, max_age=of.criteria.max_age)
    people = await prepare(session, people_with_asking, Search(criteria=ages))
    of_any_age = replace(of.criteria, min_age=None, max_age=None)
    places = market_places_by_country if of.criteria.club_countries else market_places
    deals = await prepare(session, places, Search(criteria=of_any_age))
    if follows_deals(session.viewer):
        async with people.in_index(session) as seen:
            if seen:
                packing = _people_in_deals(deals.shape)
                (ids,) = await seen.session.fetch(packing, since=since, **deals.values)
                return RecentDeals(*map(seen.rows.mentions, ids))
        deals = await prepare(session, market_deals, Search(criteria=of.criteria))
    return (await session.fetch(_deals(deals.shape), since=since, **deals.values))[0]
