"""Finding agents, and an agent's own profile."""

from strawberry import ID

from app.domain.agents import Availability
from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.agents import Agent, AgentPayload
from app.schema.types.common import Connection
from app.services import agents as service
from app.services.outcomes import Outcome
from app.services.reads import agent_search
from app.services.reads import agents as reads


@query(Agent | None)
async def agent(info: Info, id: ID) -> object:
    """One agent, for any seat."""
    return (await reads.by_ids(info.context, [key(id)]))[0]


@query(Connection[Agent])
async def agents(
    info: Info,
    text: str | None = None,
    licence_number: str | None = None,
    verified: bool | None = None,
    tags: list[str] | None = None,
    availability: Availability | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """Agents by name, for any seat; with `text`, the best matches first. He must have all the
    `tags`. The licence number must be whole, in either case."""
    return await agent_search.search(
        info.context,
        asked_page(info, first, after),
        text=text,
        licence_number=licence_number,
        verified=verified,
        tags=tags,
        availability=availability,
    )


@mutation(AgentPayload)
async def agent_profile_update(
    info: Info, tags: list[str] | None = None, availability: Availability | None = None
) -> Outcome:
    """An agent replaces his tags, his availability, or both."""
    return await service.update_profile(info.context, tags, availability)
