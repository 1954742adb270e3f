"""Take discarded drafts out of the market's count of deals"""

from alembic import op

revision = "0032"
down_revision = "0031"


def upgrade() -> None:
    op.execute(
        "UPDATE deal_party SET on_market = false FROM deal "
        "WHERE deal.id = deal_id AND on_market AND approached_at IS NULL"
    )
