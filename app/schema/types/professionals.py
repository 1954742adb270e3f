"""Players, coaches and staff."""

from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

import strawberry
from strawberry import ID

from app.domain.people import Foot, Profile, ProfileType, Standing
from app.domain.tenures import Contract
from app.domain.words import DealType
from app.schema.fields import batched, input_type, optional, output, plain
from app.schema.operations import key
from app.schema.types.clubs import Club
from app.schema.types.common import Money, MoneyInput, Payload, as_money
from app.services.reads import clubs, listings, professionals

if TYPE_CHECKING:
    from app.schema.types.listings import Listing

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
class Professional:
    """A player, a coach or another member of staff. What is withheld from you is null."""

    id: ID = plain("His id.")
    name: str = plain("His name.")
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
    contract_end_proposed: bool | None = plain("Whether his club asks to end his contract early.")
    market_value: Money | None = plain("His market value.")
    yearly_salary: Money | None = plain("His gross pay for a year.")
    release_clause: Money | None = plain("The release clause in force today.")
    email: str | None = plain("His address.")
    has_seat: bool | None = plain("Whether he can sign in. For him, his club and the admins.")
    deal_types: list[DealType] = plain("The moves open to him, as far as you can see.")
    listings: list[_Listing] = batched("His active listings.", listings.of_people, "id")
    permissions: list[Permission] = batched(
        "His club's permissions. For it, him and his agent.", professionals.permissions_for, "id"
    )


@output
class ProfessionalPayload(Payload):
    """The answer to a change of a person's record."""

    professional: Professional | None = batched("The person.", professionals.by_ids, "id")


@input_type
class ProfileInput:
    """A person's profile."""

    name: str = plain("His name.")
    profile_type: ProfileType = optional("What he does.", ProfileType.PLAYER)
    born_on: date | None = optional("His birth date.")
    position: str | None = optional("A code from `positions`.")
    nationalities: list[str] | None = optional("Country codes.")
    foot: Foot | None = optional("His stronger foot.")
    height_cm: int | None = optional("From 100 to 250.")
    market_value: MoneyInput | None = optional("His market value.")
    email: str | None = optional("His address. It gives no seat.")

    def read(self) -> Profile:
        converted: dict[str, Any] = {
            "nationalities": tuple(self.nationalities or ()),
            "market_value": as_money(self.market_value),
        }
        return Profile(**vars(self) | converted)


@input_type
class ContractInput:
    """A contract that was signed elsewhere."""

    club_id: ID = plain("The club that holds it.")
    starts_on: date | None = optional("Its first day: today or earlier.")
    ends_on: date = plain("Its last day.")
    yearly_salary: MoneyInput | None = optional("Gross pay for a year.")
    release_clause: MoneyInput | None = optional("The price at which he must be let go.")

    def read(self) -> Contract:
        pay, price = as_money(self.yearly_salary), as_money(self.release_clause)
        return Contract(key(self.club_id), self.ends_on, self.starts_on, pay, price)
