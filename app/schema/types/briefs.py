"""Standing briefs."""

from decimal import Decimal

from app.domain import briefs
from app.domain.words import DealType
from app.schema.fields import input_type, optional, output, plain


@input_type
class BriefInput:
    """How the server counters for your side. It never accepts and never consents."""

    deal_type: DealType = plain("It leaves any other type to you.")
    currency: str = plain("Of both values. It leaves offers in any other to you.")
    ideal: Decimal = plain("The guaranteed value that it starts at.")
    walk_away: Decimal = plain("The one that it ends at. It leaves offers that good to you.")
    rounds: int = plain("How many counters it may send in a deal, from 2 to 20.")
    refused_lines: list[str] | None = optional("Kinds that you will not take, as in `LineInput`.")


def as_brief(given: BriefInput | None) -> briefs.Brief | None:
    if given is None:
        return None
    values = given.currency, given.ideal, given.walk_away
    return briefs.Brief(given.deal_type, *values, given.rounds, tuple(given.refused_lines or ()))


@output
class Brief:
    """Your side's standing brief. Nobody else reads it."""

    deal_type: DealType = plain("The type that it judges.")
    currency: str = plain("Of both values.")
    ideal: Decimal = plain("The guaranteed value that it starts at.")
    walk_away: Decimal = plain("The one that it never passes.")
    rounds: int = plain("How many counters it may send in a deal.")
    rounds_left: int = plain("How many remain: 0 once it is stopped.")
    refused_lines: list[str] = plain("Kinds of line that it leaves out of its counters.")
