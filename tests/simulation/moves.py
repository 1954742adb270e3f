"""The commands that carry out each action, with random arguments or with ones that must work."""

from datetime import timedelta
from decimal import Decimal

from app.domain import lines
from app.domain.calendar import DAY
from app.domain.deals import GateKind
from app.domain.negotiation.actions import DealAction, OfferAction
from app.domain.offers import OfferState
from app.domain.payments import PayPeriod
from app.domain.strategy import DataType
from app.domain.talks import Concession, Step
from app.domain.terms import Terms
from app.domain.words import DealType, Leg
from tests.simulation.aftermath import PLAN, garnished
from tests.simulation.cast import Command

REASON = {"reason": "Because."}
_MILESTONE = {"title": "Work permit", "is_condition": False, **PLAN}
_YEAR = timedelta(days=365)

# Each action's mutation, its fixed arguments, and how keen the simulation is on it.
OFFER_MOVES = {
    OfferAction.SEND: ("draftSend", {}, 20),
    OfferAction.COUNTER: ("offerCounter", {}, 6),
    OfferAction.REVISE: ("offerRevise", {}, 2),
    OfferAction.ACCEPT: ("offerAccept", {}, 40),
    OfferAction.REJECT: ("offerReject", REASON, 4),
    OfferAction.WITHDRAW: ("offerWithdraw", {}, 1),
    OfferAction.MARK_SEEN: ("offerMarkSeen", {}, 3),
    OfferAction.RETURN: ("draftReturn", REASON, 8),
    OfferAction.RESEND: ("offerResend", {}, 0.5),
    OfferAction.RECOMMEND: ("recommendationGive", {"step": Step.REJECT, "reasons": "Low."}, 3),
}
DEAL_MOVES = {
    DealAction.OFFER_ON_CLUB_LEG: ("offerSend", {"leg": Leg.CLUB}, 2),
    DealAction.OFFER_ON_PERSONAL_LEG: ("offerSend", {"leg": Leg.PERSONAL}, 4),
    DealAction.GIVE_CONSENT: ("consentGive", {}, 30),
    DealAction.REFUSE_CONSENT: ("consentRefuse", REASON, 0.3),
    DealAction.WITHDRAW: ("dealWithdraw", REASON, 0.3),
    DealAction.ADD_CLUB_MILESTONE: ("milestoneAdd", {"leg": Leg.CLUB, **_MILESTONE}, 4),
    DealAction.ADD_PERSONAL_MILESTONE: ("milestoneAdd", {"leg": Leg.PERSONAL, **_MILESTONE}, 2),
    DealAction.SIGN: ("dealSign", {}, 20),
    DealAction.REGISTER: ("dealRegister", {}, 20),
    DealAction.PROPOSE_CANCELLATION: ("cancellationPropose", REASON, 1),
    DealAction.CONFIRM_CANCELLATION: ("cancellationConfirm", {}, 20),
    DealAction.DECLINE_CANCELLATION: ("cancellationDecline", {}, 2),
    DealAction.REFER_CLUB_LEG: ("legRefer", {"leg": Leg.CLUB}, 0.3),
    DealAction.REFER_PERSONAL_LEG: ("legRefer", {"leg": Leg.PERSONAL}, 0.3),
    DealAction.DISCLOSE: ("disclosureSet", {"data_type": DataType.SALARY, "disclosed": True}, 0.3),
    DealAction.EXERCISE_PURCHASE_CLAUSE: ("purchaseClauseExercise", {}, 10),
    DealAction.END_LOAN: ("loanEnd", {}, 2),
    DealAction.CLOSE_UNREGISTERED: ("dealCloseUnregistered", REASON, 2),
    DealAction.VOID_REGISTRATION: ("registrationVoid", REASON, 1),
    DealAction.INSTRUCT: ("instructionGive", {"step": Step.END_DEAL, "offer_id": None}, 0.5),
}
_WITH_TERMS = ("offerSend", "offerCounter", "offerRevise")


