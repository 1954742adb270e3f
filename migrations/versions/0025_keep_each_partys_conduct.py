"""Keep each party's conduct"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0025"
down_revision = "0024"

_FILLING = """
    INSERT INTO conduct (deal_id, party_id, on_record_at, ratings, waits)
    SELECT place.deal_id, party_id, on_record_at,
        ARRAY(SELECT rating FROM review
            WHERE deal_id = deal.id AND subject_id = party_id AND stage = 'REGISTERED' ORDER BY id),
        CASE WHEN cardinality(waits) <= 100 THEN waits END
    FROM deal_party AS place JOIN deal ON deal.id = place.deal_id
    LEFT JOIN mandate ON mandate.id = mandate_id,
    LATERAL (SELECT ARRAY(
        SELECT answered_at - sent_at FROM offer
        WHERE deal_id = deal.id AND sent_by <> side
            AND (side = 'ACQUIRING_CLUB' OR (side = 'OWNING_CLUB') = (leg = 'CLUB'))
            AND (mandate.id IS NULL OR confirmed_at <= sent_at)
            AND (answered_at IS NOT NULL
                OR state = 'EXPIRED' AND expires_at - sent_at >= interval '24 hours')
        ORDER BY leg, number) OFFSET 0) AS owed (waits)
    WHERE on_record_at IS NOT NULL AND (mandate.id IS NULL
        OR (stage = 'REGISTERED' OR route = 'MARKET')
            AND (deal.filed_at IS NULL OR agent_of_record_id = party_id))"""


def upgrade() -> None:
    op.create_table(
        "conduct",
        sa.Column("deal_id", sa.Uuid(), sa.ForeignKey("deal.id"), nullable=False),
        sa.Column("party_id", sa.Uuid(), nullable=False),
        sa.Column("on_record_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ratings", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("waits", postgresql.ARRAY(sa.Interval())),
        sa.PrimaryKeyConstraint("deal_id", "party_id"),
    )
    op.execute(_FILLING)
    op.create_index(
        op.f("conduct_by_party_id_on_record_at_deal_id"),
        "conduct",
        ["party_id", "on_record_at", "deal_id"],
        postgresql_include=["ratings", "waits"],
    )
    op.drop_index("deal_party_by_party_id_on_record_at_deal_id")
