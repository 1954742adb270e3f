"""Find a person's contract requests by hash"""

from alembic import op

revision = "0034"
down_revision = "0033"

NAME = "contract_request_by_professional_id"


def upgrade() -> None:
    op.drop_index(NAME)
    op.create_index(NAME, "contract_request", ["professional_id"], postgresql_using="hash")
