"""Templates."""

from dataclasses import fields, is_dataclass
from decimal import Decimal
from typing import Any

import orjson
from strawberry import ID
from strawberry.utils.str_converters import to_camel_case

from app.domain.lines import Line
from app.domain.words import Leg
from app.schema.fields import batched, computed, output, plain
from app.schema.types.common import Payload
from app.schema.types.terms import Terms
from app.services.reads import templates


def _as_input(value: Any) -> Any:
    """The inputs have the fields of the domain's own classes."""
    if isinstance(value, tuple):
        return [_as_input(item) for item in value]
    if not is_dataclass(value):
        return f"{value:f}" if isinstance(value, Decimal) else value
    parts = ((field.name, getattr(value, field.name)) for field in fields(value))
    given = {to_camel_case(name): _as_input(part) for name, part in parts if part is not None}
    return {value.key: given} if isinstance(value, Line) else given


@output
class Template:
    """Terms to start an offer from."""

    id: ID = plain("Its id.")
    name: str = plain("Its name.")
    leg: Leg = plain("The leg that it is for.")
    terms: Terms = plain("To show.")
    terms_json: str = computed(
        "The same as a `TermsInput` in JSON, to edit and pass as a variable.",
        lambda row: orjson.dumps(_as_input(row.terms)).decode(),
    )


@output
class TemplatePayload(Payload):
    """The answer to a change of a template."""

    template: Template | None = batched("The template.", templates.by_ids, "id")
