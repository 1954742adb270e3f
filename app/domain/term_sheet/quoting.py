"""Users' text inside the sheet's sentences, where it must not move what stands round it."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from app.domain.language import Phrase, isolated, say
from app.domain.lines import Line

_BIDI_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


def _quoted(text: str) -> str:
    # A line break would end the isolation, and could pass for a row of the sheet.
    flat = " ".join(_BIDI_CONTROLS.sub("", text).split())
    return isolated(flat) if _RIGHT_TO_LEFT.search(flat) else flat


def verbatim(value: object) -> Phrase:
    """A name, a figure or a user's words: the same in both languages."""
    return say("{value}", "{value}", value=_quoted(str(value)))


def with_quoted_text(line: Line) -> Line:
    # Exactly `str`: the members of an enumeration are strings too.
    texts: dict[str, Any] = {
        name: _quoted(value) for name, value in vars(line).items() if type(value) is str
    }
    return replace(line, **texts)


def instant(at: datetime) -> Phrase:
    return verbatim(f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC")
