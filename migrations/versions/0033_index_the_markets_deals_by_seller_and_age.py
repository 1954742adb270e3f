"""Index the market's deals by seller and by age"""

import sqlalchemy as sa
from alembic import op

revision = "0033"
down_revision = "0032"

_FILLING = """
    UPDATE deal_party SET seller_id = owning_club_id, born_on = person.born_on
    FROM deal JOIN professional AS person ON person.id = deal.professional_id
    WHERE deal.id = deal_id AND side IS NULL"""
# Whoever writes a place holds the person's lock, so his birth date cannot change meanwhile.
_FOLLOWING = (
    """CREATE FUNCTION take_birth_date() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        NEW.born_on := (SELECT born_on FROM professional WHERE id = NEW.professional_id);
        RETURN NEW; END $$""",
    """CREATE TRIGGER place_takes_birth_date BEFORE INSERT ON deal_party
        FOR EACH ROW WHEN (NEW.side IS NULL) EXECUTE FUNCTION take_birth_date()""",
    """CREATE FUNCTION pass_birth_date_on() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE deal_party SET born_on = NEW.born_on WHERE side IS NULL
            AND deal_id = ANY(ARRAY(SELECT id FROM deal WHERE professional_id = NEW.id));
        RETURN NULL; END $$""",
    """CREATE TRIGGER places_follow_birth_date AFTER UPDATE OF born_on ON professional
        FOR EACH ROW WHEN (OLD.born_on IS DISTINCT FROM NEW.born_on)
        EXECUTE FUNCTION pass_birth_date_on()""",
)
_ADMINS = "party_id = '00000000-0000-0000-0000-000000000001' AND on_market"
_MONTH = sa.text("date_trunc('month', timezone('UTC', updated_at))")
_COUNTED = ["updated_at", "born_on", "position", "filed_at", "professional_id"]


def upgrade() -> None:
    op.add_column("deal_party", sa.Column("seller_id", sa.Uuid()))
    op.add_column("deal_party", sa.Column("born_on", sa.Date()))
    for statement in (_FILLING, *_FOLLOWING):
        op.execute(statement)
    for name, first in (
        ("market_by_seller", "seller_id"),
        ("market_by_birth_year", sa.text("date_part('year', born_on)")),
    ):
        op.create_index(
            name,
            "deal_party",
            [first, _MONTH],
            postgresql_include=_COUNTED,
            postgresql_where=_ADMINS,
        )
