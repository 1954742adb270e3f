"""What a seat's next digest holds."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import BigInteger, ClauseElement, bindparam

from app.db.statements import as_tuple, statement
from app.domain import digests
from app.domain.digests import DIGEST_ROWS, DigestInterval, Section
from app.domain.events import EventType, Stream
from app.domain.mails import Written
from app.domain.negotiation.progress import DealBox
from app.policies.events import events
from app.policies.notifications import OWN_DIGEST
from app.policies.views import Viewer
from app.services.reads import deals, headlines, needs
from app.services.reads.deals import DealRow
from app.services.reads.events import EventRow, head
from app.services.reads.paging import PageRequest
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class Digest:
    interval: DigestInterval | None
    next_at: datetime | None
    # The last alert that it covers.
    through: int
    # Each has one row more than is shown, if there is one.
    all_listings: list[EventRow]
    all_needs: list[EventRow]
    all_work: list[DealRow]

    @property
    def listings(self) -> list[EventRow]:
        return self.all_listings[:DIGEST_ROWS]

    @property
    def needs(self) -> list[EventRow]:
        return self.all_needs[:DIGEST_ROWS]

    @property
    def work_owed(self) -> list[DealRow]:
        return self.all_work[:DIGEST_ROWS]

    @property
    def has_more(self) -> bool:
        return max(len(self.all_listings), len(self.all_needs), len(self.all_work)) > DIGEST_ROWS

    @property
    def is_empty(self) -> bool:
        return not (self.all_listings or self.all_needs or self.all_work)


@statement(as_tuple)
def _schedule() -> ClauseElement:
    return OWN_DIGEST.select(*map(OWN_DIGEST.value, ("every", "due_at", "told_through")))


@statement(EventRow)
def _alerts(viewer: Viewer, of_needs: bool) -> ClauseElement:
    view = events(viewer, Stream.MARKET)
    number, is_need = view.value("number"), view.value("type") == EventType.NEED_MATCHED.value
    told, through = (bindparam(name, type_=BigInteger) for name in ("told", "through"))
    new = view.rows(EventRow).where(number > told, number <= through)
    # In the words that the index knows.
    return new.where(is_need.is_(of_needs)).order_by(number.desc()).limit(DIGEST_ROWS + 1)


async def next_digest(session: Session) -> Digest:
    viewer = session.viewer
    interval, due_at, told = next(iter(await session.fetch(_schedule())), (None, None, 0))
    through = await head(session, Stream.MARKET)
    listed, sought = [
        await session.fetch(_alerts(viewer, of_needs), told=told, through=through)
        for of_needs in (False, True)
    ]
    owed = await deals.inbox(session, DealBox.WORK_OWED, None, PageRequest(DIGEST_ROWS + 1))
    return Digest(interval, due_at, through, listed, sought, owed.nodes)


async def _alert_lines(session: Session, rows: list[EventRow]) -> list[tuple[str, None]]:
    seen = list(filter(None, await needs.by_ids(session, [row.need_id for row in rows])))
    named = zip(seen, await headlines.of_needs(session, seen), strict=True)
    of_need = {need.id: f" {headline}" for need, headline in named}
    lines = zip(rows, await headlines.of_events(session, rows), strict=True)
    return [
        (line + (of_need.get(row.need_id, "") if row.need_id else ""), None) for row, line in lines
    ]


async def as_email(session: Session, digest: Digest) -> Written:
    """Headlines only: terms stay behind the sign-in."""
    work = digest.work_owed
    owed = list(zip(await headlines.of_deals(session, work), (d.id for d in work), strict=True))
    listed, sought = [await _alert_lines(session, rows) for rows in (digest.listings, digest.needs)]
    sections = (
        Section(digests.WORK_OWED, owed, len(digest.all_work) > DIGEST_ROWS),
        Section(digests.LISTINGS, listed, len(digest.all_listings) > DIGEST_ROWS),
        Section(digests.NEEDS, sought, len(digest.all_needs) > DIGEST_ROWS),
    )
    return digests.write(session.language, sections)
