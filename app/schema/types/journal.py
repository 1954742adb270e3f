"""A deal's journal and landmarks, concessions and arbitration."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import strawberry
from strawberry import ID

from app.domain import talks as domain
from app.domain.journal import EntryKind
from app.domain.landmarks import LandmarkKind
from app.domain.parties import Role
from app.domain.talks import NextStep, Step
from app.domain.words import Leg, Side
from app.schema.fields import batched, computed, input_type, optional, output, plain
from app.schema.types.common import Payload
from app.schema.types.finance import NetStatement
from app.schema.types.terms import Terms
from app.services.reads import journal, offers, talks

if TYPE_CHECKING:
    from app.schema.types.deals import Offer

_Offer = Annotated["Offer", strawberry.lazy("app.schema.types.deals")]


@output
class Entry:
    """Something said or decided between offers. It never changes. Its kind says which fields
    it fills."""

    id: ID = plain("Its id.")
    kind: EntryKind = plain("What it records.")
    leg: Leg | None = plain("Its leg. Null for a consent.")
    at: datetime = plain("When.")
    by_side: Side | None = plain("Whose it is. Null for the arbitrator.")
    by_role: Role | None = plain("The kind of seat that wrote it, if a seat did.")
    text: str | None = plain("The words, the reasons, a document's name, or what is conceded.")
    asks: str | None = plain("What a concession asks in return.")
    step: Step | None = plain("What is recommended or instructed.")
    next_step: NextStep | None = plain("What an impasse asks for.")
    offer: _Offer | None = batched("The offer that it is about.", offers.by_ids, "offer_id")
    replies_to: "Entry | None" = batched("The question.", journal.by_ids, "replies_to")
    terms: Terms | None = plain("A verdict's terms.")
    net_statement: NetStatement | None = batched(
        "A recommendation's, as it stood then.", journal.net_statements
    )
    size: int | None = plain("A document's size in bytes.")
    download_path: str | None = computed(
        "Where to GET a document, with your token.",
        lambda row: f"/documents/{row.id}" if row.kind is EntryKind.DOCUMENT else None,
    )
    is_read: bool | None = batched(
        "Whether the other side has marked it as read. Null if it is not theirs to read.",
        talks.are_read,
    )


@output
class Landmark:
    """A point that a deal has passed. You see those whose source you read."""

    kind: LandmarkKind = plain("Which.")
    leg: Leg | None = plain("Its leg. Null for agreement.")
    at: datetime = plain("The latest time that it happened.")
    count: int = plain("How many times. For ROUNDS, how many offers were sent.")


@output
class Concession:
    """Something that a counter gives up, and what it asks for that."""

    gives: str = plain("What is given.")
    asks: str = plain("What is asked in return.")


@input_type
class ConcessionInput:
    """Something that a counter gives up. One that asks nothing in return is refused."""

    gives: str = plain("What is given.")
    asks: str | None = optional("What is asked in return.")


def as_concessions(given: list[ConcessionInput] | None) -> tuple[domain.Concession, ...]:
    return tuple(domain.Concession(each.gives, each.asks or "") for each in given or ())


@output
class Arbitrator:
    """An admin who offers to arbitrate."""

    id: ID = plain("His id.")
    name: str = plain("The name that he gives.")
    available: bool = plain("Whether he takes new legs.")


@output
class ArbitratorPayload(Payload):
    """The answer to an admin's offer to arbitrate."""

    arbitrator: Arbitrator | None = batched("He.", journal.arbitrators_by_ids, "id")


@output
class Procedure:
    """How a leg is settled if its sides cannot agree."""

    id: ID = plain("Its id, to agree to it by.")
    arbitrator: Arbitrator | None = batched("Who.", journal.arbitrators_by_ids, "arbitrator_id")
    rounds: int | None = plain("How many offers the leg may have in all before he is called.")
    proposed_by: Side = plain("The side that proposed it.")
