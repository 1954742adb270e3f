"""Invitations and claims: the two ways to a seat."""

from datetime import datetime
from typing import Any

import strawberry
from strawberry import ID, Maybe

from app.domain.claims import ClaimAction, Claimed, ClaimState
from app.domain.parties import Role
from app.policies.authority import signed_in
from app.policies.seat_actions import claim_actions
from app.schema.fields import Info, batch_field, batched, input_type, output, plain
from app.schema.operations import key
from app.schema.types.accounts import Place
from app.schema.types.common import Payload
from app.services.reads import accounts


@output
class Invitation(Place):
    """A seat that has been offered to an address."""

    id: ID = plain("Its id.")
    expires_at: datetime = plain("From this instant it can no longer be accepted.")


@output
class InvitePayload(Payload):
    """The answer to an invitation."""

    token: str | None = plain("Also emailed. It can be accepted once, within 14 days.")


def _actions(root: Any, info: Info) -> Any:
    return [claim_actions(signed_in(info.context.actor), row.state, row.is_taken) for row in root]


@output
class Claim(Place):
    """A seat that someone asks for, from an address whose mail he reads."""

    id: ID = plain("Its id.")
    state: ClaimState = plain("Where it stands.")
    agent_name: str | None = plain("For an agent: the name that he gave.")
    licence_number: str | None = plain("For an agent: the licence that he gave.")
    evidence: str | None = plain("His own words on how to check it.")
    created_at: datetime = plain("When he signed up.")
    decided_at: datetime | None = plain("When it was verified or rejected.")
    reason: str | None = plain("Why it was rejected.")
    is_taken: bool = plain("Whether the party has a seat now, so that no claim to it is verified.")
    actions: list[ClaimAction] = batch_field("What you can do now.", _actions)


@output
class ClaimPayload(Payload):
    """The answer to a decision on a claim."""

    claim: Claim | None = batched("The claim.", accounts.claims_by_ids, "id")


@input_type
class AgentClaimInput:
    """An agent, who may or may not be on file."""

    name: str = plain("His name.")
    licence_number: str = plain("His licence.")


@strawberry.input(one_of=True, description="What you claim. Set exactly one field.")
class ClaimInput:
    club_id: Maybe[ID] = plain("A club, as its owner.")
    professional_id: Maybe[ID] = plain("Your own profile.")
    agent: Maybe[AgentClaimInput] = plain("An agent's licence.")

    def read(self) -> Claimed:
        if self.club_id:
            return Claimed(Role.OWNER, key(self.club_id.value))
        if self.professional_id:
            return Claimed(Role.PROFESSIONAL, key(self.professional_id.value))
        assert self.agent
        return Claimed(Role.AGENT, None, self.agent.value.name, self.agent.value.licence_number)
