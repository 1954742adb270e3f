"""Add milestones, payments, reviews, templates and agents' profiles"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from app.domain.names import search_keys, words_of

revision = "0007"
down_revision = "0006"

INSTANT = sa.DateTime(timezone=True)
OUTSTANDING = sa.text("state IN ('CLAIMED', 'DUE', 'MARKED')")


def upgrade() -> None:
    _extend_deals()
    _extend_agents()
    _create_payments()
    op.create_table(
        "review",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("deal_id", sa.Uuid(), sa.ForeignKey("deal.id"), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Uuid(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("subject_id", sa.Uuid(), nullable=False),
        sa.Column("rating", sa.SmallInteger(), nullable=False),
        sa.Column("comment", sa.Text(), nullable=True),
        sa.Column("written_at", INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint(
            "deal_id", "author", "subject", name="review_unique_deal_id_author_subject"
        ),
    )
    op.create_table(
        "template",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("club_id", sa.Uuid(), sa.ForeignKey("club.id"), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("leg", sa.Text(), nullable=False),
        sa.Column("terms", postgresql.JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("template_by_club_id", "template", ["club_id"])


def _extend_deals() -> None:
    op.add_column("deal", sa.Column("agent_of_record_id", sa.Uuid(), sa.ForeignKey("agent.id")))
    for name in ("club_milestones", "personal_milestones"):
        op.add_column(
            "deal", sa.Column(name, postgresql.JSONB(), server_default="[]", nullable=False)
        )
    op.add_column("offer", sa.Column("answered_at", INSTANT))
    op.add_column("deal_party", sa.Column("on_record_at", INSTANT))
    op.create_index(
        "deal_party_by_party_id_on_record_at_deal_id",
        "deal_party",
        ["party_id", "on_record_at", "deal_id"],
        postgresql_where="on_record_at IS NOT NULL",
    )


def _extend_agents() -> None:
    for column in (
        sa.Column("sort_name", sa.Text(collation="C")),
        sa.Column("search_keys", postgresql.TSVECTOR()),
        sa.Column("tags", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("availability", sa.Text(), server_default="AVAILABLE", nullable=False),
    ):
        op.add_column("agent", column)
    naming = sa.text(
        "UPDATE agent SET sort_name = :words,"
        " search_keys = array_to_tsvector(CAST(:keys AS text[])) WHERE id = :id"
    )
    connection = op.get_bind()
    for id, name in connection.execute(sa.text("SELECT id, name FROM agent")).all():
        words, keys = " ".join(words_of(name)), search_keys(name)
        connection.execute(naming, {"id": id, "words": words, "keys": keys})
    op.alter_column("agent", "sort_name", nullable=False)
    op.alter_column("agent", "search_keys", nullable=False)
    op.create_index("agent_by_sort_name_id", "agent", ["sort_name", "id"])
    op.create_index(
        "agent_by_availability_sort_name_id", "agent", ["availability", "sort_name", "id"]
    )
    op.create_index("agent_by_search_keys", "agent", ["search_keys"], postgresql_using="gin")
    op.create_index("agent_by_tags", "agent", ["tags"], postgresql_using="gin")
    op.create_index("agent_by_licence", "agent", [sa.text("upper(licence_number)")])


def _create_payments() -> None:
    op.create_table(
        "payment",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("deal_id", sa.Uuid(), sa.ForeignKey("deal.id"), nullable=False),
        sa.Column("leg", sa.Text(), nullable=False),
        sa.Column("offer_id", sa.Uuid(), sa.ForeignKey("offer.id"), nullable=False),
        sa.Column("line_index", sa.SmallInteger(), nullable=False),
        sa.Column("payer_id", sa.Uuid(), sa.ForeignKey("club.id"), nullable=False),
        sa.Column("payee_id", sa.Uuid(), nullable=False),
        sa.Column("amount", sa.Numeric(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("due_on", sa.Date(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("marked_at", INSTANT, nullable=True),
        sa.Column("confirmed_at", INSTANT, nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("payment_by_deal_id_due_on_id", "payment", ["deal_id", "due_on", "id"])
    for party in ("payer", "payee"):
        by_date = [f"{party}_id", "due_on", "id"]
        op.create_index(f"payment_by_{party}_id_due_on_id", "payment", by_date)
        op.create_index(f"outstanding_by_{party}", "payment", by_date, postgresql_where=OUTSTANDING)
