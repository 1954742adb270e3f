"""Reading listings."""

from operator import attrgetter

from sqlalchemy import ClauseElement

from app.db.selections import EVERYTHING, Selection
from app.db.statements import statement
from app.domain.listings import Listing
from app.policies.listings import listings
from app.policies.views import Viewer
from app.services.reads import relations, searching
from app.services.reads.batches import Ids, many_each, one_each, rows_among
from app.services.reads.facets import Facets, count_facets
from app.services.reads.paging import Page, PageRequest
from app.services.reads.searching import Search
from app.services.sessions import Session


@statement(Listing)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(listings(viewer, past_too=True), Listing)


async def by_ids(
    session: Session, ids: Ids, selection: Selection = EVERYTHING
) -> list[Listing | None]:
    return await one_each(session, _by_ids(session.viewer), ids, selection)


@statement(Listing)
def _of_people(viewer: Viewer) -> ClauseElement:
    view = listings(viewer)
    return rows_among(view, Listing, "professional_id").order_by(view.value("published_at"))


async def of_people(session: Session, ids: Ids) -> list[list[Listing]]:
    return await many_each(session, _of_people(session.viewer), ids, attrgetter("professional_id"))


async def search(session: Session, wanted: Search, request: PageRequest) -> Page[Listing]:
    request = relations.bringing(relations.OF_FOUND_LISTINGS, session.viewer, request)
    return await searching.run(session, listings, Listing, wanted, request)


async def facets(session: Session, wanted: Search, up_to: int | None) -> Facets:
    return await count_facets(session, listings, wanted, up_to)
