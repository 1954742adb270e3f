"""Players, coaches and staff."""

from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any

import strawberry
from strawberry import ID

from app.domain.negotiation.listing import ProfessionalAction
from app.domain.parties import Tier
from app.domain.people import Fitness, Foot, ProfileType, Standing
from app.domain.strategy import Audience, DataType
from app.domain.words import DealType, Leg, Side
from app.schema.fields import Info, batch_field, batched, computed, output, plain
from app.schema.types.clubs import Club
from app.schema.types.common import Money, Payload
from app.schema.types.transfers import PastTransfer
from app.services.reads import (
    clubs,
    deals,
    dossiers,
    listings,
    professionals,
    shortlists,
    sight,
    transfers,
)

if TYPE_CHECKING:
    from app.schema.types.deals import Deal
    from app.schema.types.listings import Listing

_Deal = Annotated["Deal", strawberry.lazy("app.schema.types.deals")]
_Listing = Annotated["Listing", strawberry.lazy("app.schema.types.listings")]


@output
class Permission:
    """The owning club's standing consent to talks with a person."""

    id: ID = plain("Its id.")
    ends_on: date | None = plain("Its last day, if it has one.")
    clubs: list[Club] = batched("The clubs that it names. None: any.", clubs.each_of, "club_ids")


@output
class PermissionPayload(Payload):
    """The answer to granting or revoking a permission."""

    permission: Permission | None = batched("It.", professionals.permissions_by_ids, "id")


@output
class Spell:
    """A time for which one club trained a player."""

    club_name: str = plain("The club's name.")
    club: Club | None = batched("The club, if it is on file.", clubs.by_ids, "club_id")
    starts_on: date = plain("The first day.")
    ends_on: date = plain("The last day.")


@output
class Opening:
    """A deal that the viewer could open for a person."""

    deal_type: DealType = plain("Its type.")
    side: Side = plain("Your side in it. Any but ACQUIRING_CLUB names `acquiringClubId`.")
    leg: Leg = plain("The leg of its first offer.")


@output
class Grant:
    """What one deal lets its acquiring club see of a person, beyond what any club sees."""

    deal: _Deal = batched("The deal that grants it.", deals.by_ids, "id")
    club: Club = batched("The club that sees it.", clubs.by_ids, "acquiring_club_id")
    data_types: list[DataType] = computed("What.", lambda row: sorted(row.data_types))


@output
class _Facts:
    """What a viewer reads of a person."""

    name: str = plain("His name.")
    arabic_name: str | None = plain("His name in Arabic.")
    profile_type: ProfileType = plain("What he does.")
    born_on: date | None = plain("His birth date.")
    position: str | None = plain("A code from `positions`.")
    nationalities: list[str] = plain("Country codes.")
    foot: Foot | None = plain("His stronger foot.")
    height_cm: int | None = plain("His height in centimetres.")
    standing: Standing | None = plain("Whether he is under contract.")
    club: Club | None = batched("Who holds his contract today.", clubs.by_ids, "club_id")
    loan_club: Club | None = batched("Who borrows him today.", clubs.by_ids, "loan_club_id")
    contract_ends_on: date | None = plain("His contract's last day.")
    loan_ends_on: date | None = plain("His loan's last day.")
    free_window_opens_on: date | None = plain("From when he may agree a free move.")
    market_value: Money | None = plain("His market value.")
    yearly_salary: Money | None = plain("His gross pay for a year.")
    release_clause: Money | None = plain("The release clause in force today.")
    email: str | None = plain("His address.")
    phone: str | None = plain("His phone number.")
    fitness: Fitness | None = plain("Whether he can play or work today.")
    medical_note: str | None = plain("What the medical staff say.")
    deal_types: list[DealType] = plain("The moves open to him, as far as you can see.")


@output
class SeenProfessional(_Facts):
    """A person as one audience sees him. What is withheld from it is null. It has no `id`, by
    which a client's cache would take two audiences' previews for one."""

    listings: list[_Listing] = plain("His active listings that it sees, as you read them.")


async def _seen_as(root: Any, info: Info, audience: Audience, tier: Tier = Tier.FULL) -> Any:
    return await sight.as_audience(info.context, root, audience, tier)


@output
class Professional(_Facts):
    """A player, a coach or another member of staff. What is withheld from you is null."""

    id: ID = plain("His id.")
    contract_end_proposed: bool | None = plain("Whether his club asks to end his contract early.")
    has_seat: bool | None = plain("Whether he can sign in. For him, his club and the admins.")
    training: list[Spell] = batched(
        "Part of his profile, oldest first.", professionals.training_of, "id"
    )
    past_transfers: list[PastTransfer] = batched(
        "His published moves, latest first, if you see his contract.", transfers.of_people, "id"
    )
    grants: list[Grant] = batched(
        "Deals that show more of him: your club's own, or all if you keep his data.",
        sight.grants_on,
        "id",
    )
    seen_as: SeenProfessional | None = batch_field(
        "A preview for him, his agent and his club; null where the audience would not find him. "
        "Anonymous callers are PUBLIC at BASIC, and other clubs' scouts CLUBS at SPORTING.",
        _seen_as,
    )
    listings: list[_Listing] = batched("His active listings.", listings.of_people, "id")
    actions: list[ProfessionalAction] = batched(
        "What you can do for him now.", dossiers.professional_actions
    )
    listing_types: list[DealType] = batched(
        "The deals that the policy of your listing of him could ask for.", dossiers.listing_types
    )
    openings: list[Opening] = batched(
        "The deals that your seat could propose with `dealOpen`. Whether one is refused also "
        "depends on its clubs, its terms and the admins' switches.",
        dossiers.openings,
    )
    permissions: list[Permission] = batched(
        "His club's permissions. For it, him and his agent.", professionals.permissions_for, "id"
    )
    shortlist_entry: "ShortlistEntry | None" = batched(
        "His place on your club's shortlist.", shortlists.of_people, "id"
    )


@output
class ShortlistEntry:
    """Someone whom your club watches."""

    professional: Professional | None = batched("He.", professionals.by_ids, "professional_id")
    note: str | None = plain("Your club's own words.")
    added_at: datetime = plain("When he was added.")


@output
class ShortlistPayload(Payload):
    """The answer to a change of the shortlist."""

    entry: ShortlistEntry | None = batched("His place on it.", shortlists.by_ids, "id")


@output
class ProfessionalPayload(Payload):
    """The answer to a change of a person's record."""

    professional: Professional | None = batched("The person.", professionals.by_ids, "id")
