"""Who sees a need and its candidates."""

from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    case,
    exists,
    false,
    func,
    or_,
    select,
    type_coerce,
)

from app.db import tables
from app.db.statements import NOW, Condition, among
from app.domain.deals import DealStage
from app.domain.needs import LIVE_NEEDS, NeedState
from app.domain.parties import CLUB_ROLES, NEGOTIATING_ROLES, Role, Tier
from app.policies.audiences import is_himself
from app.policies.holders import contract, holds, may_be_in_free_window
from app.policies.mandates import mandate_runs
from app.policies.views import PARTY, Guarded, View, Viewer, likely, opaque, shown, tier_reaches

_need, _application = tables.need, tables.application
_publisher, _filling = tables.club.alias("publisher"), tables.deal.alias("filling")
# A plan that reads them all at once needs the first condition to find them by an index.
_is_registered = and_(
    _filling.c.need_id.is_not(None), _filling.c.stage == DealStage.REGISTERED.value
)


def _is_filled() -> Condition:
    filling = exists().where(_filling.c.need_id == _need.c.id, _is_registered)
    return filling.correlate(_need)


def _state(is_filled: Condition) -> ColumnElement[NeedState]:
    state = case(
        (_need.c.closed_as.is_not(None), _need.c.closed_as),
        (_need.c.published_at.is_(None), NeedState.SAVED.value),
        (is_filled, NeedState.FILLED.value),
        (_need.c.deadline <= NOW, NeedState.EXPIRED.value),
        else_=NeedState.OPEN.value,
    )
    return type_coerce(state, _need.c.closed_as.type)


def _represents(viewer: Viewer, person_id: ColumnElement[Any]) -> Condition:
    if viewer is not Role.AGENT:
        return person_id == PARTY if viewer is Role.PROFESSIONAL else false()
    mandate = tables.mandate
    his = mandate.c.professional_id == person_id, mandate.c.agent_id == PARTY
    return exists().where(*his, mandate_runs(mandate)).correlate_except(mandate)


def _is_of_its_roster(viewer: Viewer) -> Condition:
    """An agent counts with his clients: a refusal to nominate one would name the club."""
    if viewer not in (Role.AGENT, Role.PROFESSIONAL):
        return false()
    held = tables.tenure.alias("roster")
    clubs = select(held.c.club_id).where(is_himself(viewer, held.c.professional_id), holds(held))
    # As an array they are read once, and only if an anonymous need is met.
    return among(_need.c.club_id, func.array(clubs.scalar_subquery()))


def might_be_nominated(viewer: Viewer) -> Select[Any]:
    """Those whom he represents, less any who are sure to be bound to a club. The rules decide."""
    mandate, permission = tables.mandate, tables.permission
    id: ColumnElement[Any] = PARTY
    his = []
    if viewer is Role.AGENT:
        id, his = mandate.c.professional_id, [mandate.c.agent_id == PARTY, mandate_runs(mandate)]
    held = contract.c.professional_id == id, holds(contract), ~contract.c.is_loan
    is_bound = exists().where(*held, ~opaque(may_be_in_free_window))
    granted = select(permission.c.id).where(
        permission.c.professional_id == id, permission.c.revoked_at.is_(None)
    )
    # For EXISTS, the planner may first hash every permission in the market.
    is_permitted = granted.limit(1).scalar_subquery().is_not(None)
    return select(id).where(*his, or_(~is_bound, is_permitted))


def _is_own(viewer: Viewer) -> Condition:
    return _need.c.club_id == PARTY if viewer in CLUB_ROLES else false()


def _reads_results(viewer: Viewer) -> Condition:
    """Who passes a test of pay tells of his pay."""
    below_pay = and_(tier_reaches(viewer, Tier.SPORTING), ~_need.c.tests_pay)
    return or_(tier_reaches(viewer, Tier.FULL), below_pay)


def _names_its_club(viewer: Viewer) -> Condition:
    return or_(_is_own(viewer), ~_need.c.anonymous)


@cache
def needs(viewer: Viewer) -> View:
    own = _is_own(viewer)
    on_board = and_(
        _need.c.published_at.is_not(None),
        _need.c.by_member,
        ~and_(_need.c.anonymous, _is_of_its_roster(viewer)),
    )
    fields = {
        **shown(_need, "id", "name", "search_keys", "criteria", "note", "anonymous", "season"),
        **shown(_need, "budget_amount", "budget_currency", "published_at", "deadline", "closed_as"),
        **shown(_need, "club_id", when=_names_its_club(viewer)),
        **shown(_need, "alerts", "created_at", when=own),
        "state": Guarded(_state(_is_filled())),
    }
    allowed = and_(tier_reaches(viewer, Tier.SPORTING), likely(or_(own, on_board)))
    return View(_need, fields, allowed)


@cache
def needs_with_publisher(viewer: Viewer) -> View:
    """Apart, since the test of the tier keeps PostgreSQL from dropping a join that is not used."""
    view = needs(viewer)
    home = shown(_publisher, "country", "competition_id", when=_names_its_club(viewer))
    return View(_need.outerjoin(_publisher), {**view.fields, **home}, view.allowed)


@cache
def own_needs(viewer: Viewer) -> View:
    """A club's own of those, whose states two indexes tell with no look-up for each need."""
    # Only a need's own club takes a candidate up.
    its = _filling.c.acquiring_club_id == PARTY, _is_registered
    filled = func.array(select(_filling.c.need_id).where(*its).scalar_subquery())
    fields = shown(_need, *_need.c.keys()) | {"state": Guarded(_state(among(_need.c.id, filled)))}
    return View(_need, fields, and_(tier_reaches(viewer, Tier.SPORTING), _is_own(viewer)))


def is_open(view: View) -> Condition:
    # The first two are implied by the third, but one is what the index knows, and both are quick.
    return and_(
        view.value("closed_as").is_(None),
        likely(view.value("deadline") > NOW),
        likely(view.value("state") == NeedState.OPEN.value),
    )


def _is_applicant(viewer: Viewer) -> Condition:
    """He is not told that his club offers him, nor the club that he nominates himself."""
    if viewer in NEGOTIATING_ROLES:
        return _application.c.club_id == PARTY
    nominated = _application.c.club_id.is_(None)
    return and_(nominated, _represents(viewer, _application.c.professional_id))


def follows_applications(viewer: Viewer) -> bool:
    """Like deals, they are not for scouts."""
    return viewer in (*NEGOTIATING_ROLES, Role.PROFESSIONAL, Role.AGENT)


@cache
def applications(viewer: Viewer, *, own_only: bool = False) -> View:
    publishes = _is_own(viewer) if viewer in NEGOTIATING_ROLES and not own_only else false()
    allowed = and_(or_(publishes, _is_applicant(viewer)), _reads_results(viewer))
    fields = shown(_application, *_application.c.keys()) | {"is_candidate": Guarded(publishes)}
    allowed = allowed if follows_applications(viewer) else false()
    return View(_application.join(_need), fields, allowed)


@cache
def alerting_needs() -> View:
    """For the job that writes alerts. It addresses each to the need's own club."""
    live = _state(_is_filled()).in_(sorted(LIVE_NEEDS))
    return View(_need, shown(_need, "id", "club_id", "criteria"), and_(_need.c.alerts, live))
