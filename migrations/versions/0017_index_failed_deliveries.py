"""Index failed deliveries"""

from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_index(
        "failed_deliveries",
        "delivery",
        ["webhook_id", "event_at", "number", "id"],
        postgresql_where="state = 'FAILED'",
    )
