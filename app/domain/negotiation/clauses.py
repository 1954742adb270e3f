"""Clauses that settle a club leg in advance: a loan's purchase clause, and a release clause."""

from uuid import UUID

from app.domain.deals import Clause, Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.lines import FixedFee, PurchaseClause, PurchaseKind
from app.domain.money import Money
from app.domain.negotiation import steps
from app.domain.negotiation.contracts import running_loan
from app.domain.negotiation.opening import check_first_of_its_kind, new_deal
from app.domain.negotiation.participants import Participant, check_approval
from app.domain.offers import Offer, OfferState
from app.domain.parties import Actor
from app.domain.refusals import forbidden, invalid, not_found
from app.domain.terms import Terms
from app.domain.words import DealType, Leg, Side


def _outlasting_terms(me: Participant) -> Terms | None:
    """Those of a loan that has run its whole course, if its clause names a last day of its own."""
    dossier, deal, offer = me.dossier, me.deal, me.deal.accepted(Leg.CLUB)
    if offer is None or deal.owning_club_id != dossier.owner_id:
        return None
    dated = any(clause.exercise_by for clause in offer.terms.lines_of(PurchaseClause))
    ran_out = any(
        loan.deal_id == deal.id
        and loan.ends_on == offer.terms.ends_on
        and loan.until_at <= dossier.now
        for loan in dossier.tenures
    )
    return offer.terms if dated and ran_out else None


def check_exercise(me: Participant) -> tuple[Deal, Money]:
    me.side_on(Leg.CLUB)
    terms = _outlasting_terms(me) or running_loan(me)[1]
    me.check_may_bind()
    clause = next(iter(terms.lines_of(PurchaseClause)), None)
    if clause is None:
        raise invalid("This loan has no purchase clause.")
    if me.side is Side.OWNING_CLUB and clause.kind is not PurchaseKind.OBLIGATION:
        raise forbidden("Only the borrower exercises this clause.")
    if clause.exercise_by and clause.exercise_by < me.dossier.today_at(me.deal.acquiring_club_id):
        raise invalid(f"The clause had to be exercised by {clause.exercise_by}.")
    kind = Clause.OPTION if clause.kind is PurchaseKind.OPTION else Clause.OBLIGATION
    deal = _deal_by_clause(me.dossier, me.deal.acquiring_club_id, kind)
    return deal, Money(clause.amount, terms.currency)


def exercise(me: Participant) -> Deal:
    return _open(me.dossier, *check_exercise(me))


def meet_release_clause(dossier: Dossier, actor: Actor) -> Deal:
    if not actor.negotiates_for(actor.club_id) or actor.party_id == dossier.owner_id:
        raise forbidden("Only another club's owner or negotiator meets a release clause.")
    check_approval(dossier, actor)
    contract = dossier.contract
    seen = contract and dossier.knowledge.release_clause
    price = contract.release_clause_on(dossier.today) if contract and seen else None
    if price is None:
        raise not_found("release clause", "professionalId")
    return _open(dossier, _deal_by_clause(dossier, actor.party_id, Clause.RELEASE), price)


def disclose_release_clause(dossier: Dossier, actor: Actor, club_id: UUID, shown: bool) -> None:
    if not dossier.is_himself(actor):
        raise forbidden("Only the person himself discloses his release clause.")
    contract = dossier.contract
    if contract is None or contract.release_amount is None:
        raise not_found("release clause")
    if club_id not in dossier.clubs:
        raise not_found("club", "clubId")
    others = contract.release_disclosed_to - {club_id}
    contract.release_disclosed_to = others | {club_id} if shown else others


def _deal_by_clause(dossier: Dossier, buyer_id: UUID, clause: Clause) -> Deal:
    deal = new_deal(dossier, Side.ACQUIRING_CLUB, buyer_id)
    deal.clause = clause
    check_first_of_its_kind(dossier, deal)
    return deal


def _open(dossier: Dossier, deal: Deal, price: Money) -> Deal:
    offer = Offer(
        id=dossier.new_id(),
        deal_id=deal.id,
        leg=Leg.CLUB,
        sent_by=Side.ACQUIRING_CLUB,
        terms=Terms(DealType.PERMANENT, price.currency, lines=(FixedFee(price.amount),)),
        state=OfferState.ACCEPTED,
        number=1,
        sent_at=dossier.now,
    )
    deal.move_to(DealStage.OPEN)
    deal.offers.append(offer)
    deal.latest_leg, deal.approached_at = Leg.CLUB, dossier.now
    deal.reached = frozenset(Leg.CLUB.sides)
    dossier.deals.append(deal)
    dossier.tell(deal, EventType.OFFER_ACCEPTED, offer=offer)
    steps.grant_owner_gate(dossier, deal)
    return deal
