"""Whether a request may be handed the demo's keys."""

import re

_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


def names_this_machine(host: str) -> bool:
    """Another site can point its own name at this machine, and its scripts could read a key."""
    return _LOOPBACK_HOST.fullmatch(host) is not None
