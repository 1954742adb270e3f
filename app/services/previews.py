"""Judging terms before they are sent. Nothing is stored."""

from dataclasses import dataclass
from uuid import UUID

from app.domain.criteria import Result
from app.domain.finance.net import Deduction, NetStatement, checked_deductions, net_statement
from app.domain.finance.solidarity import SolidarityEstimate
from app.domain.listings import Bidder, Listing
from app.domain.refusals import forbidden, not_found
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import DealType, Leg
from app.policies.authority import signed_in
from app.services.outcomes import Outcome
from app.services.reads import clubs, deals, exchange, listings, professionals, regulations
from app.services.reads.regulations import Subject
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class Setting:
    """What the caller says of where the terms would be sent. All of it is optional."""

    leg: Leg | None
    listing_id: UUID | None
    deal_id: UUID | None
    professional_id: UUID | None
    acquiring_club_id: UUID | None


@dataclass(frozen=True, slots=True)
class Preview:
    valuation: Valuation
    net_statement: NetStatement
    solidarity: SolidarityEstimate | None
    policy_results: tuple[Result, ...]


async def _listing(session: Session, id: UUID) -> Listing:
    signed_in(session.actor)
    (found,) = await listings.by_ids(session, [id])
    if found is None:
        raise not_found("listing", "listingId")
    return found


async def _judged(session: Session, listing: Listing, terms: Terms, leg: Leg) -> tuple[Result, ...]:
    (bidder,) = await clubs.by_ids(session, [signed_in(session.actor).club_id])
    if bidder is None:
        raise forbidden("Only a club bids through a listing.")
    if leg is not listing.leg:
        return ()
    rates = await exchange.rates_for(session, listing.policy.criteria)
    return listing.policy.judge(terms, leg, Bidder(bidder.country, bidder.competition_id), rates)


async def _subject(
    session: Session, terms: Terms, leg: Leg, setting: Setting, listing: Listing | None
) -> Subject:
    if setting.deal_id:
        (deal,) = await deals.by_ids(session, [setting.deal_id])
        if deal is None:
            raise not_found("deal", "dealId")
        return Subject(
            terms, leg, deal.professional_id, deal.owning_club_id, deal.acquiring_club_id
        )
    id = listing.professional_id if listing else setting.professional_id
    (person,) = await professionals.by_ids(session, [id])
    if setting.professional_id and person is None:
        raise not_found("professional", "professionalId")
    if setting.acquiring_club_id and not any(
        await clubs.unmerged(session, [setting.acquiring_club_id])
    ):
        raise not_found("club", "acquiringClubId")
    acquirer_id = setting.acquiring_club_id or (session.actor.club_id if session.actor else None)
    if person is None:
        return Subject(terms, leg, acquiring_club_id=acquirer_id)
    # A club that prices its own player, with no buyer named, is not the buyer.
    if acquirer_id == person.club_id and terms.deal_type is not DealType.RENEWAL:
        acquirer_id = None
    return Subject(terms, leg, person.id, person.club_id, acquirer_id)


async def of_terms(
    session: Session, terms: Terms, setting: Setting, deductions: list[Deduction]
) -> Outcome:
    leg = setting.leg or terms.likely_leg
    terms = terms.checked(leg)
    valuation = Valuation(terms, leg)
    net = net_statement(valuation, checked_deductions(deductions))
    listing = await _listing(session, setting.listing_id) if setting.listing_id else None
    results = await _judged(session, listing, terms, leg) if listing else ()
    subject = await _subject(session, terms, leg, setting, listing)
    (broken,) = await regulations.warnings(session, [subject])
    (solidarity,) = await regulations.solidarity_of(session, [subject])
    trayed = listing.policy.tray_warnings(results) if listing else []
    return Outcome(result=Preview(valuation, net, solidarity, results), warnings=trayed + broken)
