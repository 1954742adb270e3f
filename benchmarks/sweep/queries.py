"""What each query is asked, and by whom. A new query needs a row here."""

from dataclasses import dataclass, replace
from typing import Any

from tests.support.client import File
from tests.support.market import fee


@dataclass(frozen=True)
class Each:
    """Values to take in turn, from a statement in which `:me` is the viewer's party."""

    sql: str


@dataclass(frozen=True)
class Query:
    field: str
    viewers: tuple[str, ...]
    variables: dict[str, Any]
    # A filter that nothing passes is the costliest kind. Some other row must find rows.
    finds_nothing: bool = False
    label: str = ""
    # Asks `marketFigures` for its count of deals alone.
    counts_deals: bool = False


def query(field: str, viewers: str, label: str = "", **variables: Any) -> Query:
    return Query(field, tuple(viewers.split()), variables, label=label)


def in_vain(field: str, viewers: str, label: str = "", **variables: Any) -> Query:
    return Query(field, tuple(viewers.split()), variables, True, label)


def deal_figures(viewers: str, label: str = "", **variables: Any) -> Query:
    return replace(query("marketFigures", viewers, label, **variables), counts_deals=True)


def _ids(table: str, condition: str = "true") -> Each:
    return Each(f"SELECT id FROM {table} WHERE {condition} ORDER BY id")


_RUNNING = (
    "SELECT id, professional_id FROM mandate WHERE agent_id = :me AND until_at > '2028-01-01'"
)
_OWN_PLACE = (
    f"party_id = :me AND (mandate_id IS NULL OR mandate_id IN (SELECT id FROM ({_RUNNING}) m))"
)


def _own_deals(condition: str, column: str = "deal_id") -> Each:
    return Each(
        f"SELECT {column} FROM deal_party JOIN deal ON id = deal_id "
        f"WHERE {_OWN_PLACE} AND {condition} ORDER BY updated_at DESC"
    )


def _word(table: str) -> Each:
    return Each(f"SELECT split_part(name, ' ', 1) FROM {table} ORDER BY id")


_PEOPLE = _ids("professional", "foot IS NOT NULL AND born_on < '2005-01-01'")
_IN_THEIR_PRIME = _ids(
    "professional", "value_amount > 3e7 AND born_on BETWEEN '1998-01-01' AND '2003-01-01'"
)
_OWN_PEOPLE = Each(
    "SELECT professional_id FROM tenure WHERE club_id = :me AND until_at > '2028-01-01' "
    f"UNION SELECT professional_id FROM ({_RUNNING}) m"
)
_OWN_NEEDS = _ids("need", "club_id = :me")
_OPEN, _REGISTERED = _own_deals("stage = 'OPEN'"), _own_deals("stage = 'REGISTERED'")
_TALKED_OVER = _own_deals("EXISTS (SELECT FROM entry WHERE deal_id = deal.id AND kind = 'MESSAGE')")
_OFFERS = Each(
    f"SELECT id FROM deal_party JOIN offer USING (deal_id) WHERE {_OWN_PLACE} "
    "AND number IS NOT NULL AND (side <> 'PROFESSIONAL') = (leg = 'CLUB') ORDER BY updated_at DESC"
)
_APPLICATIONS = Each(
    "SELECT application.id FROM application JOIN need ON need.id = need_id WHERE need.club_id = :me"
)
# Those that anyone sees, which a minor's never is.
_LISTINGS = _ids(
    "listing",
    "asking_amount > 0 AND club_id IN (SELECT id FROM club WHERE listing_audience = 'PUBLIC') "
    "AND professional_id IN (SELECT id FROM professional WHERE born_on < '2005-01-01')",
)
_WEBHOOKS = _ids("webhook", "party_id = :me")
_AUDITED = Each("SELECT subject_id FROM audit WHERE subject_id IS NOT NULL")
_SEAT_HOLDERS = Each("SELECT party_id FROM seat WHERE role = 'OWNER' ORDER BY id")
_BUSIEST_PARTY = Each(
    "SELECT party_id FROM event_counter WHERE party_id <> :me "
    "AND head = (SELECT max(head) FROM event_counter WHERE party_id <> :me)"
)
_SCOUTING = {"positions": ["CF"], "maxAge": 25, "nationalities": ["ES"]}
_SQUAD = File(
    b"name,contract end\n" + b"".join(b"New Man %c,2030-06-30\n" % each for each in b"ABCDEFGHIJ")
)
_PARTIES = "buyer agent admin"
_LONG_AGO, _NOT_YET = "2020-01-01T00:00Z", "2030-01-01T00:00Z"

