"""Tally the market's deals, and index the board by position"""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"

_ADMINS = "'00000000-0000-0000-0000-000000000001'"
_IS_TALLIED = f"{{0}}.party_id = {_ADMINS} AND {{0}}.on_market"
_KEY = (
    "coalesce({0}.position, ''), date_trunc('day', {0}.updated_at, 'UTC'), "
    "coalesce(date_part('year', {0}.born_on), 0)"
)
_ADDING = "INSERT INTO market_tally (position, day, birth_year, change)"
_TALLYING = f"IF {_IS_TALLIED} THEN {_ADDING} VALUES ({_KEY}, {{1}}); END IF"
_EACH_PLACE = "FOR EACH ROW WHEN ({}) EXECUTE FUNCTION tally_market()"
_TRIGGERS = {
    "INSERT": _EACH_PLACE.format(_IS_TALLIED.format("NEW")),
    "UPDATE": _EACH_PLACE.format(
        f"NEW.party_id = {_ADMINS} AND "
        f"(OLD.on_market, {_KEY.format('OLD')}) <> (NEW.on_market, {_KEY.format('NEW')})"
    ),
    "DELETE": _EACH_PLACE.format(_IS_TALLIED.format("OLD")),
    "TRUNCATE": "EXECUTE FUNCTION empty_tally(market_tally)",
}
# Whoever saves a new need holds its club's lock, so its membership cannot change meanwhile.
_FOLLOWING_MEMBERSHIP = (
    "UPDATE need SET by_member = is_member FROM club WHERE club.id = club_id",
    """CREATE FUNCTION take_membership() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        NEW.by_member := (SELECT is_member FROM club WHERE id = NEW.club_id);
        RETURN NEW; END $$""",
    """CREATE TRIGGER need_takes_membership BEFORE INSERT OR UPDATE OF club_id ON need
        FOR EACH ROW EXECUTE FUNCTION take_membership()""",
    """CREATE FUNCTION pass_membership_on() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE need SET by_member = NEW.is_member WHERE club_id = NEW.id;
        RETURN NULL; END $$""",
    """CREATE TRIGGER needs_follow_membership AFTER UPDATE OF is_member ON club
        FOR EACH ROW WHEN (OLD.is_member <> NEW.is_member) EXECUTE FUNCTION pass_membership_on()""",
)


def upgrade() -> None:
    _tally_the_market()
    op.add_column(
        "need", sa.Column("by_member", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    for statement in _FOLLOWING_MEMBERSHIP:
        op.execute(statement)
    op.create_index(
        "needs_by_position",
        "need",
        [sa.text("""coalesce(criteria -> 'positions', '["*"]')""")],
        postgresql_using="gin",
        postgresql_with={"fastupdate": "off"},
        postgresql_where="closed_as IS NULL",
    )


def _tally_the_market() -> None:
    op.create_table(
        "market_tally",
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("day", sa.DateTime(timezone=True), nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
        sa.Column("birth_year", sa.SmallInteger(), nullable=False),
    )
    op.create_index("market_tally_by_position_day", "market_tally", ["position", "day"])
    op.execute(
        "CREATE FUNCTION tally_market() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"{_TALLYING.format('OLD', -1)}; {_TALLYING.format('NEW', 1)}; RETURN NULL; END $$"
    )
    for event, rest in _TRIGGERS.items():
        name = f"market_tally_follows_{event.lower()}"
        op.execute(f"CREATE TRIGGER {name} AFTER {event} ON deal_party {rest}")
        # Also for a session that has switched triggers off.
        op.execute(f"ALTER TABLE deal_party ENABLE ALWAYS TRIGGER {name}")
    op.execute(
        f"{_ADDING} SELECT {_KEY.format('place')}, count(*) FROM deal_party AS place "
        f"WHERE {_IS_TALLIED.format('place')} GROUP BY 1, 2, 3 ORDER BY 1, 2"
    )
