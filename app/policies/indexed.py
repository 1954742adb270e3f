"""What the search index holds of a view: its bare columns, and the policy's verdicts as bits."""

from collections import Counter
from collections.abc import Mapping
from functools import reduce
from itertools import product
from operator import add
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    FromClause,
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
from app.domain.parties import CLUB_ROLES, NEGOTIATING_ROLES, Actor, Role, Tier, tier_of
from app.domain.strategy import DataType
from app.domain.words import DealType
from app.policies import audiences, holders
from app.policies.holders import contract, person
from app.policies.mandates import mandate_runs
from app.policies.views import PARTY, TIER, Options, View, Viewer, ViewOf


class Onlooker(NamedTuple):
    viewer: Viewer
    tier: Tier
    # To every person: a club as a counterparty, and anyone else as the person himself.
    is_tied: bool = False
    # Of every contract. A club that is renewing one is tied as well.
    is_holder: bool = False

    @property
    def column(self) -> str:
        return f"withheld_{ONLOOKERS.index(self)}"


# Except of those whom he `knows_better`, every viewer sees of a person what one of these sees.
ONLOOKERS = (
    Onlooker(None, Tier.BASIC),
    Onlooker(Role.ADMIN, Tier.FULL),
    *(Onlooker(Role.PROFESSIONAL, Tier.FULL, is_tied) for is_tied in (False, True)),
    *(Onlooker(Role.OWNER, *each) for each in product(Tier, (False, True), (False, True))),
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
        return Onlooker(None, Tier.BASIC)
    return Onlooker(actor.role, min(actor.tier, tier_of(actor.role), key=lambda tier: tier.rank))


def onlookers_like(actor: Actor | None) -> list[Onlooker]:
    """The first is for most people. Each later one replaces it where it describes his party."""
    viewer, tier, *_ = onlooker(actor)
    is_preview = actor is not None and actor.party_id == audiences.ANY_COUNTERPARTY
    usual = Onlooker(_LIKE.get(viewer, viewer), tier, is_preview)
    like = [usual] if usual in ONLOOKERS else []
    if viewer is Role.AGENT or viewer in NEGOTIATING_ROLES:
        like += [each._replace(is_tied=True) for each in like]
    if viewer in CLUB_ROLES:
        like += [each._replace(is_holder=True) for each in like]
    return like


def _ties() -> FromClause:
    """The clubs that bid for him and his agent, until the clock ends the first of these ties."""
    deal, mandate = tables.deal, tables.mandate
    bids = select(deal.c.acquiring_club_id, deal.c.counterparty_until).where(
        deal.c.professional_id == person.c.id, audiences.makes_counterparty(deal, DataType.PROFILE)
    )
    agents = select(mandate.c.agent_id, mandate.c.until_at).where(
        mandate.c.professional_id == person.c.id, mandate_runs(mandate)
    )
    party, until = union_all(bids.correlate(person, contract), agents.correlate(person)).lateral().c
    parties = func.array_agg(party).label("parties")
    return select(parties, func.min(until).label("until")).lateral("ties")


def knows_better(viewer: Viewer) -> Select[Any] | None:
    """Those of whom he may see more than his onlookers. A property test holds this to the views."""
    if viewer is Role.PROFESSIONAL:
        return select(person.c.id).where(audiences.is_himself(viewer))
    if viewer not in CLUB_ROLES:
        return None
    tenure, deal = tables.tenure, tables.deal
    borrowed = select(tenure.c.professional_id).where(
        tenure.c.club_id == PARTY,
        tenure.c.is_loan,
        # Implied by `holds`, but it is what keeps the index off those who have left.
        tenure.c.until_at > NOW,
        holders.holds(tenure),
    )
    disclosed = select(deal.c.professional_id).where(
        deal.c.acquiring_club_id == PARTY,
        deal.c.counterparty_until > NOW,
        audiences.discloses_any(deal),
    )
    return select(union_all(borrowed, disclosed).subquery())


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


def _in_place_of_party(of: Onlooker) -> list[tuple[Any, Any]]:
    if of.is_tied and of.viewer is Role.PROFESSIONAL:
        return [(PARTY, person.c.id)]
    return [
        (PARTY, cast(null(), Uuid)),
        (audiences.IS_ANY_COUNTERPARTY, literal(of.is_tied)),
        (audiences.IS_HOLDER, literal(of.is_holder)),
    ]


def indexed_rows(view_of: ViewOf, own: Onlooker | None) -> Select[*tuple[Any, ...]]:
    """The rows about the people in `ids`, with the bits of every onlooker, or the viewer's own."""
    view = view_of(Role.OWNER)
    assert view.indexing
    # A club's date is slow to work out, and the policy asks for it dozens of times.
    today = select(holders.today.label("day")).correlate(holders.owner).offset(0).lateral("today")
    same_day, source = (holders.today, today.c.day), view.source.join(today, true())

    def bits(of: Onlooker, *pairs: tuple[Any, Any]) -> Any:
        tier = TIER, literal(of.tier.rank)
        return _replacing(_withheld(view_of(of.viewer)), same_day, tier, *pairs)

    columns = {n: _replacing(view[n].sort_key, same_day) for n in _FIELDS if n in view.fields}
    columns["person"] = person.c.id
    if "search_keys" in view.fields:
        columns["beginnings"] = array([view.value("name"), view.value("arabic_name")])
    if own:
        columns["withheld"] = bits(own)
    else:
        source = source.join(ties := _ties(), true())
        changes = _replacing(holders.steady_until, same_day), view.indexing.steady_until
        columns["steady_until"] = func.least(*changes, ties.c.until, type_=NOW.type)
        columns |= {"ties": ties.c.parties, "holder": contract.c.club_id}
        columns |= {each.column: bits(each, *_in_place_of_party(each)) for each in ONLOOKERS}
    rows = select(*(column.label(name) for name, column in columns.items())).select_from(source)
    return rows.where(among(person.c.id), view.indexing.rows)
