"""A claim to a club, a profile or an agent's licence. It gives nothing until it is verified."""

from dataclasses import dataclass, replace
from enum import auto
from uuid import UUID

from app.domain.inputs import clean_name
from app.domain.parties import Role
from app.domain.refusals import invalid
from app.domain.words import Word


class ClaimState(Word):
    """Where a claim stands. UNCONFIRMED: nobody has shown that he reads the address's mail."""

    UNCONFIRMED = auto()
    PENDING = auto()
    VERIFIED = auto()
    REJECTED = auto()


class ClaimAction(Word):
    """A decision that the viewer can take now."""

    VERIFY = auto()
    REJECT = auto()


@dataclass(frozen=True, slots=True)
class Claimed:
    """A club or a person by id, or an agent by name and licence."""

    role: Role
    party_id: UUID | None = None
    agent_name: str | None = None
    licence_number: str | None = None

    def checked(self) -> "Claimed":
        if self.role is not Role.AGENT:
            return self
        name = clean_name(self.agent_name or "")
        licence = clean_name(self.licence_number or "", "licenceNumber")
        return replace(self, agent_name=name, licence_number=licence)


def check_pending(state: ClaimState) -> None:
    if state is not ClaimState.PENDING:
        raise invalid(f"That claim is already {state.spoken}.", "id")
