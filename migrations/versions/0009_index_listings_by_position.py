"""Index listings by position"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

# Whoever publishes a listing holds the person's lock, so his position cannot change meanwhile.
_COPYING = (
    """UPDATE listing SET position = professional.position
        FROM professional WHERE professional.id = professional_id""",
    """CREATE FUNCTION take_position() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        NEW.position := (SELECT position FROM professional WHERE id = NEW.professional_id);
        RETURN NEW; END $$""",
    """CREATE TRIGGER listing_takes_position BEFORE INSERT ON listing
        FOR EACH ROW EXECUTE FUNCTION take_position()""",
    """CREATE FUNCTION pass_position_on() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE listing SET position = NEW.position WHERE professional_id = NEW.id;
        RETURN NULL; END $$""",
    """CREATE TRIGGER listings_follow_position AFTER UPDATE OF position ON professional
        FOR EACH ROW WHEN (OLD.position IS DISTINCT FROM NEW.position)
        EXECUTE FUNCTION pass_position_on()""",
)


def upgrade() -> None:
    op.add_column("listing", sa.Column("position", sa.Text(), nullable=True))
    for statement in _COPYING:
        op.execute(statement)
    op.create_index(
        op.f("listing_by_position_published_at_id"),
        "listing",
        ["position", "published_at", "id"],
        postgresql_where="withdrawn_at IS NULL",
    )
