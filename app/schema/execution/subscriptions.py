"""Answers a subscription's events a batch at a time, so that a backlog costs few statements."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

from strawberry.types.execution import ExecutionResult, PreExecutionError

from app.domain.limits import DEFAULT_PAGE_SIZE
from app.schema.execution.errors import ErrorReporter, Fault
from app.schema.execution.executor import Executor
from app.services.subscriptions import Batch

Results = AsyncGenerator[ExecutionResult, None]


def ended_by(error: Exception) -> PreExecutionError:
    return PreExecutionError(None, ErrorReporter().report(error, "the operation"))


async def answer_batches(executor: Executor, source: AsyncGenerator[Batch, None]) -> Results:
    most = DEFAULT_PAGE_SIZE
    try:
        async with aclosing(source):
            async for batch in source:
                results = await _answer_first(executor, batch.events[:most])
                if results and len(results) < len(batch.events):
                    most = 2 * len(results)
                for result in batch.while_fresh(results):
                    yield result
                    del result
                del batch, results  # They may be large, and the next may be days away.
    except Exception as error:
        yield ended_by(error)


async def _answer_first(executor: Executor, events: Sequence[Any]) -> list[ExecutionResult]:
    """As many as can be answered together. An event with an error is answered alone."""
    while True:
        results = await executor.run_events(events)
        errors = [error for result in results for error in result.errors or ()]
        if any((error.extensions or {}).get("code") == Fault.UNAVAILABLE for error in errors):
            return []  # To send part of an event would lose the rest.
        if not errors or len(events) == 1:
            return results
        events = events[: len(events) // 2]
