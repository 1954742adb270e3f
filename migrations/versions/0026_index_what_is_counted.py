"""Let indexes alone count deliveries, open invitations and mandates"""

from alembic import op

revision = "0026"
down_revision = "0025"

_STATEMENTS = (
    """DROP INDEX delivery_by_webhook_id_event_at_number_id, admins_invitations,
        mandate_by_agent_id_until_at""",
    """CREATE INDEX delivery_by_webhook_id_event_at_number_id
        ON delivery (webhook_id, event_at, number, id) INCLUDE (stream, state)""",
    """CREATE INDEX admins_invitations ON invitation (expires_at, id)
        WHERE by_admin AND accepted_at IS NULL""",
    """CREATE INDEX mandate_by_agent_id_until_at ON mandate (agent_id, until_at)
        INCLUDE (id, professional_id, confirmed_at)""",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
