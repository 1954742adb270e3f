"""Note each webhook's key"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("webhook", sa.Column("credential_id", sa.Uuid(), nullable=True))
    op.create_index("webhook_by_credential_id", "webhook", ["credential_id"])
