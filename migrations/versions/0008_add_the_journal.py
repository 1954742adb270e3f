"""Add the journal"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "arbitrator",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("available", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.ForeignKeyConstraint(["id"], ["seat.id"], name=op.f("arbitrator_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("arbitrator_pkey")),
    )
    op.create_table(
        "entry",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("deal_id", sa.Uuid(), nullable=False),
        sa.Column("leg", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("position", sa.SmallInteger(), nullable=False),
        sa.Column("by_side", sa.Text(), nullable=True),
        sa.Column("by_role", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("asks", sa.Text(), nullable=True),
        sa.Column("step", sa.Text(), nullable=True),
        sa.Column("next_step", sa.Text(), nullable=True),
        sa.Column("offer_id", sa.Uuid(), nullable=True),
        sa.Column("replies_to", sa.Uuid(), nullable=True),
        sa.Column("terms", postgresql.JSONB(), nullable=True),
        sa.Column("deductions", postgresql.JSONB(), nullable=True),
        sa.Column("size", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["deal_id"], ["deal.id"], name=op.f("entry_deal_id_fkey")),
        sa.ForeignKeyConstraint(["offer_id"], ["offer.id"], name=op.f("entry_offer_id_fkey")),
        sa.ForeignKeyConstraint(["replies_to"], ["entry.id"], name=op.f("entry_replies_to_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("entry_pkey")),
    )
    op.create_index(
        op.f("entry_by_deal_id_kind_at"), "entry", ["deal_id", "kind", "at"], unique=False
    )
    op.create_index(
        op.f("entry_by_deal_id_leg_at_position_id"),
        "entry",
        ["deal_id", "leg", "at", "position", "id"],
        unique=False,
    )
    op.create_table(
        "document",
        sa.Column("entry_id", sa.Uuid(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["entry_id"],
            ["entry.id"],
            name=op.f("document_entry_id_fkey"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("entry_id", name=op.f("document_pkey")),
    )
    op.add_column("deal", sa.Column("club_talks", postgresql.JSONB(), nullable=True))
    op.add_column("deal", sa.Column("personal_talks", postgresql.JSONB(), nullable=True))
    op.add_column("deal", sa.Column("instruction", postgresql.JSONB(), nullable=True))
    op.add_column("deal", sa.Column("briefs", postgresql.JSONB(), nullable=True))
    op.add_column("deal", sa.Column("unanswered_since", sa.DateTime(timezone=True), nullable=True))
    op.add_column(
        "deal",
        sa.Column("follow_up_prompts", sa.SmallInteger(), server_default="0", nullable=False),
    )
    op.add_column("deal", sa.Column("warned_of_closing", sa.DateTime(timezone=True), nullable=True))
    op.add_column("deal_party", sa.Column("club_arbitrator_id", sa.Uuid(), nullable=True))
    op.add_column("deal_party", sa.Column("personal_arbitrator_id", sa.Uuid(), nullable=True))
    op.add_column("event", sa.Column("entry_id", sa.Uuid(), nullable=True))
    op.add_column("listing", sa.Column("brief", postgresql.JSONB(), nullable=True))
    op.add_column("offer", sa.Column("concessions", postgresql.JSONB(), nullable=True))
    op.add_column(
        "offer",
        sa.Column("automatic", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.add_column(
        "offer",
        sa.Column("reminded", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.execute(
        """CREATE TRIGGER journal_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON entry
        EXECUTE FUNCTION refuse('A journal is append-only.')"""
    )
