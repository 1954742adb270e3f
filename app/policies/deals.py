"""Who sees a deal and its legs. A party's place in the deal decides both."""

from functools import cache
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    FromClause,
    Text,
    and_,
    case,
    exists,
    false,
    func,
    literal,
    literal_column,
    or_,
    select,
    true,
    type_coerce,
)
from sqlalchemy.dialects.postgresql import JSONB

from app.db import tables
from app.db.statements import NOW, Condition, among
from app.domain.deals import Sight
from app.domain.negotiation.progress import DealBox
from app.domain.parties import Role, Tier
from app.domain.words import DealType, Leg, Side
from app.policies.mandates import mandate_runs
from app.policies.views import PARTY, SEAT, Guarded, View, Viewer, likely, shown, tier_reaches

_deal, _offer, _place, _mandate = tables.deal, tables.offer, tables.place, tables.mandate


def follows_deals(viewer: Viewer) -> bool:
    return viewer is not None and viewer is not Role.SCOUT


def has_reached_person(deal: FromClause) -> Condition:
    return among(literal(Side.PROFESSIONAL.value), deal.c.reached)


def is_own_place(viewer: Viewer) -> Condition:
    if not follows_deals(viewer):
        return false()
    own = _place.c.party_id == PARTY
    if viewer is Role.AGENT:
        # It is his if the place is. Saying so keeps a plan from reading everyone's.
        his = _mandate.c.id == _place.c.mandate_id, _mandate.c.agent_id == PARTY
        running = exists().where(*his, mandate_runs(_mandate))
        return and_(own, running.correlate_except(_mandate))
    return own


# Implied by `is_own_place` for an agent, in the words that the index `agents_places` knows.
is_agents_place = and_(_place.c.mandate_id.is_not(None), _place.c.side == Side.PROFESSIONAL.value)


def _sight(leg: ColumnElement[Leg]) -> ColumnElement[Sight]:
    return case((leg == Leg.CLUB.value, _place.c.club_sight), else_=_place.c.personal_sight)


def tier_reads(viewer: Viewer, leg: ColumnElement[Leg]) -> Condition:
    """Personal terms are his pay, so a seat that reads no pay gets their state only."""
    return or_(leg == Leg.CLUB.value, tier_reaches(viewer, Tier.FULL))


def reads_leg(viewer: Viewer, leg: ColumnElement[Leg]) -> Condition:
    in_full = _sight(leg) == Sight.FULL.value
    if viewer is not Role.ADMIN:
        return and_(in_full, tier_reads(viewer, leg))
    seats = _place.c.club_arbitrator_id, _place.c.personal_arbitrator_id
    arbitrator_id = case((leg == Leg.CLUB.value, seats[0]), else_=seats[1])
    return or_(in_full, arbitrator_id.is_not_distinct_from(SEAT))


_CLUB_LEG, _PERSONAL_LEG = (literal_column(f"'{leg}'", _offer.c.leg.type) for leg in Leg)
_owes_work = _place.c.owes_until > NOW
_reads_club_leg = _place.c.club_sight == Sight.FULL.value
_reads_personal_leg = _place.c.personal_sight == Sight.FULL.value


def without_seed(brief: ColumnElement[Any]) -> ColumnElement[Any]:
    return brief.op("-", return_type=tables.listing.c.brief.type)(literal("seed", Text))


def _own_brief(viewer: Viewer, leg: ColumnElement[Leg]) -> Guarded:
    key = func.concat(_place.c.side, " ", leg)
    return Guarded(
        without_seed(_deal.c.briefs.op("->", return_type=JSONB)(key).self_group()),
        tier_reads(viewer, leg),
    )


def _agent_id() -> ColumnElement[object]:
    agent = _place.alias("agent_place")
    return (
        select(agent.c.party_id)
        .join(_mandate, _mandate.c.id == agent.c.mandate_id)
        .where(agent.c.deal_id == _deal.c.id, mandate_runs(_mandate))
        .correlate(_deal)
        .scalar_subquery()
    )


