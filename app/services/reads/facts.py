"""What criteria can test of a person, read through a view so that the withheld is unknown."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, make_dataclass, replace
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, null

from app.db.statements import among, field_names, statement
from app.domain.criteria import Criterion, Facts
from app.domain.money import money_or_none
from app.policies.audiences import ANY_CLUB
from app.policies.people import people, people_with_asking
from app.policies.search import FACTS, MONEY_FACTS
from app.policies.views import Viewer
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
    facts[Criterion.DEAL_TYPE] = tuple(filter(None, facts[Criterion.DEAL_TYPE] or ()))
    return facts


def as_any_club(session: Session) -> Session:
    """A member club with no deal for him. The real policies answer it."""
    return replace(session, actor=ANY_CLUB)


@statement(PersonFacts)
def _of_people(viewer: Viewer, tested: frozenset[Criterion]) -> ClauseElement:
    view = people_with_asking(viewer) if Criterion.ASKING in tested else people(viewer)
    read = set(field_names(_Subject))
    for criterion in tested:
        read.update(_SUMS.get(criterion) or [FACTS[criterion]])
    columns = (view.value(name) if name in read else null() for name in field_names(PersonFacts))
    return view.select(*columns).where(among(view.value("id")))


async def of_people(
    session: Session, ids: Collection[UUID], tested: Iterable[Criterion] = Criterion
) -> list[Any]:
    """The facts that are not `tested` are left unknown, which spares their policies."""
    reading = _of_people(session.viewer, frozenset(tested))
    return await session.fetch(reading, ids=ids) if ids else []
