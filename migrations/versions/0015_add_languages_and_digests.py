"""Add the language of emails, and digests"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_WITH_LANGUAGE = ("seat", "claim", "outbox")


def upgrade() -> None:
    for table in _WITH_LANGUAGE:
        op.add_column(table, sa.Column("language", sa.Text(), nullable=False, server_default="en"))
    op.create_index(op.f("seat_by_user_id"), "seat", ["user_id"])
    op.add_column("outbox", sa.Column("link", sa.Text(), nullable=True))
    op.create_table(
        "digest",
        sa.Column("seat_id", sa.Uuid(), nullable=False),
        sa.Column("every", sa.Text(), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("told_through", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("leased_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("attempts", sa.SmallInteger(), nullable=False, server_default="0"),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"], name=op.f("digest_seat_id_fkey")),
        sa.PrimaryKeyConstraint("seat_id", name=op.f("digest_pkey")),
    )
    op.create_index(
        "digest_by_turn",
        "digest",
        [sa.text("greatest(due_at, leased_until)")],
        postgresql_where="due_at IS NOT NULL",
    )
