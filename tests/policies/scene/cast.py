"""Who looks at the scene, by name. A club's name is also its owner's seat."""

from dataclasses import dataclass
from datetime import UTC, datetime

from app.domain.parties import Actor
from app.domain.strategy import Audience

NOW = datetime(2027, 1, 10, 13, tzinfo=UTC)

# Between them, these clubs give each of these types each audience. Their profiles are public.
ROTATED_TYPES = ("LISTING", "CONTRACT", "VALUATION", "CONTACT", "SALARY", "MEDICAL")
STRATEGIES = {
    f"club{turn}": {kind: list(Audience)[(turn + at) % 4] for at, kind in enumerate(ROTATED_TYPES)}
    for turn in range(4)
}

# A junior is a SPORTING negotiator, and a trainee a BASIC scout.
SELLER_DEALERS = {"seller", "seller_negotiator", "seller_junior"}
BUYER_DEALERS = {"buyer", "buyer_negotiator", "buyer_junior"}
SELLER = SELLER_DEALERS | {"seller_scout"}
BUYER = BUYER_DEALERS | {"buyer_scout", "buyer_trainee"}
CLUBS = SELLER | BUYER | {"rival", "guarded", "hidden", *STRATEGIES}
PEOPLE = {"player", "star", "signing", "leaver", "mover", "loanee", "secret", "free_agent"}
PEOPLE |= {"wary", "discreet", "sold"}
AGENTS = {"agent", "former_agent", "hopeful_agent", "broker"}
EVERYONE = CLUBS | PEOPLE | AGENTS | {"admin", "anonymous"}

SPORTING = EVERYONE - {"anonymous", "buyer_trainee"}
FULL = SPORTING - {"seller_junior", "buyer_junior", "seller_scout", "buyer_scout"}
# The buyer has reached the player of each club in STRATEGIES.
OUTSIDERS = {"PUBLIC": EVERYONE, "CLUBS": CLUBS, "COUNTERPARTY": BUYER_DEALERS, "NOBODY": set()}


@dataclass(frozen=True)
class Scene:
    url: str
    # What the tests call each id.
    names: dict[str, str]
    actors: dict[str, Actor]
