"""Index loans by the borrowing club"""

from alembic import op

revision = "0031"
down_revision = "0030"


def upgrade() -> None:
    op.create_index(
        "loans_to_clubs",
        "tenure",
        ["club_id", "until_at"],
        postgresql_include=["from_at", "professional_id"],
        postgresql_where="is_loan",
    )
