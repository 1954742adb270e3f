"""Published past transfers."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import strawberry
from strawberry import ID

from app.schema.fields import batched, output, plain
from app.schema.types.clubs import Club
from app.schema.types.common import Money
from app.services.reads import clubs, professionals

if TYPE_CHECKING:
    from app.schema.types.professionals import Professional

_Professional = Annotated["Professional", strawberry.lazy("app.schema.types.professionals")]


@output
class PastTransfer:
    """A published move, from an import. You see it if you see his contract."""

    id: ID = plain("Its id.")
    professional: _Professional | None = batched(
        "Who moved.", professionals.by_ids, "professional_id"
    )
    moved_on: date = plain("Its day.")
    season: str = plain("Its season.")
    age: int | None = plain("His age on that day.")
    from_club: Club | None = batched(
        "The club that he left, if on file.", clubs.by_ids, "from_club_id"
    )
    to_club: Club | None = batched(
        "The club that he joined, if on file.", clubs.by_ids, "to_club_id"
    )
    from_club_name: str | None = plain("The name of the club that he left.")
    to_club_name: str | None = plain("The name of the club that he joined.")
    fee: Money | None = plain("0 if nothing was paid; null if it was not published.")
    market_value: Money | None = plain("His value at the time, if you see his valuation.")
