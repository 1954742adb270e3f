"""Mercato's policies for a club's owner, as views with the keys that PostGraphile needs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import asyncpg
import uvloop
from sqlalchemy import Select, and_, case

from app.db.statements import NOW, Statement, as_tuple
from app.domain.offers import OfferState
from app.domain.parties import Role
from app.domain.words import Leg
from app.policies import deals, listings, market, people
from app.policies.accounts import VALID_CREDENTIALS
from app.policies.views import View
from app.services.secrets import TOKEN_HASH

SCHEMA = "peer"
_VIEWER = Role.OWNER
# As subqueries, they are read once for each statement and not once for each row.
_SETTINGS = {
    "party": "(SELECT current_setting('peer.party')::uuid)",
    "tier": "(SELECT current_setting('peer.tier')::integer)",
    "now": "now()",
    "token_hash": "$1",
}


def _sql(rows: Select[*tuple[Any, ...]]) -> str:
    compiled = Statement(rows, as_tuple)
    names = compiled.parameter_names
    return re.sub(r"\$(\d+)", lambda found: _SETTINGS[names[int(found[1]) - 1]], compiled.sql)


def _columns(view: View, names: str) -> Select[*tuple[Any, ...]]:
    return view.select(*(view.value(name).label(name) for name in names.split()))


def credential_check() -> str:
    found = _columns(VALID_CREDENTIALS, "role party_id tier")
    return _sql(found.where(VALID_CREDENTIALS.value("token_hash") == TOKEN_HASH))


def _latest_club_offers() -> Select[*tuple[Any, ...]]:
    view = deals.offers(_VIEWER)
    state = view.value("state")
    expired = and_(state == OfferState.SENT.value, view.value("expires_at") <= NOW)
    return (
        _columns(view, "id deal_id number terms")
        .add_columns(case((expired, OfferState.EXPIRED.value), else_=state).label("state"))
        .where(view.value("is_current"), view["number"].is_known)
        .where(view.value("leg") == Leg.CLUB.value)
    )


def _link(column: str, view: str, field: str) -> str:
    return f"@foreignKey ({column}) references {SCHEMA}.{view} (id)|@fieldName {field}"


def _views() -> dict[str, tuple[Select[*tuple[Any, ...]], list[str]]]:
    person = "id name born_on position nationalities height_cm contract_ends_on"
    money = "value_amount value_currency salary_amount salary_currency"
    listing = "id professional_id club_id asking_amount asking_currency position published_at"
    deal = "id stage updated_at professional_id owning_club_id acquiring_club_id"
    return {
        "clubs": (_columns(market.clubs(_VIEWER), "id name"), []),
        "people": (_columns(people.people(_VIEWER), f"{person} {money}"), []),
        "names": (_columns(people.names(), "id name"), []),
        "listings": (
            _columns(listings.listings(_VIEWER), listing),
            [_link("professional_id", "people", "professional"), _link("club_id", "clubs", "club")],
        ),
        "deals": (
            _columns(deals.deals(_VIEWER), deal),
            [
                _link("professional_id", "names", "professional"),
                _link("owning_club_id", "clubs", "owningClub"),
                _link("acquiring_club_id", "clubs", "acquiringClub"),
            ],
        ),
        "club_offers": (
            _latest_club_offers(),
            ["@unique deal_id", _link("deal_id", "deals", "deal|@foreignFieldName latestOffer")],
        ),
    }


async def _execute(url: str, script: list[str]) -> None:
    sql = await asyncpg.connect(url)
    try:
        await sql.execute(";".join(script))
    finally:
        await sql.close()


@contextmanager
def peer_views(url: str) -> Iterator[None]:
    """They are dropped afterwards, or they would stand in the way of a migration."""
    dropping = f"DROP SCHEMA IF EXISTS {SCHEMA} CASCADE"
    # After a migration of a kept market, stale statistics can make a page join all its candidates.
    script = ["ANALYZE", dropping, f"CREATE SCHEMA {SCHEMA}"]
    for name, (rows, links) in _views().items():
        tags = "\n".join(["@primaryKey id", *links])
        script.append(f"CREATE VIEW {SCHEMA}.{name} AS {_sql(rows)}")
        script.append(f"COMMENT ON VIEW {SCHEMA}.{name} IS '{tags}'")
    uvloop.run(_execute(url, script))
    try:
        yield
    finally:
        uvloop.run(_execute(url, [dropping]))
