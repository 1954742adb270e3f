"""Count the open needs from one index"""

from alembic import op

revision = "0032"
down_revision = "0031"


def upgrade() -> None:
    op.drop_index("need_by_published_at_id")
    op.create_index(
        "need_by_published_at_id",
        "need",
        ["published_at", "id"],
        postgresql_include=["club_id", "by_member", "anonymous", "deadline", "closed_as"],
        postgresql_where="closed_as IS NULL",
    )
