"""Searching everything at once, and counts for filter menus."""

from collections.abc import Awaitable, Callable
from typing import Any

from app.domain.words import DealType
from app.schema.fields import computed, output, paged, plain, searching
from app.schema.types.clubs import Club
from app.schema.types.common import Connection
from app.schema.types.listings import Listing
from app.schema.types.needs import Need
from app.schema.types.professionals import Professional
from app.services.reads import clubs, listings, needs, professionals
from app.services.reads.paging import PageRequest
from app.services.reads.searching import Search
from app.services.sessions import Session


def _found(description: str, find: Callable[[Session, Search, PageRequest], Awaitable[Any]]) -> Any:
    async def of_each(session: Session, searches: list[Search], page: PageRequest) -> list[Any]:
        return [await find(session, each, page) for each in searches]

    return searching(paged(description, of_each))


@output
class SearchResults:
    """What one search finds of each kind. Only the kinds that you select are searched."""

    professionals: Connection[Professional] = _found("People.", professionals.search)
    listings: Connection[Listing] = _found("Active listings.", listings.search)
    needs: Connection[Need] = _found(
        "Open needs, as in `needs`. Sums of money and contract dates do not apply.", needs.search
    )
    clubs: Connection[Club] = _found(
        "Clubs. Of the criteria, only `clubCountries` and `competitionIds` apply.", clubs.search
    )


@output
class FacetCount:
    """How many of the counted rows have one value."""

    value: str = plain("A position's or a country's code.")
    count: int = plain("How many have it.")


@output
class DealTypeCount:
    """How many of the counted rows are open to one type of deal."""

    value: DealType = computed("The type.", lambda row: DealType(row.value))
    count: int = plain("How many are open to it.")


@output
class Facets:
    """Counts among the rows that a search finds, largest first. Empty values are in none."""

    counted: int = plain("How many rows were counted: all that were found, or else `upTo`.")
    is_complete: bool = plain(
        "If false, more rows were found. Those counted are then a random sample, each count is "
        "a least number, and a rare value may be missing."
    )
    positions: list[FacetCount] = plain("By position.")
    nationalities: list[FacetCount] = plain("By nationality. One person can have several.")
    club_countries: list[FacetCount] = plain("By the country of the club that holds the contract.")
    deal_types: list[DealTypeCount] = plain("By type of deal, as far as you can see.")
