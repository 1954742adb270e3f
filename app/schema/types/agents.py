"""Agents and their mandates."""

from datetime import date, datetime

from strawberry import ID

from app.domain.agents import Availability
from app.domain.negotiation.representation import MandateAction
from app.schema.fields import batched, output, plain
from app.schema.types.common import Payload
from app.schema.types.professionals import Professional
from app.schema.types.reviews import Reputation
from app.services.reads import agents, dossiers, professionals, reviews


@output
class Agent:
    """Someone who acts for people under a mandate."""

    id: ID = plain("His id.")
    name: str = plain("His name.")
    licence_number: str | None = plain("His licence, as the admins recorded it.")
    verified: bool = plain("Whether the admins have given him a seat, and not revoked it.")
    tags: list[str] = plain("His own words for what he does, in lower case.")
    availability: Availability = plain("As he has set it.")
    reputation: Reputation = batched("His record.", reviews.reputations, "id")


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
    actions: list[MandateAction] = batched("What is yours to do.", dossiers.mandate_actions)


@output
class AgentPayload(Payload):
    """The answer to adding an agent."""

    agent: Agent | None = batched("The agent.", agents.by_ids, "id")


@output
class MandatePayload(Payload):
    """The answer to a change of a mandate."""

    mandate: Mandate | None = batched("The mandate.", agents.mandates_by_ids, "id")
