"""Needs, their candidates, suggestions and shortlists."""

from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated

import strawberry
from strawberry import ID

from app.domain.applications import ApplicationKind, ApplicationState
from app.domain.criteria import Criterion
from app.domain.needs import NeedState
from app.domain.negotiation.applying import ApplicationAction, NeedAction
from app.domain.people import Foot, ProfileType
from app.domain.words import DealType, Leg
from app.schema.fields import batched, computed, output, paged, plain
from app.schema.types.clubs import Club
from app.schema.types.common import Connection, Money, Payload
from app.schema.types.listings import CriterionResult, Listing
from app.schema.types.professionals import Professional
from app.services.reads import applications, clubs, headlines, listings, needs, professionals

if TYPE_CHECKING:
    from app.schema.types.deals import Deal

_Deal = Annotated["Deal", strawberry.lazy("app.schema.types.deals")]


@output
class Criteria:
    """What a need asks of a person, as in `CriteriaInput`."""

    profile_type: ProfileType | None = plain("What he does.")
    positions: list[str] = plain("Any of these codes.")
    min_age: int | None = plain("At least this old.")
    max_age: int | None = plain("At most this old.")
    nationalities: list[str] = plain("Any of these countries.")
    foot: Foot | None = plain("His stronger foot.")
    min_height_cm: int | None = plain("At least this tall.")
    max_height_cm: int | None = plain("At most this tall.")
    deal_types: list[DealType] = plain("Open to any of these.")
    min_value: Money | None = plain("The lowest market value.")
    max_value: Money | None = plain("The highest market value.")
    max_asking: Money | None = plain("The highest asking price.")
    max_yearly_salary: Money | None = plain("The highest gross pay for a year.")
    contract_ends_by: date | None = plain("His contract ends on or before this day.")
    club_countries: list[str] = plain("His club is in any of these countries.")
    competition_ids: list[ID] = plain("His club is in any of these competitions.")
    preferred: list[Criterion] = plain("Those that rank and flag, and exclude nobody.")


@output
class Application:
    """A candidate for a need. Only the side that put him forward and the need's club see it."""

    id: ID = plain("Its id.")
    kind: ApplicationKind = plain("Who put him forward.")
    leg: Leg = computed("The leg that taking him up opens.", lambda row: row.kind.leg)
    state: ApplicationState = plain("Where it stands.")
    need: "Need | None" = batched("What it answers.", needs.by_ids, "need_id")
    professional: Professional = batched(
        "The candidate.", professionals.at_least_named, "professional_id"
    )
    club: Club | None = batched("The club that offers him.", clubs.by_ids, "club_id")
    asking: Money | None = plain("What that club asks for him.")
    note: str | None = plain("The applicant's own words.")
    applied_at: datetime = plain("When he was put forward.")
    results: list[CriterionResult] = plain("How he fared then, which explains his rank.")
    preferred_met: int = plain("How many preferred criteria he met.")
    flagged: bool = plain("Whether any criterion was missed or unknown.")
    deal: _Deal | None = batched("The latest deal that took him up.", applications.deals_of)
    actions: list[ApplicationAction] = batched("What you can do now.", applications.actions)


@output
class Need:
    """A club's saved search. Once published, it is on the board that all members read."""

    id: ID = plain("Its id.")
    headline: str = batched("One sentence, by `Accept-Language`.", headlines.of_needs)
    name: str = plain("The club's name for it.")
    club: Club | None = batched("Null to others if it is anonymous.", clubs.by_ids, "club_id")
    anonymous: bool = plain("Whether it hides its club's name, and is hidden from its roster.")
    state: NeedState = plain("A registered deal that came through it fills it.")
    criteria: Criteria = plain("What it asks for.")
    note: str | None = plain("The club's own words.")
    budget: Money | None = plain("What the club says that it can spend.")
    alerts: bool | None = plain("Whether its club is told of new listings. Own club only.")
    season: str = plain("The season in which it was published, or else saved.")
    published_at: datetime | None = plain("When it was published.")
    deadline: datetime | None = plain("From this instant it takes no more candidates.")
    candidates: Connection[Application] = paged(
        "For its club: every one, by preferred criteria met and then by time.",
        applications.candidates,
    )
    actions: list[NeedAction] = batched("What you can do now.", applications.need_actions)


@output
class Match:
    """A suggestion that a person fits a need."""

    need: Need | None = batched("The need.", needs.by_ids, "need_id")
    professional: Professional | None = batched("He.", professionals.by_ids, "professional_id")
    listing: Listing | None = batched(
        "In `needMatches`, his listing.", listings.by_ids, "listing_id"
    )
    score: int = plain("The percentage of the need's criteria that he meets.")
    percentile: int = plain("The percentage of the whole list that scores no higher.")
    factors: list[CriterionResult] = plain("The result for each criterion.")


@output
class NeedPayload(Payload):
    """The answer to a change of a need."""

    need: Need | None = batched("The need.", needs.by_ids, "id")


@output
class ApplicationPayload(Payload):
    """The answer to a change of an application."""

    application: Application | None = batched("The application.", applications.by_ids, "id")
