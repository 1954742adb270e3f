"""A need is a club's saved search, which it may publish for the market to answer."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from decimal import Decimal
from enum import auto
from typing import Any
from uuid import UUID

from app.domain.calendar import season_of
from app.domain.criteria import Criteria
from app.domain.inputs import clean_name
from app.domain.limits import MAX_NEED_DAYS, MAX_NEEDS
from app.domain.money import Money, amount_of, checked_money, currency_of, money_or_none
from app.domain.parties import Actor, Tier
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid
from app.domain.words import Word


class NeedState(Word):
    """SAVED: only its club sees it. OPEN: on the board. EXPIRED: its deadline has passed."""

    SAVED = auto()
    OPEN = auto()
    EXPIRED = auto()
    FILLED = auto()
    WITHDRAWN = auto()


LIVE_NEEDS = frozenset({NeedState.SAVED, NeedState.OPEN})


@dataclass(slots=True, kw_only=True)
class Need:
    """As one viewer reads it. The rules ask no more, so no refusal names an anonymous club."""

    id: UUID
    club_id: UUID | None
    name: str
    criteria: Criteria = field(default_factory=Criteria)
    note: str | None = None
    alerts: bool | None = True
    anonymous: bool = False
    budget_amount: Decimal | None = None
    budget_currency: str | None = None
    season: str
    published_at: datetime | None = None
    deadline: datetime | None = None
    state: NeedState = NeedState.SAVED

    @property
    def budget(self) -> Money | None:
        return money_or_none(self.budget_amount, self.budget_currency)

    @property
    def tests_pay(self) -> bool:
        """Who can answer such a need tells of his pay."""
        return self.criteria.max_yearly_salary is not None

    def check_state(self, *allowed: NeedState) -> None:
        if self.state not in allowed:
            message = f"That cannot be done while the need is {self.state}."
            raise Refusal(ErrorCode.NEED_NOT_OPEN, message)


def check_keeps_needs(actor: Actor) -> None:
    if actor.club_id is None or actor.tier is Tier.BASIC:
        raise forbidden("Needs are for a club's seats that read listings.")


def check_may_change(need: Need, actor: Actor) -> None:
    check_keeps_needs(actor)
    if need.club_id != actor.club_id:
        raise forbidden("Only its own club changes a need.")
    if need.published_at and not actor.negotiates_for(need.club_id):
        raise forbidden("Only an owner or a negotiator changes a published need.")
    need.check_state(NeedState.SAVED, NeedState.OPEN, NeedState.EXPIRED)


def check_may_publish(need: Need, actor: Actor) -> None:
    check_may_change(need, actor)
    if not actor.negotiates_for(need.club_id):
        raise forbidden("Only an owner or a negotiator publishes a need.")
    need.check_state(NeedState.SAVED)


def _check_ranges(criteria: Criteria) -> None:
    """Such a need would refuse everyone, and could not be corrected once it was published."""
    for name, least, most in (
        ("maxAge", criteria.min_age, criteria.max_age),
        ("maxHeightCm", criteria.min_height_cm, criteria.max_height_cm),
    ):
        if least is not None and most is not None and most < least:
            raise invalid(f"{name} is {most}, below the lower bound of {least}.", "criteria", name)


def _checked(need: Need, positions: Collection[str]) -> Need:
    criteria = need.criteria.checked()
    if not set(criteria.positions) <= set(positions):
        raise invalid(f"Positions must be among {', '.join(positions)}.", "criteria", "positions")
    _check_ranges(criteria)
    return replace(need, name=clean_name(need.name), criteria=criteria)


def _check_room(kept: int) -> None:
    if kept >= MAX_NEEDS:
        raise invalid(f"A club keeps {MAX_NEEDS} needs at most; fill or withdraw one.")


def create(
    actor: Actor, id: UUID, given: dict[str, Any], kept: int, positions: list[str], now: datetime
) -> Need:
    check_keeps_needs(actor)
    _check_room(kept)
    need = Need(id=id, club_id=actor.club_id, season=season_of(now.date()), **given)
    return _checked(need, positions)


def update(
    need: Need,
    actor: Actor,
    changes: dict[str, Any],
    kept: int,
    positions: list[str],
    now: datetime,
) -> Need:
    check_may_change(need, actor)
    changes = dict(changes)
    if not need.published_at and (early := changes.keys() & {"deadline", "budget"}):
        raise invalid("A need gets its deadline and budget when it is published.", min(early))
    if "budget" in changes:
        need = _with_budget(need, changes.pop("budget"))
    if "deadline" in changes:
        _check_deadline(changes["deadline"], now)
        if need.state is NeedState.EXPIRED:
            _check_room(kept)
    changed = _checked(replace(need, **changes), positions)
    if need.published_at and changed.criteria != need.criteria:
        message = "Candidates are ranked by a published need's criteria, so they cannot change."
        raise invalid(message, "criteria")
    return changed


def publish(
    need: Need,
    actor: Actor,
    deadline: datetime,
    budget: Money | None,
    anonymous: bool,
    now: datetime,
) -> Need:
    check_may_publish(need, actor)
    _check_deadline(deadline, now)
    return replace(
        _with_budget(need, budget),
        anonymous=anonymous,
        season=season_of(now.date()),
        published_at=now,
        deadline=deadline,
    )


def _with_budget(need: Need, budget: Money | None) -> Need:
    budget = checked_money(budget, "budget")
    return replace(need, budget_amount=amount_of(budget), budget_currency=currency_of(budget))


def _check_deadline(deadline: datetime, now: datetime) -> None:
    if not now < deadline <= now + timedelta(days=MAX_NEED_DAYS):
        message = f"A deadline must lie in the future, within {MAX_NEED_DAYS} days."
        raise invalid(message, "deadline")
