"""Queries across the market: one search for everything, facets and figures."""

from strawberry import ID

from app.schema.fields import Info, asked_page, searching
from app.schema.operations import key, query
from app.schema.types.common import Connection
from app.schema.types.figures import AskedFigures, MarketFigures
from app.schema.types.listings import CriteriaInput, as_criteria
from app.schema.types.search import Facets, SearchResults
from app.schema.types.transfers import PastTransfer
from app.services.reads import figures, listings, professionals, transfers
from app.services.reads.searching import Search


@query(SearchResults)
async def search(
    info: Info, text: str | None = None, criteria: CriteriaInput | None = None
) -> object:
    """Every kind of record by one text and one set of criteria, the best matches first."""
    return Search(text, as_criteria(criteria))


@searching
@query(Facets)
async def professional_facets(
    info: Info,
    text: str | None = None,
    criteria: CriteriaInput | None = None,
    up_to: int | None = None,
) -> object:
    """Counts among those whom `professionals` finds. With `upTo`, it stops at that many."""
    return await professionals.facets(info.context, Search(text, as_criteria(criteria)), up_to)


@searching
@query(Facets)
async def listing_facets(
    info: Info,
    text: str | None = None,
    criteria: CriteriaInput | None = None,
    up_to: int | None = None,
) -> object:
    """Counts among what `listings` finds. With `upTo`, it stops at that many."""
    return await listings.facets(info.context, Search(text, as_criteria(criteria)), up_to)


@query(MarketFigures)
async def market_figures(
    info: Info,
    position: str | None = None,
    min_age: int | None = None,
    max_age: int | None = None,
    country: str | None = None,
    currency: str = "EUR",
) -> object:
    """Prices and activity for a position, an age band and the selling club's country. What is
    left out narrows nothing."""
    return AskedFigures(figures.segment(position, min_age, max_age, country, currency))


@searching
@query(Connection[PastTransfer] | None)
async def comparable_transfers(
    info: Info, professional_id: ID, first: int | None = None, after: str | None = None
) -> object:
    """Others' paid transfers, latest first: in his position, within two years of his age, and at
    half to twice his value. What is empty or withheld of him narrows nothing."""
    return await transfers.comparable(
        info.context, key(professional_id), asked_page(info, first, after)
    )
