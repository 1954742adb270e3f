"""Index seats, invitations and rates, and plan for busy parties"""

from alembic import op

revision = "0013"
down_revision = "0012"

_STATEMENTS = (
    "CREATE INDEX seat_by_created_at_id ON seat (created_at, id) WHERE removed_at IS NULL",
    "CREATE INDEX agents_seats ON seat (party_id) WHERE role = 'AGENT' AND removed_at IS NULL",
    "CREATE INDEX invitation_by_invited_by ON invitation (invited_by)",
    "CREATE INDEX admins_invitations ON invitation (expires_at, id) WHERE by_admin",
    "CREATE INDEX exchange_rate_by_base_dated_pair ON exchange_rate (base, dated, pair)",
    "CREATE INDEX exchange_rate_by_quote_dated_pair ON exchange_rate (quote, dated, pair)",
    "DROP INDEX places_in_live_deals",
    """CREATE INDEX places_in_live_deals ON deal_party (party_id, box, updated_at, deal_id)
        INCLUDE (owes_until) WHERE box <> 'FINISHED'""",
    # As for a party's places: a plan that suits the usual party would read, for each person or
    # deal, the index entries of a busy one's whole history.
    "ALTER TABLE deal ALTER acquiring_club_id SET (n_distinct = 100)",
    "ALTER TABLE deal ALTER owning_club_id SET (n_distinct = 100)",
    "ALTER TABLE event ALTER party_id SET (n_distinct = 200)",
    """DO $$ BEGIN IF EXISTS (TABLE deal) THEN
        ANALYZE deal (acquiring_club_id, owning_club_id), event (party_id); END IF; END $$""",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
