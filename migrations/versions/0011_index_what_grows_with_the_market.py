"""Index what grows with the market"""

from alembic import op

revision = "0011"
down_revision = "0010"

_STATEMENTS = (
    "DROP INDEX tenure_by_club_id",
    "CREATE INDEX deal_by_owning_club_id ON deal (owning_club_id)",
    "CREATE INDEX deal_by_acquiring_club_id ON deal (acquiring_club_id)",
    "CREATE INDEX agreed_deals ON deal (acquiring_club_id) WHERE stage = 'AGREED'",
    """CREATE INDEX places_in_live_deals ON deal_party (party_id, box, updated_at, deal_id)
        WHERE box <> 'FINISHED'""",
    """CREATE INDEX places_that_owe_work ON deal_party (party_id, updated_at, deal_id)
        WHERE owes_until IS NOT NULL""",
    "CREATE INDEX places_with_drafts ON deal_party (party_id, updated_at, deal_id) WHERE has_draft",
    "CREATE INDEX club_by_merged_into ON club (merged_into) WHERE merged_into IS NOT NULL",
    "CREATE INDEX tenure_by_club_id_until_at ON tenure (club_id, until_at)",
    """CREATE INDEX tenure_by_release_disclosed_to ON tenure USING gin (release_disclosed_to)
        WHERE release_disclosed_to <> '{}'""",
    "CREATE INDEX permission_by_club_ids ON permission USING gin (club_ids) WHERE club_ids <> '{}'",
    "CREATE INDEX past_transfer_by_to_club_id ON past_transfer (to_club_id)",
    "CREATE INDEX contract_request_by_club_id ON contract_request (club_id)",
    "CREATE INDEX contract_request_by_tenure_id ON contract_request (tenure_id)",
    "CREATE INDEX contract_request_by_asked_at_id ON contract_request (asked_at, id)",
    # A plan serves every party. Most have a handful of deals, but the admins have all, so the
    # planner must expect many, or it starts from the party when it could start from a deal.
    "ALTER TABLE deal_party ALTER party_id SET (n_distinct = 200)",
    # Not in a new market: plans for a table that is known to be empty scan it.
    "DO $$ BEGIN IF EXISTS (TABLE deal) THEN ANALYZE deal_party (party_id); END IF; END $$",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
