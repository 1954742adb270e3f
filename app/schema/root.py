"""The schema."""

from strawberry.schema.config import StrawberryConfig
from strawberry.tools import create_type

from app.schema import (
    accounts,
    agents,
    arbitration,
    audit,
    briefs,
    contracts,
    deals,
    digests,
    events,
    finance,
    listings,
    mandates,
    market,
    members,
    milestones,
    needs,
    notifications,
    offers,
    payments,
    professionals,
    regulations,
    reviews,
    search,
    shortlists,
    squads,
    talks,
    templates,
    webhooks,
)
from app.schema.execution import Schema
from app.schema.operations import root_fields
from app.schema.scalars import SCALARS
from app.schema.types.line_kinds import LINE_TYPES
from app.services.sessions import Session

_SUBJECTS = (
    accounts,
    members,
    market,
    professionals,
    contracts,
    squads,
    agents,
    mandates,
    listings,
    needs,
    shortlists,
    templates,
    offers,
    deals,
    milestones,
    payments,
    reviews,
    talks,
    arbitration,
    briefs,
    events,
    notifications,
    digests,
    webhooks,
    finance,
    regulations,
    search,
    audit,
)

schema = Schema(
    query=create_type(
        "Query",
        root_fields("Query", _SUBJECTS),
        description="What is withheld from you is absent: null, or not in the list.",
    ),
    mutation=create_type(
        "Mutation",
        root_fields("Mutation", _SUBJECTS),
        description="One action each. A refusal is in the payload's `errors`, and changes nothing.",
    ),
    subscription=events.Subscription,
    types=LINE_TYPES,
    config=StrawberryConfig(scalar_map=SCALARS),
    begin=Session.begin,
)