def fitting_terms(dossier, deal_type, delay=timedelta()):
    """Dates that suit his contract and any loan, as far as any can."""
    contract, loan = dossier.contract, dossier.loan
    first = (loan.ends_on + DAY if loan else dossier.today) + delay
    if deal_type is DealType.FREE and contract:
        first = max(first, contract.ends_on + DAY)
    last = first + 3 * _YEAR
    if deal_type is DealType.LOAN:
        last = max(first, min(first + _YEAR / 3, contract.ends_on if contract else last))
    return Terms(deal_type, "EUR", first, last)


def _random_lines(rng, leg, deal_type):
    amount = Decimal(rng.choice((1, 5, 20)) * 1_000_000)
    if rng.random() < 0.03:
        return (lines.LoanFee(amount), lines.Compensation(amount))
    if leg is Leg.PERSONAL:
        clause = deal_type is not DealType.LOAN and rng.random() < 0.3
        return (lines.Salary(amount, PayPeriod.YEAR), *[lines.ReleaseClause(amount)] * clause)
    if deal_type is DealType.LOAN:
        purchase = lines.PurchaseClause(amount, rng.choice(list(lines.PurchaseKind)), "promotion")
        return tuple(line for line in (purchase, lines.RecallClause()) if rng.random() < 0.6)
    return (lines.FixedFee(amount),)


def random_proposal(rng, dossier, leg, usual=None, deal_type=None):
    """Mostly the move that is on the table, so that deals get somewhere."""
    if usual and usual.starts_on and usual.ends_on and rng.random() < 0.8:
        move = usual
    else:
        deal_type = deal_type or rng.choice(dossier.deal_types or list(DealType))
        move = fitting_terms(dossier, deal_type, rng.choice((0, 0, 0, 10, 140)) * DAY)
    dates = move.starts_on, move.ends_on
    if rng.random() < (0.4 if dossier.loan else 0.1):
        today = dossier.today
        dates = rng.choice(((None, None), (today, today + 40 * DAY), (today, today + 9 * _YEAR)))
    terms = Terms(move.deal_type, "EUR", *dates, _random_lines(rng, leg, move.deal_type))
    expiry = dossier.now + timedelta(hours=rng.choice((-1, 1, 48, 900)), minutes=30)
    terms = garnished(rng, terms)
    return {"terms": terms, "expires_at": expiry if rng.random() < 0.2 else None}


def _command(actor, dossier, deal, offer, action):
    name, fixed, _ = (OFFER_MOVES if offer else DEAL_MOVES)[action]
    arguments = {"offer_id": offer.id, **fixed} if offer else {"deal_id": deal.id, **fixed}
    if name in ("consentGive", "consentRefuse"):
        owner = actor.party_id == deal.owning_club_id
        arguments["gate"] = GateKind.OWNING_CLUB if owner else GateKind.PROFESSIONAL
    if name == "consentGive":
        personal = deal.latest(Leg.PERSONAL)
        arguments["offer_id"] = personal and personal.id
    if name == "offerRevise" and offer.state is OfferState.DRAFT:
        arguments["draft"] = True
    return Command(name, actor, dossier.person.id, arguments)


def _with(command, **more):
    return Command(command.name, command.actor, command.person, command.arguments | more)


def random_way(rng, actor, dossier, deal, offer, action):
    command = _command(actor, dossier, deal, offer, action)
    if command.name in _WITH_TERMS:
        leg = offer.leg if offer else command.arguments["leg"]
        if command.name == "offerCounter" and rng.random() < 0.3:
            command = _with(command, concessions=(Concession("This", "That"),))
        return _with(command, **random_proposal(rng, dossier, leg, deal.terms))
    if command.name == "dealRegister":
        return _with(command, filed_at=rng.choice((None, None, deal.club_signed_at)))
    if command.name == "milestoneAdd":
        return _with(command, is_condition=rng.random() < 0.7)
    return command


def every_way(actor, dossier, deal, offer, action):
    """If the action is listed, one of these must work. If not, none may."""
    command = _command(actor, dossier, deal, offer, action)
    if command.name in _WITH_TERMS:
        return [_with(command, terms=fitting_terms(dossier, each)) for each in DealType]
    if command.name == "dealRegister":
        instants = [None, deal.club_signed_at, deal.person_signed_at]
        instants += sorted({w.opens_at for w in dossier.windows if w.opens_at <= dossier.now})
        return [_with(command, filed_at=instant) for instant in instants]
    return [command]
