"""Judging terms before they are sent. Nothing is stored."""

from dataclasses import dataclass
from uuid import UUID

from app.domain.criteria import Result
from app.domain.refusals import forbidden, not_found
from app.domain.terms import Terms
from app.domain.valuation import Valuation, value
from app.domain.words import Leg
from app.policies.authority import signed_in
from app.services.outcomes import Outcome
from app.services.reads import clubs, listings
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class Preview:
    valuation: Valuation
    policy_results: tuple[Result, ...] = ()


async def of_terms(
    session: Session, terms: Terms, leg: Leg | None, listing_id: UUID | None
) -> Outcome:
    leg = leg or terms.likely_leg
    terms = terms.checked(leg)
    valuation = value(terms, leg)
    if listing_id is None:
        return Outcome(result=Preview(valuation))
    bidder_id = signed_in(session.actor).club_id
    (found,) = await listings.by_ids(session, [listing_id])
    (bidder,) = await clubs.by_ids(session, [bidder_id])
    if found is None:
        raise not_found("listing", "listingId")
    if bidder is None:
        raise forbidden("Only a club bids through a listing.")
    results = found.policy.evaluate(terms, leg, bidder.country) if leg is found.leg else ()
    return Outcome(result=Preview(valuation, results), warnings=found.policy.tray_warnings(results))
