"""Add Arabic names and search indexes"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from app.domain.names import search_keys

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("club", "professional"):
        op.add_column(table, sa.Column("arabic_name", sa.Text(), nullable=True))
        op.add_column(table, sa.Column("arabic_keys", postgresql.TSVECTOR(), nullable=True))
        op.drop_index(f"{table}_by_search_keys", table)
        _renew_keys(table)
        op.create_index(
            f"{table}_by_search_keys",
            table,
            [sa.text("coalesce(search_keys || arabic_keys, search_keys)")],
            postgresql_using="gin",
        )
    _add_indexes()


def _renew_keys(table: str) -> None:
    connection = op.get_bind()
    rows = connection.execute(sa.text(f"SELECT id, name FROM {table}")).all()
    renewing = f"UPDATE {table} SET search_keys = array_to_tsvector(CAST(:keys AS text[]))"
    if values := [{"id": id, "keys": search_keys(name)} for id, name in rows]:
        connection.execute(sa.text(f"{renewing} WHERE id = :id"), values)


def _add_indexes() -> None:
    # A name has some twenty keys, so the usual statistics would know few names.
    op.execute("ALTER INDEX professional_by_search_keys ALTER COLUMN 1 SET STATISTICS 500")
    # Only players have positions.
    op.execute(
        "CREATE STATISTICS professional_roles (mcv) ON profile_type, position FROM professional"
    )
    op.create_index("club_by_country", "club", ["country"], postgresql_include=["id"])
    op.create_index("club_by_competition_id", "club", ["competition_id"])
    public = "listing_audience = 'PUBLIC'"
    op.create_index("clubs_that_list_in_public", "club", ["id"], postgresql_where=public)
    op.create_index("people_who_list_in_public", "professional", ["id"], postgresql_where=public)
    op.create_index(
        "professional_by_position_born_on",
        "professional",
        ["position", "born_on"],
        postgresql_include=["id"],
    )
    op.create_index(
        "professional_by_nationalities", "professional", ["nationalities"], postgresql_using="gin"
    )
    op.create_index(
        "professional_by_profile_type",
        "professional",
        ["profile_type"],
        postgresql_where="profile_type <> 'PLAYER'",
    )
    op.create_index("professional_by_height_cm", "professional", ["height_cm"])
    op.create_index(
        "tenure_by_salary_amount",
        "tenure",
        ["salary_amount"],
        postgresql_where="salary_amount IS NOT NULL",
    )
    op.create_index("past_transfer_by_from_club_id", "past_transfer", ["from_club_id"])
    op.create_index(
        "paid_transfers",
        "past_transfer",
        ["moved_on", "id"],
        postgresql_include=[
            "professional_id",
            "from_club_id",
            "fee_amount",
            "value_amount",
            "currency",
        ],
        postgresql_where="fee_amount > 0",
    )
    op.create_index(
        "listed_people_by_asking",
        "listing",
        ["asking_currency", "asking_amount", "professional_id"],
        postgresql_where="withdrawn_at IS NULL",
    )
    op.execute(
        """ALTER TABLE tenure DROP CONSTRAINT one_holder_at_a_time,
        ADD CONSTRAINT one_holder_at_a_time EXCLUDE USING gist
            (professional_id WITH =, is_loan WITH =, tstzrange(from_at, until_at) WITH &&)
            WHERE (from_at < until_at) DEFERRABLE INITIALLY DEFERRED"""
    )
