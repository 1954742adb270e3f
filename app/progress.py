"""How long work says where it is."""

from collections.abc import Callable

# The step, how much of it is done, and how much there is, if that is known.
Progress = Callable[[str, int, int | None], None]


def unreported(step: str, done: int, total: int | None) -> None:
    """For a caller that shows no progress."""
