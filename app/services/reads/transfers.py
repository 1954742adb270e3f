"""Reading published past transfers."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import ID, statement
from app.domain.criteria import MAX_AGE, Criteria
from app.domain.figures import COMPARABLE_YEARS, comparable_values
from app.domain.money import Money, money_or_none
from app.policies.figures import past_transfers
from app.policies.people import people
from app.policies.views import Viewer
from app.services.reads.batches import Ids, many_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.reads.searching import Search, Shape, prepare
from app.services.sessions import Session


@dataclass(slots=True)
class PastTransfer:
    id: UUID
    professional_id: UUID
    moved_on: date
    season: str
    age: int | None
    from_club_id: UUID | None
    to_club_id: UUID | None
    from_club_name: str | None
    to_club_name: str | None
    fee_amount: Decimal | None
    value_amount: Decimal | None
    currency: str

    @property
    def fee(self) -> Money | None:
        return money_or_none(self.fee_amount, self.currency)

    @property
    def market_value(self) -> Money | None:
        return money_or_none(self.value_amount, self.currency)


@statement(PastTransfer)
def _of_people(viewer: Viewer) -> ClauseElement:
    view = past_transfers(viewer)
    rows = rows_among(view, PastTransfer, "professional_id")
    return rows.order_by(view.value("moved_on").desc(), view.value("id"))


async def of_people(session: Session, ids: Ids) -> list[list[PastTransfer]]:
    return await many_each(session, _of_people(session.viewer), ids, attrgetter("professional_id"))


@dataclass(frozen=True, slots=True)
class _Likeness:
    position: str | None
    age: int | None
    value_amount: Decimal | None
    value_currency: str | None

    def criteria(self) -> Criteria:
        """What is empty or withheld narrows nothing."""
        like = Criteria(positions=(self.position,) if self.position else ())
        if self.age is not None:
            years = (self.age - COMPARABLE_YEARS, self.age + COMPARABLE_YEARS)
            youngest, oldest = (min(max(each, 0), MAX_AGE) for each in years)
            like = replace(like, min_age=youngest, max_age=oldest)
        if value := money_or_none(self.value_amount, self.value_currency):
            least, most = comparable_values(value)
            like = replace(like, min_value=least, max_value=most)
        return like


@statement(_Likeness)
def _likeness(viewer: Viewer) -> ClauseElement:
    view = people(viewer)
    return view.rows(_Likeness).where(view.value("id") == ID)


@lru_cache(128)
def _comparable(shape: Shape) -> Pager[PastTransfer]:
    view = shape.view
    filters = [*shape.filters, view.value("fee_amount") > 0, view.value("professional_id") != ID]
    keys = [view["moved_on"], view["id"]]
    return Pager(
        view, PastTransfer, "COMPARABLE", keys, descending=True, filters=filters, replanned=True
    )


async def comparable(session: Session, id: UUID, request: PageRequest) -> Page[PastTransfer] | None:
    found = await session.fetch(_likeness(session.viewer), id=id)
    if not found:
        return None
    search = await prepare(session, past_transfers, Search(criteria=found[0].criteria()))
    pager = _comparable(search.shape)
    async with search.in_index(session) as alike:
        if alike:
            others = replace(alike, rows=alike.rows.paid().about(id.bytes, False))
            if page := await others.page(pager, ("moved_on",), request):
                return page
    return await pager.page(session, request, id=id, **search.values)
