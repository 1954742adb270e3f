"""Add needs and shortlists"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "announcement",
        sa.Column("subject_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("subject_id", name=op.f("announcement_pkey")),
    )
    op.create_index(op.f("announcement_by_kind_at"), "announcement", ["kind", "at"], unique=False)
    op.create_table(
        "need",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("club_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("search_keys", postgresql.TSVECTOR(), nullable=False),
        sa.Column("criteria", postgresql.JSONB(), nullable=False),
        sa.Column("tests_pay", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("alerts", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("anonymous", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("budget_amount", sa.Numeric(), nullable=True),
        sa.Column("budget_currency", sa.Text(), nullable=True),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=True),
        sa.Column("closed_as", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["club_id"], ["club.id"], name=op.f("need_club_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("need_pkey")),
    )
    op.create_index(
        op.f("need_by_club_id_created_at_id"), "need", ["club_id", "created_at", "id"], unique=False
    )
    op.create_index(
        op.f("need_by_published_at_id"),
        "need",
        ["published_at", "id"],
        unique=False,
        postgresql_where="closed_as IS NULL",
    )
    op.create_index(
        op.f("need_by_search_keys"), "need", ["search_keys"], unique=False, postgresql_using="gin"
    )
    op.create_table(
        "shortlist_entry",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("club_id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("window_told", sa.Date(), nullable=True),
        sa.ForeignKeyConstraint(
            ["club_id"], ["club.id"], name=op.f("shortlist_entry_club_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["professional_id"],
            ["professional.id"],
            name=op.f("shortlist_entry_professional_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("shortlist_entry_pkey")),
        sa.UniqueConstraint(
            "professional_id",
            "club_id",
            name=op.f("shortlist_entry_unique_professional_id_club_id"),
        ),
    )
    op.create_index(
        op.f("shortlist_entry_by_club_id_added_at_id"),
        "shortlist_entry",
        ["club_id", "added_at", "id"],
        unique=False,
    )
    op.create_table(
        "application",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("need_id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("club_id", sa.Uuid(), nullable=True),
        sa.Column("asking_amount", sa.Numeric(), nullable=True),
        sa.Column("asking_currency", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("results", postgresql.JSONB(), nullable=False),
        sa.Column("shortfall", sa.SmallInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("applied_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["club_id"], ["club.id"], name=op.f("application_club_id_fkey")),
        sa.ForeignKeyConstraint(["need_id"], ["need.id"], name=op.f("application_need_id_fkey")),
        sa.ForeignKeyConstraint(
            ["professional_id"], ["professional.id"], name=op.f("application_professional_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("application_pkey")),
    )
    op.create_index(op.f("application_by_club_id"), "application", ["club_id"], unique=False)
    op.create_index(
        op.f("application_by_need_id_shortfall_applied_at_id"),
        "application",
        ["need_id", "shortfall", "applied_at", "id"],
        unique=False,
    )
    op.create_index(
        op.f("application_by_professional_id"), "application", ["professional_id"], unique=False
    )
    op.create_index(
        "one_application",
        "application",
        ["need_id", "professional_id", "club_id"],
        unique=True,
        postgresql_nulls_not_distinct=True,
        postgresql_where="state <> 'WITHDRAWN'",
    )
    op.add_column("deal", sa.Column("need_id", sa.Uuid(), nullable=True))
    op.add_column("deal", sa.Column("taken_up_from", sa.Text(), nullable=True))
    op.create_index(
        op.f("deal_by_need_id"),
        "deal",
        ["need_id"],
        unique=False,
        postgresql_where="need_id IS NOT NULL",
    )
    op.create_foreign_key(op.f("deal_need_id_fkey"), "deal", "need", ["need_id"], ["id"])
    op.add_column("event", sa.Column("stream", sa.Text(), server_default="DEALS", nullable=False))
    op.add_column("event", sa.Column("listing_id", sa.Uuid(), nullable=True))
    op.add_column("event", sa.Column("need_id", sa.Uuid(), nullable=True))
    op.add_column("event", sa.Column("application_id", sa.Uuid(), nullable=True))
    op.add_column(
        "event_counter", sa.Column("stream", sa.Text(), server_default="DEALS", nullable=False)
    )
    for table, key in (("event", ["number"]), ("event_counter", [])):
        op.drop_constraint(op.f(f"{table}_pkey"), table)
        op.create_primary_key(op.f(f"{table}_pkey"), table, ["party_id", "stream", *key])
