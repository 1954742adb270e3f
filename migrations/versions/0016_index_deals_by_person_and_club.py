"""Tell from an index alone that a club has no deal for a person"""

from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_index(
        op.f("deal_by_professional_id_acquiring_club_id"),
        "deal",
        ["professional_id", "acquiring_club_id"],
    )
    op.drop_index(op.f("deal_by_professional_id"), "deal")
