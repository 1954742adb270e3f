"""Seats, keys, agents, mandates and the audit trail."""

from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated

import strawberry
from strawberry import ID

from app.domain.parties import Role
from app.domain.strategy import Audience, DataType
from app.schema.fields import batched, of_session, output, plain
from app.schema.types.clubs import Club
from app.schema.types.common import Payload
from app.schema.types.professionals import Professional
from app.services.reads import accounts, agents, clubs, deals, events, market, professionals

if TYPE_CHECKING:
    from app.schema.types.deals import Deal

_Deal = Annotated["Deal", strawberry.lazy("app.schema.types.deals")]


@output
class Agent:
    """Someone who acts for people under a mandate."""

    id: ID = plain("His id.")
    name: str = plain("His name.")
    licence_number: str | None = plain("His licence, as the admins recorded it.")


@output
class Mandate:
    """An agent's authority to act for one person. It runs once both have agreed to it."""

    id: ID = plain("Its id.")
    agent: Agent = batched("The agent.", agents.by_ids, "agent_id")
    professional: Professional = batched(
        "The client.", professionals.at_least_named, "professional_id"
    )
    ends_on: date = plain("Its last day.")
    may_answer: bool = plain("Whether the agent may send, answer, refuse and withdraw alone.")
    may_consent: bool = plain("Whether the agent may give the person's consent.")
    proposed_by_agent: bool = plain("Whether the agent proposed it, so that the person confirms.")
    confirmed_at: datetime | None = plain("When the other of the two confirmed it.")


@output
class ApiKey:
    """A named credential of your seat. Its token is shown once, when it is made."""

    id: ID = plain("Its id.")
    name: str = plain("What you called it.")
    created_at: datetime = plain("When it was made.")
    revoked_at: datetime | None = plain("When it was revoked.")


@output
class Visibility:
    """One line of a strategy."""

    data_type: DataType = plain("The type of data.")
    audience: Audience = plain("The widest audience that sees it.")


@output
class Seat:
    """A user's place in a club, as a person, as an agent or as an admin."""

    id: ID = plain("Pass it to `signIn` as `seatId`.")
    role: Role = plain("Its kind.")
    club: Club | None = batched("Its club.", clubs.by_ids, "party_id")


@output
class Viewer:
    """The seat that your credential acts in."""

    id: ID = plain("The seat's id.")
    role: Role = plain("The seat's kind.")
    club: Club | None = batched("Your club.", clubs.by_ids, "party_id")
    professional: Professional | None = batched("Your record.", professionals.by_ids, "party_id")
    agent: Agent | None = batched("You as an agent.", agents.by_ids, "party_id")
    mandates: list[Mandate] = of_session("Running and proposed ones.", agents.own_mandates)
    seats: list[Seat] = of_session("The seats that your password opens.", accounts.own_seats)
    api_keys: list[ApiKey] = of_session("This seat's keys.", accounts.own_keys)
    strategy: list[Visibility] = of_session("Your club's, or your own.", market.own_strategy)
    event_cursor: str = of_session(
        "Read it before loading a screen, then subscribe after it, and nothing falls in between.",
        events.head_cursor,
    )


@output
class AuditEntry:
    """One change: who made it, in which seat, and when. It holds no terms."""

    at: datetime = plain("When.")
    action: str = plain("The mutation or command, or `settle` for the clock.")
    email: str | None = plain("The user's address.")
    seat_id: ID | None = plain("The seat.")
    role: Role | None = plain("The seat's kind.")
    party_id: ID | None = plain("The club, person or agent that the seat belongs to.")
    deal: _Deal | None = batched("The deal, once it has been sent.", deals.by_ids, "deal_id")
    subject_id: ID | None = plain("What was made or changed.")
    detail: str | None = plain("A setting's new value.")


@output
class AgentPayload(Payload):
    """The answer to adding an agent."""

    agent: Agent | None = batched("The agent.", agents.by_ids, "id")


@output
class MandatePayload(Payload):
    """The answer to a change of a mandate."""

    mandate: Mandate | None = batched("The mandate.", agents.mandates_by_ids, "id")


@output
class InvitePayload(Payload):
    """The answer to an invitation."""

    token: str | None = plain("Also emailed. It can be accepted once, within 14 days.")


@output
class SessionPayload(Payload):
    """The answer to signing in or out."""

    token: str | None = plain("Send it as `Authorization: Bearer`. It lasts 14 days.")


@output
class ApiKeyPayload(Payload):
    """The answer to making or revoking a key."""

    api_key: ApiKey | None = batched("The key.", accounts.keys_by_ids, "id")
    token: str | None = plain("A new key's token. It is never shown again.")
