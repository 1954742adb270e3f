"""Log lines: one JSON object each, which says what failed and where but never with what values."""

import logging
import os
import re
import traceback
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

from app.errors import OperatorError

REQUESTS = "app.requests"
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_UP_TO_ANY_VALUE = re.compile(r"[^\n(<{]*")
_PLAIN_DETAILS = ("sqlstate", "table_name", "constraint_name", "smtp_code")


def new_request_id() -> str:
    return os.urandom(8).hex()


def log_config(log_requests: bool) -> dict[str, Any]:
    """For `logging.config.dictConfig`."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": JsonLines}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"level": "WARNING", "handlers": ["stderr"]},
        "loggers": {REQUESTS: {"level": "INFO" if log_requests else "WARNING"}},
    }


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message, _, trace = _message(record).partition("\n")
        if record.exc_info and record.exc_info[1]:
            trace = trace_without_messages(record.exc_info[1])
        line = {
            "at": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "request_id": request_id.get(),
            "message": message,
            **getattr(record, "fields", {}),
            "trace": trace or None,
        }
        return orjson.dumps({k: v for k, v in line.items() if v is not None}).decode()


def trace_without_messages(error: BaseException) -> str:
    """An exception's message often quotes the values at fault: a salary, an address, a token."""
    trace = "".join(traceback.format_tb(error.__traceback__)) + _describe(error)
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    before = [f"{trace_without_messages(cause)}\nwhich caused:\n" for cause in causes if cause]
    return "".join(before) + trace


def _describe(error: BaseException) -> str:
    if isinstance(error, OperatorError):
        return str(error)
    details = [getattr(error, name, None) for name in _PLAIN_DETAILS]
    if type(error).__module__ == "builtins" and isinstance(error, OSError) and error.errno:
        details.append(os.strerror(error.errno))
    known = ", ".join(str(detail) for detail in details if detail)
    return type(error).__qualname__ + (f" ({known})" if known else "")


def _message(record: logging.LogRecord) -> str:
    given = record.args if isinstance(record.args, tuple) else ()
    if record.name.startswith("app."):
        text = _describe(record.msg) if isinstance(record.msg, BaseException) else str(record.msg)
        values = [_describe(each) if isinstance(each, BaseException) else each for each in given]
        return text % tuple(values) if values else text
    # A library may quote a request or an object, in its arguments or in the text itself.
    text = record.msg if isinstance(record.msg, str) else ""
    with suppress(TypeError, ValueError):
        text %= tuple(each if isinstance(each, int | float) else "…" for each in given)
    return _UP_TO_ANY_VALUE.findall(text)[0].strip()  # type: ignore[no-any-return]
