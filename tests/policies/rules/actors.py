"""One actor of each kind, and who among them passes a check."""

from uuid import UUID

from app.domain.parties import ADMINS, Actor, Role, Tier
from app.domain.refusals import Refusal

CLUB, OTHER_CLUB, PERSON, OTHER_PERSON, AGENT, SEAT = (UUID(int=n) for n in range(10, 16))
ACTORS = {
    name: Actor(SEAT, SEAT, role, party_id, tier)
    for name, role, party_id, tier in (
        ("owner", Role.OWNER, CLUB, Tier.FULL),
        ("negotiator", Role.NEGOTIATOR, CLUB, Tier.FULL),
        ("junior", Role.NEGOTIATOR, CLUB, Tier.SPORTING),
        ("scout", Role.SCOUT, CLUB, Tier.SPORTING),
        ("rival", Role.OWNER, OTHER_CLUB, Tier.FULL),
        ("person", Role.PROFESSIONAL, PERSON, Tier.FULL),
        ("stranger", Role.PROFESSIONAL, OTHER_PERSON, Tier.FULL),
        ("agent", Role.AGENT, AGENT, Tier.FULL),
        ("admin", Role.ADMIN, ADMINS, Tier.FULL),
    )
}
DEALERS = {"owner", "negotiator", "junior"}


def outcome(check, *arguments):
    try:
        check(*arguments)
    except Refusal as refusal:
        return refusal.code
    return "OK"


def who_may(check, *arguments):
    outcomes = {name: outcome(check, actor, *arguments) for name, actor in ACTORS.items()}
    assert set(outcomes.values()) <= {"OK", "FORBIDDEN"}
    return {name for name, found in outcomes.items() if found == "OK"}
