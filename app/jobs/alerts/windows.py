"""A club is told once when someone on its shortlist enters the free window."""

from sqlalchemy import ClauseElement, func, update

from app.db import tables
from app.db.statements import NOW, as_tuple, statement
from app.domain.calendar import FREE_WINDOW_MONTHS
from app.domain.events import Event, EventType
from app.policies.audiences import ANY_CLUB
from app.policies.holders import contract, has_window
from app.policies.people import people
from app.services.sessions import Session

_BATCH = 1_000


@statement(as_tuple)
def _noting_as_told() -> ClauseElement:
    view, entry, watched = (
        people(ANY_CLUB.role),
        tables.shortlist_entry,
        tables.shortlist_entry.alias(),
    )
    opens_on = view.value("free_window_opens_on")
    # Implied by the window, but they are what the index knows.
    soon = NOW + func.make_interval(0, FREE_WINDOW_MONTHS + 1)
    runs_out = has_window, contract.c.until_at > NOW, contract.c.until_at < soon
    untold = (
        view.select(watched.c.id, opens_on.label("opens_on"))
        .join(watched, watched.c.professional_id == view.value("id"))
        .where(view.value("in_free_window"), watched.c.window_told.is_distinct_from(opens_on))
        .where(*runs_out)
        .limit(_BATCH)
        .with_for_update(of=watched, skip_locked=True)
        .cte()
        .prefix_with("MATERIALIZED")
    )
    noting = update(entry).where(entry.c.id == untold.c.id).values(window_told=untold.c.opens_on)
    return noting.returning(entry.c.club_id, entry.c.professional_id)


async def of_opened_windows(session: Session) -> list[Event] | None:
    return [
        Event(EventType.SHORTLISTED_PERSON_IN_FREE_WINDOW, (club_id,), professional_id=person_id)
        for club_id, person_id in await session.fetch(_noting_as_told())
    ] or None
