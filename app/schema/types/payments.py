"""Payments and add-ons."""

from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any

import strawberry
from strawberry import ID

from app.domain.ledger import Direction, PaymentState
from app.domain.negotiation.paying import PaymentAction
from app.domain.words import Leg, Side
from app.schema.fields import batched, computed, output, plain
from app.schema.types.common import Money, Payload
from app.schema.types.line_kinds import Line, LineRow
from app.services.reads import deals, payments
from app.services.sessions import Session

if TYPE_CHECKING:
    from app.schema.types.deals import Deal

_Deal = Annotated["Deal", strawberry.lazy("app.schema.types.deals")]


async def _lines(session: Session, rows: list[Any]) -> list[LineRow]:
    return [LineRow(*each) for each in await payments.lines_of(session, rows)]


@output
class LedgerPayment:
    """A sum that a registered deal makes the acquiring club owe. No money moves here."""

    id: ID = plain("Its id.")
    deal: _Deal = batched("Its deal.", deals.by_ids, "deal_id")
    leg: Leg = plain("Its leg, whose sides read it.")
    line: Line = batched("The line of the accepted terms that it comes from.", _lines)
    payee: Side = plain("Who is paid. His side also stands for his agent.")
    direction: Direction | None = batched("For your side. Null for an admin.", payments.directions)
    money: Money = plain("The sum.", name="amount")
    due_on: date = plain("When it is due.")
    state: PaymentState = plain("Where it stands.")
    evidence: str | None = plain("What an add-on's claim rests on.")
    note: str | None = plain("The payer's reference, or why it was disputed or declined.")
    marked_at: datetime | None = plain("When the payer marked it as made.")
    confirmed_at: datetime | None = plain("When the payee confirmed it.")
    actions: list[PaymentAction] = batched("What you can do now.", payments.actions)


@output
class AgreedAddOn:
    """An add-on of a registered deal."""

    leg: Leg = computed("Its leg.", lambda row: row.add_on.offer.leg)
    line_index: int = computed(
        "Its place in the accepted terms' lines, from 0.", lambda row: row.add_on.line_index
    )
    trigger: str = computed("What must happen.", lambda row: row.add_on.line.trigger)
    amount: Money = computed("Owed each time.", lambda row: row.add_on.amount)
    times_left: int = computed("How many more claims can stand.", lambda row: row.add_on.times_left)
    claimable: bool = plain("Whether you can claim it now.")


@output
class PaymentPayload(Payload):
    """The answer to an action on a payment."""

    deal: _Deal | None = batched("The deal as it stands, also if refused.", deals.by_ids, "deal_id")
    payment: LedgerPayment | None = batched("The payment.", payments.by_ids, "id")
