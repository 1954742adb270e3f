"""Templates."""

from strawberry import ID

from app.domain.words import Leg
from app.schema.fields import batched, output, plain
from app.schema.types.common import Payload
from app.schema.types.terms import Terms
from app.services.reads import templates


@output
class Template:
    """Terms to start an offer from."""

    id: ID = plain("Its id.")
    name: str = plain("Its name.")
    leg: Leg = plain("The leg that it is for.")
    terms: Terms = plain("To show. Their `json` is what to edit and send.")


@output
class TemplatePayload(Payload):
    """The answer to a change of a template."""

    template: Template | None = batched("The template.", templates.by_ids, "id")
