"""Put the section first in the index of alerts, so that only digests use it"""

from alembic import op

revision = "0030"
down_revision = "0029"


def upgrade() -> None:
    op.execute("DROP INDEX alerts_by_section")
    op.execute(
        "CREATE INDEX alerts_by_section ON event ((type = 'NEED_MATCHED'), party_id, number) "
        "WHERE stream = 'MARKET'"
    )
