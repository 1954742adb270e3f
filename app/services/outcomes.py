"""What a use case returns."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from app.domain.refusals import Refusal


@dataclass(slots=True)
class Outcome:
    """Ids, from which the payload is read after the commit."""

    id: UUID | None = None
    deal_id: UUID | None = None
    offer_id: UUID | None = None
    token: str | None = None
    result: Any = None
    # A few words for the audit trail. Never terms.
    detail: str | None = None
    # Offers that were just written or agreed, of which the regulations may warn.
    offers_to_check: tuple[UUID, ...] = ()
    errors: list[Refusal] = field(default_factory=list)
    warnings: list[Refusal] = field(default_factory=list)
