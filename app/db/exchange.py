"""Today's exchange rates, found without reading their history."""

from sqlalchemy import Date, Subquery, cast, func, select, true

from app.db import tables
from app.db.statements import NOW


def latest_rates() -> Subquery:
    rate = tables.exchange_rate
    first = select(func.min(rate.c.pair).label("pair")).correlate(None)
    pairs = first.cte("pairs", recursive=True, nesting=True)
    following = select(func.min(rate.c.pair)).where(rate.c.pair > pairs.c.pair).scalar_subquery()
    pairs = pairs.union_all(select(following).where(pairs.c.pair.is_not(None)))
    today = cast(func.timezone("UTC", NOW), Date)
    known = select(rate).where(rate.c.pair == pairs.c.pair, rate.c.dated <= today)
    latest = known.order_by(rate.c.dated.desc()).limit(1).lateral("latest")
    return select(latest).join_from(pairs, latest, true()).subquery("latest_rates")
