"""Order a leg's current offers by number"""

from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.drop_index("current_offers")
    op.create_index(
        "current_offers", "offer", ["deal_id", "leg", "number"], postgresql_where="is_current"
    )
