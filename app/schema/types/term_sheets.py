"""An agreed deal in words."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import strawberry

from app.domain.language import Language
from app.domain.term_sheet.sheet import TermSheetTopic
from app.domain.words import Leg
from app.schema.fields import Info, output, plain
from app.schema.types.common import Money
from app.services.reads import term_sheets

if TYPE_CHECKING:
    from app.schema.types.deals import Offer

LazyOffer = Annotated["Offer", strawberry.lazy("app.schema.types.deals")]

strawberry.enum(TermSheetTopic, description=TermSheetTopic.__doc__)


async def read_term_sheets(root: Any, info: Info, language: Language | None = None) -> Any:
    return await term_sheets.of_deals(info.context, root, language)


@output
class TermSheetRow:
    """One row of a table on a term sheet."""

    label: str = plain("What it is: a role, a kind of line, a day.")
    text: str = plain("In words. Empty for a total.")
    amount: Money | None = plain("Its value, if it has one.")
    counts_as: str | None = plain("For a line item, in words: the sum that it goes into.")
    is_total: bool = plain("Whether it adds up the rows above it.")


@output
class TermSheetSection:
    """One table on a term sheet. A section that would have no rows is left out."""

    topic: TermSheetTopic = plain("What it is about.")
    title: str = plain("Its heading.")
    rows: list[TermSheetRow] = plain("In order.")
    note: str | None = plain("How to read the rows.")


@output
class TermSheetPart:
    """The sections on one leg, or on the deal as a whole."""

    leg: Leg | None = plain("Null for the first and the last part, which are on the whole deal.")
    title: str = plain("Its heading.")
    subtitle: str | None = plain("For a leg: the offer that it comes from.")
    sections: list[TermSheetSection] = plain("In order.")


@output
class TermSheet:
    """A record of an agreed deal, with only the legs that you read."""

    language: Language = plain("The language of its words.")
    made_at: datetime = plain("When it was made. It is made anew for each request.")
    title: str = plain("Its heading, with the person's name.")
    subtitle: str = plain("The move and the clubs.")
    status: str = plain("Agreed or registered, in words.")
    notice: str = plain("That it is a record and no contract. Show it with the sheet.")
    parts: list[TermSheetPart] = plain("The deal, each leg that you read, and where it stands.")
    club_offer: LazyOffer | None = plain("The club leg's accepted offer, if you read it.")
    personal_offer: LazyOffer | None = plain("The personal leg's accepted offer, if you read it.")
