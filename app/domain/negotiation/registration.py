"""From agreed to registered: the signatures, the window and the new contract."""

from datetime import date, datetime

from app.domain.calendar import DAY, season_of, start_of
from app.domain.deals import Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.lines import ReleaseClause
from app.domain.negotiation.fulfilling import check_conditions_met
from app.domain.negotiation.participants import Participant
from app.domain.parties import Role
from app.domain.people import ProfileType
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid
from app.domain.tenures import Tenure, line_up, until_of
from app.domain.terms import Terms
from app.domain.windows import Window, first_open_day
from app.domain.words import DealType, Leg, Side


def check_sign(me: Participant) -> None:
    if me.side not in Leg.PERSONAL.sides or me.actor.role is Role.AGENT:
        raise forbidden("Only the acquiring club and the person himself sign.")
    me.side_on(Leg.PERSONAL)
    me.check_stage(DealStage.AGREED)
    me.check_may_bind()
    if me.deal.person_signed_at if me.side is Side.PROFESSIONAL else me.deal.club_signed_at:
        raise invalid("Your side has already signed.")


def sign(me: Participant) -> None:
    check_sign(me)
    if me.side is Side.PROFESSIONAL:
        me.deal.person_signed_at = me.dossier.now
    else:
        me.deal.club_signed_at = me.dossier.now
    me.dossier.tell(me.deal, EventType.DEAL_SIGNED, by=me.side)


def agreed_move(deal: Deal) -> tuple[Terms, date, date]:
    terms = deal.terms
    assert terms and terms.starts_on and terms.ends_on, "personal terms are sent with both dates"
    return terms, terms.starts_on, terms.ends_on


def _country_windows(dossier: Dossier, deal: Deal) -> list[Window]:
    country = dossier.clubs[deal.acquiring_club_id].country
    return [window for window in dossier.windows if window.country == country]


def _usable_windows(dossier: Dossier, deal: Deal) -> list[Window]:
    _, starts_on, _ = agreed_move(deal)
    starts_at = start_of(starts_on, dossier.zone_of(deal.acquiring_club_id))
    return [window for window in _country_windows(dossier, deal) if window.closes_at > starts_at]


def _needs_window(dossier: Dossier, deal: Deal) -> bool:
    if deal.is_renewal or dossier.person.profile_type is not ProfileType.PLAYER:
        return False
    ends = [tenure.until_at for tenure in dossier.tenures if not tenure.is_loan]
    closings = [window.closes_at for window in _country_windows(dossier, deal)]
    return bool(ends) and not any(max(ends) < closing <= dossier.now for closing in closings)


def earliest_registration_on(dossier: Dossier, deal: Deal) -> date | None:
    if deal.stage is not DealStage.AGREED:
        return None
    if not _needs_window(dossier, deal):
        return dossier.today_at(deal.acquiring_club_id)
    return first_open_day(_usable_windows(dossier, deal), dossier.now)


def next_closing(dossier: Dossier, deal: Deal) -> datetime | None:
    """Of the windows in which an agreed deal could still be registered."""
    windows = _usable_windows(dossier, deal) if _needs_window(dossier, deal) else []
    return min((each.closes_at for each in windows if each.closes_at > dossier.now), default=None)


def window_refusal(dossier: Dossier, deal: Deal, first: datetime, last: datetime) -> Refusal | None:
    """Why papers filed at no instant from `first` to `last` would count, if so."""
    usable = _usable_windows(dossier, deal)
    if not _needs_window(dossier, deal):
        return None
    if any(window.opens_at <= last and first < window.closes_at for window in usable):
        return None
    country = dossier.clubs[deal.acquiring_club_id].country
    if not _country_windows(dossier, deal):
        message = f"No registration window is on file for {country}; an admin can add one."
        return Refusal(ErrorCode.WINDOW_UNKNOWN, message)
    return Refusal(
        ErrorCode.WINDOW_CLOSED,
        f"No window in {country} that closes after the start date is open at that time.",
        changes_on=first_open_day(usable, dossier.now),
    )


def check_register(me: Participant, filed_at: datetime | None) -> None:
    """With no filing time, asks whether any since the signatures would do."""
    dossier, deal = me.dossier, me.deal
    if me.side is not Side.ACQUIRING_CLUB:
        raise forbidden("Only the acquiring club records the registration.")
    # Whether it is refused would tell any other seat of the personal leg's conditions.
    me.side_on(Leg.PERSONAL)
    me.check_stage(DealStage.AGREED)
    if not (deal.club_signed_at and deal.person_signed_at):
        message = "Both the acquiring club and the person must sign first."
        raise Refusal(ErrorCode.CONTRACT_NOT_SIGNED, message)
    check_conditions_met(deal)
    signed_at = max(deal.club_signed_at, deal.person_signed_at)
    if filed_at and not signed_at <= filed_at <= dossier.now:
        raise invalid("The filing time must lie between the last signature and now.", "filedAt")
    _, _, ends_on = agreed_move(deal)
    if ends_on < dossier.today_at(deal.acquiring_club_id):
        raise invalid("The move's last day has passed.")
    if refusal := window_refusal(dossier, deal, filed_at or signed_at, filed_at or dossier.now):
        raise refusal


def register(me: Participant, filed_at: datetime | None) -> None:
    dossier, deal = me.dossier, me.deal
    filed_at = filed_at or dossier.now
    check_register(me, filed_at)
    tenure = _new_tenure(dossier, deal)
    dossier.join(tenure)
    line_up(dossier.tenures, dossier.zone_of)
    deal.move_to(DealStage.REGISTERED)
    deal.filed_at, deal.takes_effect_at = filed_at, tenure.from_at
    deal.agent_of_record_id = dossier.mandate.agent_id if dossier.mandate else None
    deal.cancellation_by, deal.note, deal.note_leg = frozenset(), None, None
    dossier.tell(deal, EventType.DEAL_REGISTERED, by=me.side)


def _new_tenure(dossier: Dossier, deal: Deal) -> Tenure:
    terms, starts_on, ends_on = agreed_move(deal)
    zone = dossier.zone_of(deal.acquiring_club_id)
    starts_on = max(starts_on, dossier.today_at(deal.acquiring_club_id))
    # Moving west, he must not be without a club between the two clubs' midnights.
    handovers = [
        t.until_at for t in dossier.tenures if not t.is_loan and t.ends_on == starts_on - DAY
    ]
    tenure = Tenure(
        id=dossier.new_id(),
        professional_id=deal.professional_id,
        club_id=deal.acquiring_club_id,
        is_loan=terms.deal_type is DealType.LOAN,
        season=season_of(starts_on),
        starts_on=starts_on,
        ends_on=ends_on,
        from_at=max(min([start_of(starts_on, zone), *handovers]), dossier.now),
        until_at=until_of(ends_on, zone),
        deal_id=deal.id,
        salary_amount=terms.yearly_salary,
        salary_currency=terms.currency,
    )
    for clause in terms.lines_of(ReleaseClause):
        tenure.release_amount, tenure.release_currency = clause.amount, terms.currency
        tenure.release_from, tenure.release_until = clause.starts_on, clause.ends_on
    return tenure
