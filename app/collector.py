"""How often Python looks for cycles of garbage."""

import atexit
import gc


def collect_seldom() -> None:
    """Call it before the heavy imports: what they build is never garbage, even at the exit."""
    gc.set_threshold(50_000, 2, 100)
    atexit.register(gc.freeze)
