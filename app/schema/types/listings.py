"""Listings, their policies, and criteria."""

from datetime import date, datetime
from typing import Any

from strawberry import ID

from app.domain import listings as domain
from app.domain.criteria import Criteria, Criterion, Verdict
from app.domain.negotiation.listing import ListingAction
from app.domain.people import Foot, ProfileType
from app.domain.words import DealType
from app.schema.fields import batched, input_type, optional, output, plain
from app.schema.operations import key
from app.schema.types.briefs import Brief
from app.schema.types.clubs import Club
from app.schema.types.common import Money, MoneyInput, Payload, as_money
from app.schema.types.professionals import Professional
from app.services.reads import clubs, dossiers, headlines, listings, professionals


@input_type
class CriteriaInput:
    """What a search, a need or a listing's policy asks for. A withheld or empty fact meets
    nothing. Sums in other currencies are compared at the admins' latest rate, if there is one."""

    profile_type: ProfileType | None = optional("What he does.")
    positions: list[str] | None = optional("Any of these codes.")
    min_age: int | None = optional("At least this old.")
    max_age: int | None = optional("At most this old.")
    nationalities: list[str] | None = optional("Any of these countries.")
    foot: Foot | None = optional("His stronger foot.")
    min_height_cm: int | None = optional("At least this tall.")
    max_height_cm: int | None = optional("At most this tall.")
    deal_types: list[DealType] | None = optional("Open to any of these; in a policy, the bid's.")
    min_value: MoneyInput | None = optional("His market value; in a policy, the guaranteed value.")
    max_value: MoneyInput | None = optional("His market value; in a policy, the guaranteed value.")
    max_asking: MoneyInput | None = optional("The asking price.")
    max_yearly_salary: MoneyInput | None = optional("His gross pay for a year.")
    contract_ends_by: date | None = optional("His contract ends on or before this day.")
    club_countries: list[str] | None = optional("His club's country; in a policy, the bidder's.")
    competition_ids: list[ID] | None = optional(
        "His club's competition; in a policy, the bidder's."
    )
    preferred: list[Criterion] | None = optional("Criteria that only flag, and exclude nothing.")


def as_criteria(given: CriteriaInput | None) -> Criteria:
    def convert(value: Any) -> Any:
        if isinstance(value, MoneyInput):
            return as_money(value)
        return tuple(value) if isinstance(value, list) else value

    fields = dict(vars(given)) if given else {}
    fields |= {"competition_ids": [key(id) for id in fields.get("competition_ids") or ()]}
    return Criteria(**{name: convert(value) for name, value in fields.items() if value is not None})


@input_type
class ListingPolicyInput:
    """What the lister wants of a bid."""

    deal_type: DealType | None = optional("The type of deal.")
    restricted: bool = optional("Whether a bid that misses goes to the out-of-scope tray.", False)
    criteria: CriteriaInput | None = optional("Those on deal types, values and the bidder.")


def as_policy(given: ListingPolicyInput | None) -> domain.ListingPolicy:
    if given is None:
        return domain.ListingPolicy()
    return domain.ListingPolicy(given.deal_type, given.restricted, as_criteria(given.criteria))


@output
class BidCriteria:
    """What a policy asks of a bid and its bidder."""

    deal_types: list[DealType] = plain("Any of these types.")
    min_value: Money | None = plain("The lowest guaranteed value.")
    max_value: Money | None = plain("The highest guaranteed value.")
    club_countries: list[str] = plain("A bidder from any of these countries.")
    competition_ids: list[ID] = plain("A bidder from any of these competitions.")
    preferred: list[Criterion] = plain("Those that only flag.")


@output
class ListingPolicy:
    """How a listing sorts its bids. It never blocks one."""

    deal_type: DealType | None = plain("The type of deal wanted.")
    restricted: bool = plain("Whether a bid that misses goes to the out-of-scope tray.")
    criteria: BidCriteria = plain("Its other rules.")
    summary: str = batched(
        "What it does to offers, in a sentence, by `Accept-Language`.", headlines.of_policies
    )


@output
class CriterionResult:
    """How a bid or a person fared against one criterion."""

    criterion: Criterion = plain("What was tested.")
    verdict: Verdict = plain("The result.")
    required: bool = plain("False for a preferred criterion.")


@output
class Listing:
    """A person on the market."""

    id: ID = plain("Its id.")
    headline: str = batched("One sentence, by `Accept-Language`.", headlines.of_listings)
    professional: Professional = batched(
        "Who is listed.", professionals.at_least_named, "professional_id", joinable=True
    )
    club: Club | None = batched(
        "The lister; null if he lists himself.", clubs.by_ids, "club_id", joinable=True
    )
    asking: Money | None = plain("The asking price.")
    policy: ListingPolicy = plain("How it sorts bids.")
    note: str | None = plain("The lister's own words.")
    brief: Brief | None = plain("How the server counters bids. For the lister alone.")
    season: str = plain("The season in which it was published.")
    published_at: datetime = plain("When it was published.")
    withdrawn_at: datetime | None = plain("When it was withdrawn, or closed by a registration.")
    actions: list[ListingAction] = batched("What you can do now.", dossiers.listing_actions)


@output
class ListingPayload(Payload):
    """The answer to a change of a listing."""

    listing: Listing | None = batched("The listing.", listings.by_ids, "id")


@output
class ListingPolicyPayload(Payload):
    """A policy as it would be published."""

    result: ListingPolicy | None = plain("The policy.", name="policy")
