"""Reading exchange rates."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache

from sqlalchemy import ClauseElement, Date, Text, bindparam, column, func, select, true

from app.db.columns import Texts
from app.db.statements import statement
from app.domain.criteria import Criteria
from app.domain.finance.exchange import Converter, ExchangeRate, checked_rates, pair_of
from app.domain.money import clean_currency
from app.policies.market import EXCHANGE_RATES, LATEST_RATES, RATES_BY_CURRENCY
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

_view = EXCHANGE_RATES


@statement(ExchangeRate)
def _latest() -> ClauseElement:
    pairs = func.unnest(bindparam("pairs", type_=Texts))
    wanted = pairs.table_valued(column("pair", Text)).render_derived("wanted")
    dated = _view.value("dated")
    earlier = _view.value("pair") == wanted.c.pair, dated <= bindparam("day", type_=Date)
    latest = _view.rows(ExchangeRate).where(*earlier).order_by(dated.desc()).limit(1)
    each = latest.correlate(wanted).lateral()
    return select(each).join_from(wanted, each, true())


async def converters(
    session: Session,
    wanted: Sequence[tuple[str, Iterable[str]]],
    day: date,
    given: Sequence[ExchangeRate] = (),
) -> list[Converter]:
    """For each currency, one that converts those others into it as of that day."""
    given = checked_rates(given)
    pairs = {pair_of(into, each) for into, others in wanted for each in others if each != into}
    on_file = await session.fetch(_latest(), pairs=list(pairs), day=day) if pairs else []
    return [Converter(into, on_file, given) for into, _ in wanted]


@statement(ExchangeRate)
def _todays() -> ClauseElement:
    return LATEST_RATES.rows(ExchangeRate)


async def rates_for(session: Session, *criteria: Criteria) -> list[ExchangeRate]:
    """Today's, if any of the criteria needs them."""
    return await session.fetch(_todays()) if any(each.names_money for each in criteria) else []


@cache
def _pager(of_currency: bool) -> Pager[ExchangeRate]:
    view = RATES_BY_CURRENCY if of_currency else _view
    filters = [view.value("currency") == bindparam("currency", type_=Text)] if of_currency else []
    keys = [view["dated"], view["pair"]]
    # Most rates share one base, so a plan for any currency would read them all.
    return Pager(
        view, ExchangeRate, "RATES", keys, descending=True, filters=filters, replanned=of_currency
    )


async def page(session: Session, currency: str | None, request: PageRequest) -> Page[ExchangeRate]:
    code = None if currency is None else clean_currency(currency)
    return await _pager(code is not None).page(session, request, currency=code)
