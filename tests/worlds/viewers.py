"""Every kind of viewer, and the circles that the rules speak of. Nothing here asks the policies."""

from dataclasses import dataclass

TIERS = ("BASIC", "SPORTING", "FULL")
# The own club, a counterparty and a third club.
CLUBS = ("seller", "buyer", "rival")
STAFF = {
    "owner": ("OWNER", "FULL"),
    "negotiator": ("NEGOTIATOR", "FULL"),
    "sporting_negotiator": ("NEGOTIATOR", "SPORTING"),
    "scout": ("SCOUT", "SPORTING"),
    "basic_scout": ("SCOUT", "BASIC"),
}


@dataclass(frozen=True)
class Viewer:
    name: str
    role: str | None
    tier: str = "FULL"
    club: str | None = None
    skips: tuple[str, ...] = ()


VIEWERS = {
    viewer.name: viewer
    for viewer in (
        Viewer("anonymous", None, "BASIC"),
        *(
            Viewer(f"{club}_{post}", role, tier, club)
            for club in CLUBS
            for post, (role, tier) in STAFF.items()
        ),
        Viewer("read_only_key", "OWNER", club="buyer"),
        Viewer("player", "PROFESSIONAL"),
        Viewer("unreached_player", "PROFESSIONAL"),
        Viewer("sold_player", "PROFESSIONAL"),
        Viewer("free_agent", "PROFESSIONAL"),
        Viewer("agent", "AGENT"),
        Viewer("former_agent", "AGENT"),
        Viewer("other_agent", "AGENT"),
        # The audit trail tells of every action, so more is withheld from an admin outside it.
        Viewer("auditor", "ADMIN"),
        Viewer("admin", "ADMIN", skips=("auditTrail",)),
    )
}


def those(test):
    return frozenset(name for name, viewer in VIEWERS.items() if test(viewer))


def reading(tier):
    return those(lambda viewer: TIERS.index(viewer.tier) >= TIERS.index(tier))


def staff(*clubs):
    return those(lambda viewer: viewer.club in clubs)


def dealers(*clubs):
    return staff(*clubs) - those(lambda viewer: viewer.role == "SCOUT")


NOBODY, EVERYONE = frozenset(), frozenset(VIEWERS)
AUDITOR, ADMINS = frozenset({"auditor"}), frozenset({"auditor", "admin"})
PLAYERS_SIDE = frozenset({"player", "agent"})
# The buyer has a sent offer for everyone whose data is at stake.
AUDIENCES = {
    "PUBLIC": EVERYONE,
    "CLUBS": staff(*CLUBS),
    "COUNTERPARTY": dealers("buyer"),
    "NOBODY": NOBODY,
}