@cache
def deals(viewer: Viewer) -> View:
    # The type and the dates are terms, which an admin reads only once a leg is referred to him.
    reads_club, reads_personal = reads_leg(viewer, _CLUB_LEG), reads_leg(viewer, _PERSONAL_LEG)
    move = or_(reads_club, reads_personal) if viewer is Role.ADMIN else true()
    note = case((_deal.c.note_leg.is_(None), move), else_=reads_leg(viewer, _deal.c.note_leg))
    tray = case(
        (_deal.c.lister == Side.OWNING_CLUB.value, _reads_club_leg), else_=_reads_personal_leg
    )
    # The club that a free move leaves has its notice and the club leg, and nothing else.
    concerned = _place.c.personal_sight != Sight.NONE.value
    box = case((_owes_work, DealBox.WORK_OWED.value), else_=_place.c.box)
    reads_pay = and_(_reads_personal_leg, tier_reaches(viewer, Tier.FULL))
    person_reached = has_reached_person(_deal)
    discloser = case(
        (_deal.c.owning_club_id.is_(None), Side.PROFESSIONAL.value), else_=Side.OWNING_CLUB.value
    )
    in_disclosure = or_(_place.c.side == Side.ACQUIRING_CLUB.value, _place.c.side == discloser)
    has_seat = select(tables.professional.c.has_seat).where(
        tables.professional.c.id == _deal.c.professional_id
    )
    fields = {
        **shown(_deal, "professional_id", "owning_club_id", "acquiring_club_id", "route", "season"),
        **shown(_deal, "stage", "frozen", "close_reason", "owner_gate", "owner_decided_at"),
        **shown(_deal, "person_consent", "person_decided_at", "club_signed_at", "person_signed_at"),
        **shown(_deal, "filed_at", "need_id", "taken_up_from"),
        **shown(_deal, "deal_type", "starts_on", when=move),
        **shown(_deal, "cancellation_by", when=concerned),
        **shown(_deal, "note", when=note),
        **shown(_deal, "clause", when=_reads_club_leg),
        **shown(_deal, "club_milestones", when=_reads_club_leg),
        **shown(_deal, "personal_milestones", when=reads_pay),
        **shown(_deal, "disclosed", when=in_disclosure),
        **shown(_deal, "out_of_scope", when=tray),
        **shown(_place, "side", "has_draft", "updated_at"),
        **shown(_deal, "club_talks", when=reads_club),
        **shown(_deal, "personal_talks", when=reads_personal),
        "club_brief": _own_brief(viewer, _CLUB_LEG),
        "personal_brief": _own_brief(viewer, _PERSONAL_LEG),
        "id": Guarded(_place.c.deal_id),
        "box": Guarded(type_coerce(box, _place.c.box.type)),
        "loan_ends_on": Guarded(
            _deal.c.ends_on, and_(move, _deal.c.deal_type == DealType.LOAN.value)
        ),
        "agent_id": Guarded(_agent_id(), concerned),
        "person_has_seat": Guarded(has_seat.correlate(_deal).scalar_subquery(), person_reached),
    }
    # Every place has its deal. PostgreSQL drops an outer join that a count does not need.
    return View(_place.outerjoin(_deal), fields, is_own_place(viewer))


def is_in_box(box: DealBox) -> Condition:
    """The `box` of `deals`, in the words that the indexes know. A draft is in two boxes."""
    if box is DealBox.DRAFTS:
        return _place.c.has_draft
    if box is DealBox.WORK_OWED:
        return _owes_work
    rests = _place.c.box == box.value
    return and_(rests, likely(_owes_work.is_not(True))) if box is DealBox.WAITING else rests


_is_sent = _offer.c.number.is_not(None)
_offers_by_place = _offer.join(_place, _place.c.deal_id == _offer.c.deal_id)


def _is_readable(viewer: Viewer) -> Condition:
    own_draft = and_(_offer.c.sent_by == _place.c.side, tier_reads(viewer, _offer.c.leg))
    return case((_is_sent, reads_leg(viewer, _offer.c.leg)), else_=own_draft)


@cache
def offers(viewer: Viewer) -> View:
    """Sent offers on the legs that the viewer reads, and his own side's drafts."""
    fields = shown(_offer, *_offer.c.keys())
    return View(_offers_by_place, fields, and_(is_own_place(viewer), _is_readable(viewer)))


@cache
def current_offers(viewer: Viewer) -> View:
    """Also each leg's latest offer where only its state is seen; that row has no id."""
    readable = _is_readable(viewer)
    by_state = and_(_is_sent, _sight(_offer.c.leg) != Sight.NONE.value)
    state = ("deal_id", "leg", "state", "countering", "expires_at", "seen_at", "lapsed_at")
    fields = shown(_offer, *_offer.c.keys(), when=readable) | shown(_offer, *state)
    allowed = and_(is_own_place(viewer), _offer.c.is_current, or_(readable, by_state))
    return View(_offers_by_place, fields, allowed)


def current_offers_beside(viewer: Viewer) -> View:
    """The same, of one row of `deals`. The place that decides is that row's, and is not joined."""
    view = current_offers(viewer)
    return View(_offer, view.fields, and_(_offer.c.deal_id == _place.c.deal_id, view.allowed))


def is_of_place(part: object) -> bool:
    return isinstance(part, Column) and part.table is _place