QUERIES = (
    query("viewer", "buyer agent player admin"),
    query("seats", "buyer admin"),
    query("seats", "admin", partyId=_SEAT_HOLDERS),
    query("invitations", "seller"),
    in_vain("invitations", "admin"),
    query("claims", "admin"),
    query("claims", "admin", state="PENDING"),
    query("auditTrail", "admin"),
    query("auditTrail", "admin", dealId=_OPEN),
    query(
        "auditTrail",
        "admin",
        seatId=Each("SELECT id FROM seat WHERE role = 'OWNER' ORDER BY created_at"),
    ),
    query("auditTrail", "admin", partyId=_SEAT_HOLDERS),
    query("auditTrail", "admin", subjectId=_AUDITED),
    query("auditTrail", "admin", action="offerCounter"),
    in_vain("auditTrail", "admin", action="clubMerge"),
    query("auditTrail", "admin", since="2026-12-20T00:00Z", until="2026-12-21T00:00Z"),
    query("auditTrail", "admin", "since a busy hour", since="2027-01-10T07:01Z"),
    in_vain("auditTrail", "admin", partyId=_BUSIEST_PARTY, action="clubMerge"),
    query("auditTrail", "admin", partyId=_BUSIEST_PARTY, action="dealSign"),
    in_vain("auditTrail", "admin", since=_NOT_YET),
    in_vain("auditTrail", "admin", until=_LONG_AGO),
    query(
        "club", "buyer agent anonymous", id=_ids("club", "is_member AND competition_id IS NOT NULL")
    ),
    query("club", "buyer seller", "its own", id=_ids("club", "id = :me")),
    query("clubs", "buyer anonymous"),
    query("clubs", "buyer", text=_word("club")),
    query("clubs", "buyer", countries=["IT"], isMember=True),
    query("competitions", "buyer"),
    query("positions", "buyer"),
    query("countries", "buyer"),
    query("lineKinds", "buyer"),
    query("windows", "buyer"),
    query("regulations", "buyer"),
    query("arbitrators", "buyer"),
    query("directApproachSettings", "buyer"),
    query("offerLifetimeDays", "buyer"),
    query("exchangeRates", "buyer"),
    query("exchangeRates", "buyer", currency="GBP"),
    in_vain("exchangeRates", "buyer", currency="ISK"),
    query("professional", "buyer agent admin anonymous", id=_PEOPLE),
    query("professional", "seller agent", "one's own", id=_OWN_PEOPLE),
    query("professionals", "buyer agent admin anonymous"),
    query("professionals", _PARTIES, text=_word("professional")),
    query("professionals", _PARTIES, criteria=_SCOUTING, sort="VALUE"),
    query("professionalFacets", _PARTIES, criteria=_SCOUTING),
    query("contractRequests", "buyer seller agent admin"),
    query("squadPreview", "buyer seller", file=_SQUAD),
    query("agent", "buyer", id=_ids("agent")),
    query("agent", "agent", "himself", id=_ids("agent", "id = :me")),
    query("agents", "buyer player"),
    query("agents", "buyer", text=_word("agent")),
    query("agents", "buyer", tags=["it"], verified=True),
    in_vain("agents", "buyer", verified=False),
    query("listing", _PARTIES, id=_LISTINGS),
    query("listings", _PARTIES),
    query("listings", _PARTIES, criteria=_SCOUTING, sort="ASKING"),
    query("listingFacets", _PARTIES, criteria=_SCOUTING),
    query("listingPolicyPreview", "seller", policy={"criteria": {"clubCountries": ["ES"]}}),
    query("search", _PARTIES, text=_word("professional")),
    query("marketFigures", _PARTIES, position="CF", currency="EUR"),
    query("marketFigures", "buyer seller", currency="EUR"),
    deal_figures("buyer admin", country="ES"),
    deal_figures("admin", country="ES", position="CF"),
    deal_figures("admin", country="ES", minAge=21, maxAge=25),
    deal_figures("admin", minAge=21, maxAge=25),
    deal_figures("admin", minAge=18),
    deal_figures("admin", position="CF", maxAge=25),
    query("comparableTransfers", "buyer", professionalId=_IN_THEIR_PRIME),
    query("need", "buyer", id=_OWN_NEEDS),
    query("needs", "seller agent player"),
    query("needs", "seller agent", criteria={"positions": ["CF"]}),
    query("ownNeeds", "buyer"),
    in_vain("ownNeeds", "buyer", state="FILLED"),
    query("needSearch", "buyer", needId=_OWN_NEEDS),
    query("needMatches", "buyer", needId=_OWN_NEEDS),
    query("squadMatches", "seller agent club"),
    query("application", "buyer", id=_APPLICATIONS),
    query("applications", "seller agent"),
    in_vain("applications", "player"),
    query("shortlist", "buyer"),
    query("templates", "buyer"),
    query("standardTemplates", "buyer"),
    query("deal", "buyer seller agent admin", "open", id=_OPEN),
    query("deal", "buyer agent player admin", "registered", id=_REGISTERED),
    query("deals", "buyer seller club agent player admin"),
    *(query("deals", "buyer agent", box=box) for box in ("WORK_OWED", "WAITING", "FINISHED")),
    query("deals", _PARTIES, box="AGREED"),
    query("deals", "buyer", box="DRAFTS"),
    in_vain("deals", "admin", box="DRAFTS"),
    in_vain("deals", "buyer admin", box="TRAY"),
    in_vain("deals", "admin", box="WORK_OWED"),
    query("deals", "admin", box="WAITING"),
    query("deals", _PARTIES, professionalId=_own_deals("true", "deal.professional_id")),
    query("offer", "buyer agent", id=_OFFERS),
    query("entries", "buyer agent", dealId=_TALKED_OVER, leg="PERSONAL"),
    query("valuation", "buyer", terms=fee(), listingId=_LISTINGS),
    query("valuation", "buyer", terms=fee(), dealId=_OPEN),
    query(
        "bidComparison",
        "club",
        professionalId=_own_deals(
            "owning_club_id = :me AND stage = 'OPEN'", "deal.professional_id"
        ),
    ),
    query("budget", "buyer seller club", currency="GBP"),
    query("ledger", "buyer seller player"),
    query("ledger", "buyer", direction="PAYABLE", outstandingOnly=True),
    query("events", "buyer club agent player admin"),
    query("events", "buyer agent", dealId=_OPEN),
    query("notifications", "buyer seller agent player admin"),
    query("notifications", "buyer admin", unreadOnly=True),
    query("activity", "buyer seller agent admin", newestFirst=True),
    query("activity", "buyer", since="2027-01-10T08:00Z", until="2027-01-10T09:00Z"),
    query("digest", "buyer seller agent"),
    query("webhooks", "buyer"),
    query("webhookDeliveries", "buyer", id=_WEBHOOKS),
    in_vain("webhookDeliveries", "buyer", id=_WEBHOOKS, state="FAILED"),
    in_vain("webhookDeliveries", "buyer", id=_WEBHOOKS, state="PENDING"),
    query("marketEvents", "buyer seller agent"),
)
