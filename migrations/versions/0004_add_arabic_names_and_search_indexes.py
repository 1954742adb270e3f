"""Add Arabic names and search indexes"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("club", "professional"):
        op.add_column(table, sa.Column("arabic_name", sa.Text(), nullable=True))
        op.add_column(table, sa.Column("arabic_keys", postgresql.TSVECTOR(), nullable=True))
        op.drop_index(f"{table}_by_search_keys", table)
        op.create_index(
            f"{table}_by_search_keys",
            table,
            [sa.text("coalesce(search_keys || arabic_keys, search_keys)")],
            postgresql_using="gin",
        )


def downgrade() -> None:
    raise NotImplementedError("Undoing this would lose the Arabic names.")
