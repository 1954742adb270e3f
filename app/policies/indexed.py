"""What the search index holds of a view: its bare columns, and the policy's verdicts as bits."""

from collections import Counter
from collections.abc import Mapping
from functools import reduce
from operator import add
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    Uuid,
    case,
    cast,
    func,
    literal,
    null,
    select,
    true,
    union_all,
)
from sqlalchemy.dialects.postgresql import array
from sqlalchemy.sql.visitors import replacement_traverse

from app.db import tables
from app.db.statements import NOW, Condition, among
from app.domain.parties import CLUB_ROLES, Actor, Role, Tier, tier_of
from app.domain.words import DealType
from app.policies import holders
from app.policies.audiences import ANY_COUNTERPARTY, is_himself
from app.policies.holders import person
from app.policies.views import PARTY, TIER, Options, View, Viewer, ViewOf

Onlooker = tuple[Viewer, Tier]

# Of a person to whom he has no tie, every viewer sees what one of these sees.
STRANGERS: tuple[Onlooker, ...] = (
    (None, Tier.BASIC),
    (Role.PROFESSIONAL, Tier.FULL),
    (Role.ADMIN, Tier.FULL),
    *((Role.OWNER, tier) for tier in Tier),
)
_LIKE: dict[Viewer, Viewer] = {
    Role.AGENT: Role.PROFESSIONAL,
    Role.NEGOTIATOR: Role.OWNER,
    Role.SCOUT: Role.OWNER,
}

# Those that are ever withheld come first, so that their bits fit in two bytes.
_FIELDS = (
    *(
        f"{name}_{part}"
        for name in ("value", "asking", "salary")
        for part in ("amount", "currency")
    ),
    *("contract_ends_on", "id", "created_at", "sort_name", "born_on", "age", "height_cm"),
    *("profile_type", "position", "nationalities", "foot", "club_country", "competition_id"),
    *("moved_on", "fee_amount", "currency"),
)
ROW = "row"
# A bit is set where the row or the field is withheld, or the type of deal is not on offer.
BITS: Mapping[str, int] = {name: 1 << at for at, name in enumerate((ROW, *DealType, *_FIELDS))}


def onlooker(actor: Actor | None) -> Onlooker:
    if actor is None:
        return None, Tier.BASIC
    return actor.role, min(actor.tier, tier_of(actor.role), key=lambda tier: tier.rank)


def stranger_like(actor: Actor | None) -> Onlooker | None:
    """None for one who previews what counterparties see, which is more than any stranger does."""
    viewer, tier = onlooker(actor)
    stranger = _LIKE.get(viewer, viewer), tier
    is_tied_to_all = actor is not None and actor.party_id == ANY_COUNTERPARTY
    return stranger if stranger in STRANGERS and not is_tied_to_all else None


def tied_to(viewer: Viewer) -> Select[Any]:
    """Everyone of whom he may see more than a stranger. A property test holds this to the views."""
    if viewer not in CLUB_ROLES:
        return select(person.c.id).where(is_himself(viewer))
    tenure, deal = tables.tenure, tables.deal
    held = select(tenure.c.professional_id).where(tenure.c.club_id == PARTY, holders.holds(tenure))
    bid_for = select(deal.c.professional_id).where(
        deal.c.acquiring_club_id == PARTY, deal.c.counterparty_until > NOW
    )
    return select(union_all(held, bid_for).subquery())


def _withheld(view: View) -> ColumnElement[Any]:
    bits: Counter[Condition] = Counter({view.allowed: BITS[ROW]})
    for name in _FIELDS:
        if name in view.fields and (visible := view[name].visible) is not None:
            bits[visible] += BITS[name]
    if isinstance(deal_types := view.fields.get("deal_types"), Options):
        for kind, fits in deal_types.fits.items():
            bits[fits] += BITS[kind]
    return reduce(add, (case((seen, 0), else_=bit) for seen, bit in bits.items()))


def _replacing(clause: Any, *pairs: tuple[Any, Any]) -> Any:
    replacements = {id(old): new for old, new in pairs}

    def replacement(element: Any, **kw: Any) -> Any:
        return replacements.get(id(element))

    return replacement_traverse(clause, {}, replacement)


def indexed_rows(view_of: ViewOf, own: Onlooker | None) -> Select[*tuple[Any, ...]]:
    """The rows about the people in `ids`, with the bits of every stranger, or the viewer's own."""
    view = view_of(Role.OWNER)
    assert view.indexing
    # A club's date is slow to work out, and the policy asks for it dozens of times.
    today = select(holders.today.label("day")).correlate(holders.owner).offset(0).lateral("today")
    same_day = holders.today, today.c.day
    party = PARTY, PARTY if own else cast(null(), Uuid)
    steady_until = func.least(holders.steady_until, view.indexing.steady_until, type_=NOW.type)
    columns = {name: view[name].sort_key for name in _FIELDS if name in view.fields}
    columns |= {"person": person.c.id, "steady_until": steady_until}
    if "search_keys" in view.fields:
        columns["beginnings"] = array([view.value("name"), view.value("arabic_name")])
    for at, (viewer, tier) in enumerate([own] if own else STRANGERS):
        bits = _withheld(view_of(viewer))
        columns[f"withheld_{at}"] = _replacing(bits, party, (TIER, literal(tier.rank)))
    labelled = (_replacing(column, same_day).label(name) for name, column in columns.items())
    rows = select(*labelled).select_from(view.source.join(today, true()))
    return rows.where(among(person.c.id), view.indexing.rows)
