"""Tally the market's deals by birth year"""

import sqlalchemy as sa
from alembic import op

revision = "0034"
down_revision = "0033"

_ADMINS = "'00000000-0000-0000-0000-000000000001'"
_IS_TALLIED = f"{{0}}.party_id = {_ADMINS} AND {{0}}.on_market"
_KEY = (
    "coalesce({0}.position, ''), date_trunc('day', {0}.updated_at, 'UTC'), "
    "coalesce(date_part('year', {0}.born_on), 0)"
)
_ADDING = "INSERT INTO market_tally (position, day, birth_year, change)"
_TALLYING = f"IF {_IS_TALLIED} THEN {_ADDING} VALUES ({_KEY}, {{1}}); END IF"
_FOLLOWING = (
    "CREATE OR REPLACE FUNCTION tally_market() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
    f"{_TALLYING.format('OLD', -1)}; {_TALLYING.format('NEW', 1)}; RETURN NULL; END $$",
    "DROP TRIGGER market_tally_follows_update ON deal_party",
    "CREATE TRIGGER market_tally_follows_update AFTER UPDATE ON deal_party "
    f"FOR EACH ROW WHEN (NEW.party_id = {_ADMINS} AND "
    f"(OLD.on_market, {_KEY.format('OLD')}) <> (NEW.on_market, {_KEY.format('NEW')})) "
    "EXECUTE FUNCTION tally_market()",
    "ALTER TABLE deal_party ENABLE ALWAYS TRIGGER market_tally_follows_update",
)


def upgrade() -> None:
    op.drop_index("places_registered_on_the_market")
    op.create_index(
        "places_registered_on_the_market",
        "deal_party",
        ["party_id", "position", "filed_at"],
        postgresql_include=["updated_at", "born_on", "professional_id"],
        postgresql_where="on_market AND filed_at IS NOT NULL",
    )
    op.execute("TRUNCATE market_tally")
    op.add_column("market_tally", sa.Column("birth_year", sa.SmallInteger(), nullable=False))
    for statement in _FOLLOWING:
        op.execute(statement)
    op.execute(
        f"{_ADDING} SELECT {_KEY.format('place')}, count(*) FROM deal_party AS place "
        f"WHERE {_IS_TALLIED.format('place')} GROUP BY 1, 2, 3 ORDER BY 1, 2"
    )
