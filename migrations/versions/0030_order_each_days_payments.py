"""Order each day's payments by their deals and lines"""

from alembic import op

revision = "0030"
down_revision = "0029"

OUTSTANDING = "state IN ('CLAIMED', 'DUE', 'MARKED')"


def upgrade() -> None:
    op.drop_index("payment_by_deal_id_due_on_id")
    op.create_index("payments_by_deal", "payment", ["deal_id", "due_on", "leg", "line_index", "id"])
    for party in ("payer", "payee"):
        op.drop_index(f"payment_by_{party}_id_due_on_id")
        op.drop_index(f"outstanding_by_{party}")
        columns = [f"{party}_id", "due_on", "deal_id", "leg", "line_index", "id"]
        op.create_index(f"payments_by_{party}", "payment", columns)
        op.create_index(f"outstanding_by_{party}", "payment", columns, postgresql_where=OUTSTANDING)
