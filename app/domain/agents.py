"""What an agent says of himself."""

from collections.abc import Sequence
from enum import auto

from app.domain.inputs import check_length
from app.domain.limits import MAX_TAG_LENGTH, MAX_TAGS
from app.domain.refusals import invalid
from app.domain.words import Word


class Availability(Word):
    """Whether an agent takes new work."""

    AVAILABLE = auto()
    BUSY = auto()
    AWAY = auto()


def clean_tags(given: Sequence[str]) -> tuple[str, ...]:
    """In one spelling, so that a search finds them whatever their case and spacing."""
    check_length(given, MAX_TAGS, "tags")
    tags = [" ".join(tag.casefold().split()) for tag in given]
    for index, tag in enumerate(tags):
        if not 0 < len(tag) <= MAX_TAG_LENGTH:
            raise invalid(f"A tag has from 1 to {MAX_TAG_LENGTH} characters.", "tags", str(index))
    return tuple(dict.fromkeys(tags))
