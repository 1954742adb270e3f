"""Index the audit trail by time, events by deal and running mandates"""

from alembic import op

revision = "0012"
down_revision = "0011"

_STATEMENTS = (
    "ALTER TABLE audit DROP CONSTRAINT audit_pkey, ADD PRIMARY KEY (at, number)",
    "DROP INDEX audit_by_seat_id_number, mandate_by_agent_id",
    "CREATE INDEX audit_by_seat_id_at_number ON audit (seat_id, at, number)",
    "CREATE INDEX audit_by_action_at_number ON audit (action, at, number)",
    "CREATE INDEX event_by_deal_id ON event (deal_id) WHERE deal_id IS NOT NULL",
    "CREATE INDEX claim_by_party_id ON claim (party_id)",
    """CREATE INDEX mandate_by_agent_id_until_at ON mandate (agent_id, until_at)
        INCLUDE (professional_id, confirmed_at)""",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
