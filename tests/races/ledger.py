"""What the database holds about one person, with names for ids, so that rounds compare equal."""

from dataclasses import dataclass

_HIS_DEALS = """WITH his AS (SELECT deal.*, club.name AS buyer FROM deal
    JOIN club ON club.id = acquiring_club_id WHERE professional_id = $1)"""
_DEALS = f"""{_HIS_DEALS} SELECT buyer, coalesce(close_reason, stage), frozen, committed,
    owner_consent, person_consent FROM his ORDER BY buyer"""
_OFFERS = f"""{_HIS_DEALS} SELECT buyer, leg, state, terms::text, lapsed_at IS NOT NULL
    FROM offer JOIN his ON his.id = deal_id ORDER BY buyer, leg, number"""
_BOXES = f"""{_HIS_DEALS} SELECT buyer, side, box
    FROM deal_party JOIN his ON his.id = deal_id ORDER BY buyer, side"""
_EVENTS = f"""{_HIS_DEALS} SELECT
    coalesce(club.name, CASE party_id WHEN $1 THEN 'person' ELSE 'admins' END), type, buyer
    FROM event JOIN his ON his.id = deal_id LEFT JOIN club ON club.id = party_id
    WHERE at >= $2
    ORDER BY 1, number"""
_AUDIT = f"""{_HIS_DEALS} SELECT action, role, buyer, at
    FROM audit LEFT JOIN his ON his.id = deal_id LEFT JOIN seat ON seat.id = seat_id
    WHERE at >= $2 AND (deal_id IS NULL OR buyer IS NOT NULL) ORDER BY number"""


@dataclass
class Ledger:
    deals: list
    offers: list
    boxes: list
    events: list
    audit: list

    @property
    def stages(self):
        """Each buyer's deal: its stage, or why it closed."""
        return {buyer: stage for buyer, stage, *_ in self.deals}

    @property
    def offer_states(self):
        return [state for _, _, state, *_ in self.offers]

    @property
    def actions(self):
        return [action for action, *_ in self.audit]

    def told(self, party):
        return [type for name, type, _ in self.events if name == party]


async def read_ledger(sql, person, since):
    """His deals as they stand, with the events and audit rows written from `since`."""
    async with sql.transaction(isolation="repeatable_read"):
        state = [await sql.fetch(query, person.id) for query in (_DEALS, _OFFERS, _BOXES)]
        events, audit = [await sql.fetch(query, person.id, since) for query in (_EVENTS, _AUDIT)]
    instants = [row["at"] for row in audit]
    assert instants == sorted(instants), f"A change read the clock before its turn: {audit}"
    rows = (*state, events, [row[:-1] for row in audit])
    return Ledger(*([tuple(row) for row in each] for each in rows))
