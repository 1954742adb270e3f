"""Money, pages and payloads."""

from datetime import date
from decimal import Decimal
from typing import Generic, TypeVar

from app.domain import money
from app.domain.refusals import ErrorCode
from app.schema.fields import batched, input_type, interface, output, plain
from app.services.reads.paging import USED_TO_COUNT, total_counts

Node = TypeVar("Node")


@output
class Money:
    """An exact amount in one currency."""

    amount: Decimal = plain("Written with the currency's own number of decimals.")
    currency: str = plain("An ISO 4217 code.")


@input_type
class MoneyInput:
    """An exact amount in one currency."""

    amount: Decimal = plain("From 0 to 10^15, with no more decimals than the currency has.")
    currency: str = plain("An ISO 4217 code.")


def as_money(given: MoneyInput | None) -> money.Money | None:
    return money.Money(given.amount, given.currency) if given else None


@output
class PageInfo:
    """Where a page lies in its list."""

    has_next_page: bool = plain("Whether rows follow.")
    has_previous_page: bool = plain("Whether the page was asked for after a cursor.")
    start_cursor: str | None = plain("The first row's cursor.")
    end_cursor: str | None = plain("The last row's cursor. Pass it as `after` for the next page.")


@output
class Edge(Generic[Node]):
    """A row with its cursor."""

    cursor: str = plain("Valid for this list in this order.")
    node: Node = plain("The row.")


@output
class Connection(Generic[Node]):
    """One page of a list: 50 rows unless `first` asks for up to 200."""

    nodes: list[Node] = plain("The rows.")
    edges: list[Edge[Node]] = plain("The rows with their cursors.")
    page_info: PageInfo = plain("Where this page lies.")
    total_count: int = batched(
        "How many rows of the whole list you may see.", total_counts, uses=USED_TO_COUNT
    )


@output
class UserError:
    """A refusal or a warning."""

    code: ErrorCode = plain("Stable, for programs.")
    message: str = plain("A sentence for a person.")
    field: list[str] | None = plain("The path to the argument at fault.")
    rule: str | None = plain("The rule that was missed.")
    changes_on: date | None = plain("The day on which the answer changes, if there is one.")


@interface
class Payload:
    """The answer to a mutation."""

    errors: list[UserError] = plain("Why it was refused. With any error, nothing has changed.")
    warnings: list[UserError] = plain("What to know about a change that was made.")


@output
class EmptyPayload(Payload):
    """The answer to a mutation that has nothing more to show."""
