"""A sum that a registered deal makes the acquiring club owe, and how far it has been settled."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import auto
from uuid import UUID

from app.domain.money import Money
from app.domain.words import Leg, Side, Word


class PaymentState(Word):
    """Where a payment stands. CLAIMED is an add-on that the payer has yet to confirm, and MARKED
    a payment that the payee has. CANCELLED is a declined claim, or the rest of a voided deal."""

    CLAIMED = auto()
    DUE = auto()
    MARKED = auto()
    PAID = auto()
    CANCELLED = auto()


OUTSTANDING = (PaymentState.CLAIMED, PaymentState.DUE, PaymentState.MARKED)
# Within a day, each deal's payments stand together, in the order of its terms.
PAYMENT_ORDER = ("due_on", "deal_id", "leg", "line_index")


class Direction(Word):
    """Whether you owe a payment or are owed it."""

    PAYABLE = auto()
    RECEIVABLE = auto()


@dataclass(slots=True, kw_only=True)
class LedgerPayment:
    id: UUID
    deal_id: UUID
    leg: Leg
    offer_id: UUID
    # The index of the line, in the accepted offer, that it comes from.
    line_index: int
    payer_id: UUID
    payee_id: UUID
    amount: Decimal
    currency: str
    due_on: date
    state: PaymentState = PaymentState.DUE
    evidence: str | None = None
    note: str | None = None
    marked_at: datetime | None = None
    confirmed_at: datetime | None = None

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)

    @property
    def payee(self) -> Side:
        return self.leg.counterpart
