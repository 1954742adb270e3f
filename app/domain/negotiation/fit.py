"""Whether a move fits the person's contract."""

from app.domain.calendar import DAY
from app.domain.deals import Deal
from app.domain.dossier import Dossier
from app.domain.people import Standing
from app.domain.refusals import ErrorCode, Refusal, invalid
from app.domain.terms import Terms
from app.domain.words import DealType, Leg


def unavailable(message: str) -> Refusal:
    return Refusal(ErrorCode.DEAL_TYPE_NOT_AVAILABLE, message, ("terms", "dealType"))


def check_type(dossier: Dossier, deal: Deal, leg: Leg, deal_type: DealType) -> None:
    if dossier.standing is Standing.UNCONFIRMED:
        raise unavailable("Where he stands is unconfirmed, so he is open to no deal yet.")
    if (deal_type is DealType.RENEWAL) != deal.is_renewal:
        raise unavailable("A renewal is the only deal that a club makes with its own person.")
    if deal_type not in dossier.deal_types:
        refusal = unavailable(f"A {deal_type.spoken} deal is not open to him now.")
        if deal_type is DealType.FREE and dossier.knowledge.contract_end:
            refusal.changes_on = dossier.free_window_opens_on
        raise refusal
    if deal_type.needs_owner and deal.owning_club_id != dossier.owner_id:
        raise unavailable("He has changed clubs since this deal began; open a new one.")
    if leg is Leg.CLUB and not deal_type.needs_owner:
        raise unavailable(f"A {deal_type.spoken} deal has no club leg.")
    if deal.clause and deal_type is not DealType.PERMANENT:
        raise unavailable("A deal opened by a clause is permanent.")


def check_dates(dossier: Dossier, deal: Deal, leg: Leg, terms: Terms) -> None:
    """Rules that rest on a withheld date wait for a side that sees it."""
    if leg is Leg.PERSONAL or terms.deal_type is DealType.LOAN:
        for field, day in (("startsOn", terms.starts_on), ("endsOn", terms.ends_on)):
            if day is None:
                raise invalid("Personal and loan offers need both dates.", "terms", field)
    if terms.ends_on and terms.ends_on < dossier.today_at(deal.acquiring_club_id):
        raise invalid("The move's last day has passed.", "terms", "endsOn")
    if dossier.knowledge.contract_end:
        check_against_contract(dossier, terms)
    if dossier.knowledge.loan_end:
        check_against_loan(dossier, deal, terms)


def check_against_contract(dossier: Dossier, terms: Terms) -> None:
    contract = dossier.contract
    last_day = contract.ends_on if contract else None
    if last_day is None:
        return
    if terms.deal_type is DealType.LOAN and terms.ends_on and terms.ends_on > last_day:
        raise invalid(f"A loan must end by his contract's last day, {last_day}.", "terms", "endsOn")
    if terms.deal_type is DealType.FREE and terms.starts_on and terms.starts_on <= last_day:
        message = f"A free move must start after his contract's last day, {last_day}."
        raise invalid(message, "terms", "startsOn")


def check_against_loan(dossier: Dossier, deal: Deal, terms: Terms) -> None:
    loan = dossier.loan
    if loan is None or loan.ends_on is None or loan.club_id == deal.acquiring_club_id:
        return
    if deal.is_renewal:
        clashes = terms.ends_on is not None and terms.ends_on < loan.ends_on
    else:
        clashes = terms.starts_on is not None and terms.starts_on <= loan.ends_on
    if clashes:
        raise Refusal(
            ErrorCode.ON_LOAN,
            "He is on loan at that time.",
            ("terms", "endsOn" if deal.is_renewal else "startsOn"),
            changes_on=loan.ends_on + DAY if dossier.knowledge.loan_end else None,
        )
