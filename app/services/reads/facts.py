"""What criteria can test of a person, read through a view so that the withheld is unknown."""

from collections.abc import Collection
from dataclasses import dataclass, make_dataclass, replace
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import statement
from app.domain.criteria import Criterion, Facts
from app.domain.money import money_or_none
from app.policies.audiences import ANY_CLUB
from app.policies.people import people_with_asking
from app.policies.search import FACTS, MONEY_FACTS
from app.policies.views import Viewer
from app.services.reads.batches import rows_among
from app.services.sessions import Session


@dataclass(slots=True)
class _Subject:
    id: UUID
    owner_id: UUID | None
    loan_club_id: UUID | None

    def is_on_roster_of(self, club_id: UUID | None) -> bool:
        return club_id is not None and club_id in (self.owner_id, self.loan_club_id)


_SUMS = {
    criterion: (f"{name}_amount", f"{name}_currency") for criterion, name in MONEY_FACTS.items()
}
_COLUMNS = [*FACTS.values(), *(name for pair in _SUMS.values() for name in pair)]
PersonFacts: Any = make_dataclass("PersonFacts", _COLUMNS, bases=(_Subject,), slots=True)
ListingFacts: Any = make_dataclass(
    "ListingFacts", ["professional_id"], bases=(PersonFacts,), slots=True
)


def facts_of(row: Any) -> Facts:
    facts = {criterion: getattr(row, name) for criterion, name in FACTS.items()}
    for criterion, (amount, currency) in _SUMS.items():
        facts[criterion] = money_or_none(getattr(row, amount), getattr(row, currency))
    facts[Criterion.DEAL_TYPE] = tuple(filter(None, facts[Criterion.DEAL_TYPE]))
    return facts


def as_any_club(session: Session) -> Session:
    """A member club with no deal for him. The real policies answer it."""
    return replace(session, actor=ANY_CLUB)


@statement(PersonFacts)
def _of_people(viewer: Viewer) -> ClauseElement:
    return rows_among(people_with_asking(viewer), PersonFacts)


async def of_people(session: Session, ids: Collection[UUID]) -> list[Any]:
    return await session.fetch(_of_people(session.viewer), ids=ids) if ids else []
