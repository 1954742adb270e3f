"""Seats and their credentials."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from strawberry import ID

from app.domain.events import Stream
from app.domain.language import Language
from app.domain.parties import Actor, Role, Tier
from app.domain.strategy import Audience, DataType
from app.policies.authority import signed_in
from app.policies.seat_actions import SeatAction, invitable_roles, seat_actions
from app.policies.sections import Section, sections
from app.schema.fields import Info, batch_field, batched, of_session, output, plain
from app.schema.types.agents import Agent, Mandate
from app.schema.types.clubs import Club
from app.schema.types.common import Payload
from app.schema.types.professionals import Professional
from app.services.reads import accounts, agents, clubs, events, feeds, market, professionals


@output
class ApiKey:
    """A named credential of your seat. Its token is shown once, when it is made."""

    id: ID = plain("Its id.")
    name: str = plain("What you called it.")
    read_only: bool = plain("Whether every mutation is refused to it.")
    created_at: datetime = plain("When it was made.")
    expires_at: datetime | None = plain("When it stops working.")
    revoked_at: datetime | None = plain("When it was revoked.")


@output
class Visibility:
    """One line of a strategy."""

    data_type: DataType = plain("The type of data.")
    audience: Audience = plain("The widest audience that sees it.")


@output
class Place:
    """A user's place in a club, as a person, as an agent or as an admin."""

    role: Role = plain("Its kind.")
    email: str = plain("The user's address.")
    club: Club | None = batched("Its club.", clubs.by_ids, "party_id")
    professional: Professional | None = batched("Its person.", professionals.by_ids, "party_id")
    agent: Agent | None = batched("Its agent.", agents.by_ids, "party_id")


@output
class Seat(Place):
    """A user's place in a club, as a person, as an agent or as an admin."""

    id: ID = plain("Its id, which `signIn` takes as `seatId`.")
    tier: Tier = plain("How much it reads.")
    has_totp: bool = plain("Whether signing in to it needs a code.")


def _of_actor(description: str, answer: Callable[[Actor], object]) -> Any:
    def resolve(root: Any, info: Info) -> Any:
        return [answer(signed_in(info.context.actor))] * len(root)

    return batch_field(description, resolve)


@output
class Viewer(Seat):
    """The seat that your credential acts in."""

    actions: list[SeatAction] = _of_actor("What you can do in this seat.", seat_actions)
    sections: list[Section] = _of_actor("What it reads that not every seat does.", sections)
    invitable_roles: list[Role] = _of_actor("Those that you can invite.", invitable_roles)
    has_password: bool = plain("Without one it has keys only, and no second factor.")
    mandates: list[Mandate] = of_session("Running and proposed ones.", agents.own_mandates)
    seats: list[Seat] = of_session("The seats that your password opens.", accounts.own_seats)
    api_keys: list[ApiKey] = of_session("This seat's working keys.", accounts.own_keys)
    strategy: list[Visibility] = of_session("Your club's, or your own.", market.own_strategy)
    language: Language = of_session("The language of your emails.", accounts.own_language)
    unread_count: int = of_session("Unread `notifications`, up to 1,000.", feeds.unread_count)
    event_cursor: str = of_session(
        "Read it before loading a screen, then subscribe after it, and nothing falls in between.",
        partial(events.head_cursor, stream=Stream.DEALS),
    )
    market_cursor: str = of_session(
        "The same for `marketUpdates`.", partial(events.head_cursor, stream=Stream.MARKET)
    )


@output
class SeatPayload(Payload):
    """The answer to a change of a seat."""

    seat: Seat | None = batched("The seat.", accounts.seats_by_ids, "id")


@output
class SessionPayload(Payload):
    """The answer to signing in or out."""

    token: str | None = plain("Send it as `Authorization: Bearer`. It lasts 14 days.")


@output
class TotpPayload(Payload):
    """The answer to starting on a second factor."""

    token: str | None = plain("An otpauth:// URI with the secret, shown once.", name="uri")


@output
class ApiKeyPayload(Payload):
    """The answer to making or revoking a key."""

    api_key: ApiKey | None = batched("The key.", accounts.keys_by_ids, "id")
    token: str | None = plain("A new key's token. It is never shown again.")
