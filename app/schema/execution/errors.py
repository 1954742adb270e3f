"""What a client is told about each kind of failure."""

import logging
from enum import StrEnum
from functools import cached_property

from graphql import GraphQLError
from strawberry.exceptions import StrawberryInputCoercionError

from app import metrics
from app.db.database import StatementTimedOut
from app.domain.rates import RateLimited, TooManySubscriptions
from app.domain.refusals import Refusal
from app.errors import DatabaseUnavailable
from app.logs import new_request_id, request_id, trace_without_messages
from app.services.sessions import BadCredential

logger = logging.getLogger(__name__)

# Wording an error is costly: it rereads the document, and looks for a name to suggest.
MAX_INPUT_ERRORS = 5


class Fault(StrEnum):
    """The `extensions.code` of a top-level error that is not a refusal by the rules."""

    BAD_REQUEST = "BAD_REQUEST"
    LIMIT_EXCEEDED = "LIMIT_EXCEEDED"
    RATE_LIMITED = "RATE_LIMITED"
    UNAUTHENTICATED = "UNAUTHENTICATED"
    UNAVAILABLE = "UNAVAILABLE"
    INTERNAL = "INTERNAL"


def coded_error(code: StrEnum, message: str) -> GraphQLError:
    return GraphQLError(message, extensions={"code": code.value})


class BadOperation(Exception):
    """The client's document or variables cannot be run."""

    def __init__(self, *errors: GraphQLError) -> None:
        self.errors = errors

    @classmethod
    def because(cls, message: str) -> "BadOperation":
        return cls(coded_error(Fault.BAD_REQUEST, message))


class OverLimit(BadOperation):
    def __init__(self, message: str) -> None:
        super().__init__(coded_error(Fault.LIMIT_EXCEEDED, message))


class ErrorReporter:
    """Words the failures of one request for its client, masking and logging the unexpected."""

    def __init__(self) -> None:
        self._logged: set[tuple[str, type]] = set()

    @cached_property
    def _request_id(self) -> str:
        """An operation on a socket has no HTTP request of its own."""
        return request_id.get() or new_request_id()

    def report(self, error: Exception, place: str) -> list[GraphQLError]:
        """`place` tells the log where it happened: a field, or a step of the request."""
        errors = self._worded(error, place)
        metrics.errors.labels((errors[0].extensions or {})["code"]).inc()
        return errors

    def _worded(self, error: Exception, place: str) -> list[GraphQLError]:
        match error:
            case BadOperation():
                return [self._input_error(each, place) for each in error.errors]
            case StrawberryInputCoercionError():
                return [self._input_error(error, place)]
            case Refusal():
                return [coded_error(error.code, error.message)]
            case RateLimited():
                extensions = {"code": Fault.RATE_LIMITED.value, "retryAfter": error.retry_after}
                return [GraphQLError(str(error), extensions=extensions)]
            case TooManySubscriptions():
                return [coded_error(Fault.LIMIT_EXCEEDED, str(error))]
            case BadCredential():
                return [coded_error(Fault.UNAUTHENTICATED, str(error))]
            case DatabaseUnavailable():
                # Its own sentence is for the operator, and may name the database's address.
                message = "The database is not available just now. Try again in a moment."
                return [coded_error(Fault.UNAVAILABLE, message)]
            case StatementTimedOut():
                logger.warning("A statement timed out in %s.", place)
                return [coded_error(Fault.LIMIT_EXCEEDED, str(error))]
            case _:
                return [self._masked(error, place)]

    def _input_error(self, error: GraphQLError, place: str) -> GraphQLError:
        innermost = error
        while isinstance(innermost.original_error, GraphQLError):
            innermost = innermost.original_error
        message = error.message
        match innermost.original_error:
            case ValueError() as complaint:
                # A scalar's own sentence, without the wrapping that graphql-core gives it.
                message = message.replace(innermost.message, str(complaint))
            case Exception() as unexpected:
                return self._masked(unexpected, place)
        extensions = {"code": Fault.BAD_REQUEST.value, **(error.extensions or {})}
        reworded = GraphQLError(message, extensions=extensions)
        reworded.locations = error.locations
        return reworded

    def _masked(self, error: Exception, place: str) -> GraphQLError:
        # A fault in one field tends to repeat in every row.
        if (place, type(error)) not in self._logged:
            self._logged.add((place, type(error)))
            logger.error(
                "Request %s failed in %s.\n%s",
                self._request_id,
                place,
                trace_without_messages(error),
                extra={"fields": {"request_id": self._request_id}},
            )
            logger.debug("Request %s in full:", self._request_id, exc_info=error)
        return GraphQLError(
            f"Something went wrong on the server (request {self._request_id}).",
            original_error=error,
            extensions={"code": Fault.INTERNAL.value, "requestId": self._request_id},
        )
