"""Queries and mutations on templates."""

from strawberry import ID

from app.domain import templates as domain
from app.domain.words import Leg
from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection, EmptyPayload
from app.schema.types.templates import Template, TemplatePayload
from app.schema.types.terms import TermsInput
from app.services import templates as service
from app.services.outcomes import Outcome
from app.services.reads import templates as reads


@query(Connection[Template])
async def templates(info: Info, first: int | None = None, after: str | None = None) -> object:
    """Your club's saved terms, by name."""
    return await reads.page(info.context, asked_page(info, first, after))


@query(list[Template])
async def standard_templates(info: Info) -> object:
    """A sale with a sell-on, a loan with an option, and a pre-contract. Their sums are examples,
    and their dates follow from today."""
    return domain.standard_templates(info.context.now.date(), info.context.language)


@mutation(TemplatePayload)
async def template_create(
    info: Info, name: str, terms: TermsInput, leg: Leg | None = None
) -> Outcome:
    """Saves terms for your club. Without `leg`, the lines tell which is meant."""
    return await service.create(info.context, name, leg, terms.read())


@mutation(TemplatePayload)
async def template_update(
    info: Info, id: ID, name: str | None = None, terms: TermsInput | None = None
) -> Outcome:
    """Replaces a template's name, its terms, or both."""
    return await service.update(info.context, key(id), name, terms.read() if terms else None)


@mutation(EmptyPayload)
async def template_delete(info: Info, id: ID) -> Outcome:
    """Deletes a template. Offers that were made from it stand."""
    return await service.delete(info.context, key(id))
