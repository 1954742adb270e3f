"""Add rates, regulations and deductions"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "exchange_rate",
        sa.Column("pair", sa.Text(), nullable=False),
        sa.Column("dated", sa.Date(), nullable=False),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("rate", sa.Numeric(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("pair", "dated", name=op.f("exchange_rate_pkey")),
    )
    op.create_index(
        op.f("exchange_rate_by_dated_pair"), "exchange_rate", ["dated", "pair"], unique=False
    )
    op.create_table(
        "regulation",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("competition_id", sa.Uuid(), nullable=True),
        sa.Column("starts_on", sa.Date(), nullable=False),
        sa.Column("enabled", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("figures", postgresql.JSONB(), nullable=False),
        sa.ForeignKeyConstraint(
            ["competition_id"], ["competition.id"], name=op.f("regulation_competition_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("regulation_pkey")),
    )
    op.create_index(
        "one_version_a_day",
        "regulation",
        ["rule", "competition_id", "starts_on"],
        unique=True,
        postgresql_nulls_not_distinct=True,
    )
    op.create_table(
        "deductions",
        sa.Column("deal_id", sa.Uuid(), nullable=False),
        sa.Column("leg", sa.Text(), nullable=False),
        sa.Column("side", sa.Text(), nullable=False),
        sa.Column("entries", postgresql.JSONB(), nullable=False),
        sa.ForeignKeyConstraint(["deal_id"], ["deal.id"], name=op.f("deductions_deal_id_fkey")),
        sa.PrimaryKeyConstraint("deal_id", "leg", "side", name=op.f("deductions_pkey")),
    )
    op.add_column(
        "professional",
        sa.Column("training", postgresql.JSONB(), server_default="[]", nullable=False),
    )
