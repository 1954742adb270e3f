"""Add read marks, and who caused each event"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("event", sa.Column("by_seat_id", sa.Uuid(), nullable=True))
    op.add_column("event_counter", sa.Column("at", sa.DateTime(timezone=True), nullable=True))
    op.create_table(
        "read_mark",
        sa.Column("seat_id", sa.Uuid(), nullable=False),
        sa.Column("stream", sa.Text(), nullable=False),
        sa.Column("read_through", sa.BigInteger(), nullable=False),
        sa.Column("also_read", ARRAY(sa.BigInteger()), nullable=False),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"], name=op.f("read_mark_seat_id_fkey")),
        sa.PrimaryKeyConstraint("seat_id", "stream", name=op.f("read_mark_pkey")),
    )
