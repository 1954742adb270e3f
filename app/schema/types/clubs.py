"""Clubs, and what the admins keep for the whole market."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import strawberry
from strawberry import ID

from app.domain.countries import TIME_ZONES
from app.domain.parties import ActorType
from app.schema.fields import batched, computed, output, paged, plain
from app.schema.types.common import Connection, Payload
from app.schema.types.reviews import Reputation
from app.services.reads import clubs, professionals, reviews

if TYPE_CHECKING:
    from app.schema.types.professionals import Professional

_Professional = Annotated["Professional", strawberry.lazy("app.schema.types.professionals")]


@output
class Competition:
    """A league or a cup."""

    id: ID = plain("Its id.")
    name: str = plain("Its name.")
    country: str | None = plain("Its country, if it has one.")


@output
class Club:
    """A club, whether or not it is a member."""

    id: ID = plain("Its id.")
    name: str = plain("Its name.")
    arabic_name: str | None = plain("Its name in Arabic.")
    country: str = plain("An ISO 3166 code, or GB-ENG, GB-SCT, GB-WLS, GB-NIR or XK.")
    is_member: bool = plain("Whether it has a verified owner here, and so can answer offers.")
    approval_required: bool | None = plain("Whether its owners approve offers. Own club only.")
    competition: Competition | None = batched(
        "The one that it plays in.", clubs.competitions_by_ids, "competition_id"
    )
    merged_into: "Club | None" = batched(
        "The club that it duplicated.", clubs.by_ids, "merged_into"
    )
    reputation: Reputation | None = batched("For any seat.", reviews.reputations, "id")
    squad: Connection[_Professional] = paged(
        "Those whom it holds or borrows today, by name.",
        lambda session, rows, page: professionals.squads(session, [row.id for row in rows], page),
    )


@output
class ClubPayload(Payload):
    """The answer to a change of a club."""

    club: Club | None = batched("The club.", clubs.by_ids, "id")


@output
class Country:
    """A country as football counts them."""

    code: str = computed("ISO 3166-1 alpha-2, or GB-ENG, GB-SCT, GB-WLS, GB-NIR or XK.", str)
    time_zone: str = computed("The zone in which its dates are read.", TIME_ZONES.__getitem__)


@output
class Position:
    """A playing position."""

    code: str = plain("As used in profiles and criteria.")
    name: str = plain("In words.")


@output
class Window:
    """A registration window: open from its first instant up to, not including, its second."""

    id: ID = plain("Its id.")
    country: str = plain("The country whose clubs register in it.")
    season: str = plain("Its season.")
    opens_at: datetime = plain("The first instant at which it is open.")
    closes_at: datetime = plain("The first instant at which it is closed.")
    time_zone: str = plain("The zone in which its days are read.")


@output
class WindowPayload(Payload):
    """The answer to a change of the windows."""

    result: Window | None = plain("The window, unless it was deleted.", name="window")


@output
class DirectApproachSetting:
    """Whether one type of actor may open deals outside the market."""

    actor: ActorType = plain("Who approaches.")
    enabled: bool = plain("Whether they may.")


@output
class DirectApproachPayload(Payload):
    """The answer to throwing a direct-approach switch."""

    result: DirectApproachSetting | None = plain("The switch as it now stands.", name="setting")


@output
class OfferLifetimePayload(Payload):
    """The answer to setting how long offers last by default."""

    result: int | None = plain("The number of days now in force.", name="days")
