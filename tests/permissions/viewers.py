"""The kinds of viewer, and the groups in which the table names them."""

CLUBS = ("the owning club", "the acquiring club", "another club")
SEATS = ("owner", "negotiator", "lowered negotiator", "scout")


def of(clubs, seats):
    return frozenset(f"{club}'s {seat}" for club in clubs for seat in seats)


class Club:
    def __init__(self, *clubs):
        self.owner = of(clubs, SEATS[:1])
        self.full = of(clubs, SEATS[:2])
        self.dealers = of(clubs, SEATS[:3])
        self.staff = of(clubs, SEATS)


OWNING, ACQUIRING, THIRD = map(Club, CLUBS)
EITHER, ANY_CLUB = Club(*CLUBS[:2]), Club(*CLUBS)

# In the order in which the page lists them.
OTHERS = (
    "the person",
    "another person",
    "his agent with powers",
    "his agent without powers",
    "another agent",
    "an admin",
    "an anonymous caller",
)
PERSON, OTHER_PERSON, AGENT, POWERLESS, OTHER_AGENT, ADMIN, ANONYMOUS = (
    frozenset({name}) for name in OTHERS
)
HIS_SIDE = PERSON | AGENT | POWERLESS
ANYONE = ANY_CLUB.staff | frozenset(OTHERS)
ANY_SEAT = ANYONE - ANONYMOUS
