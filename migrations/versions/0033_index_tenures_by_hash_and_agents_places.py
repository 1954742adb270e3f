"""Find a person, his tenures and his permissions by hash, and index the agents' places"""

from alembic import op

revision = "0033"
down_revision = "0032"

BY_PERSON = (
    ("contracts", "tenure", "NOT is_loan"),
    ("loans", "tenure", "is_loan"),
    ("permission_by_professional_id", "permission", None),
)


def upgrade() -> None:
    op.drop_index("loans")
    op.drop_index("permission_by_professional_id")
    op.create_index("professional_by_id", "professional", ["id"], postgresql_using="hash")
    for name, table, rows in BY_PERSON:
        op.create_index(
            name, table, ["professional_id"], postgresql_using="hash", postgresql_where=rows
        )
    op.create_index(
        "agents_places",
        "deal_party",
        ["party_id"],
        postgresql_include=["mandate_id", "deal_id", "box", "owes_until"],
        postgresql_where="mandate_id IS NOT NULL AND side = 'PROFESSIONAL'",
    )
