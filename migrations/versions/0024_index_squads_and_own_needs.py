"""Index squads, contracts' ends and a club's needs"""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"

_COPIED: dict[str, sa.Text | sa.Date] = {
    "name": sa.Text(),
    "arabic_name": sa.Text(),
    "sort_name": sa.Text(collation="C"),
    "born_on": sa.Date(),
}


def _each(form: str) -> str:
    return ", ".join(map(form.format, _COPIED))


# Whoever puts a tenure on file holds the person's lock, so his name cannot change meanwhile.
_COPYING = (
    f"""UPDATE tenure SET {_each("person_{0} = {0}")}
        FROM professional WHERE professional.id = professional_id""",
    f"""CREATE FUNCTION take_name() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        SELECT {_each("{}")} INTO {_each("NEW.person_{}")}
        FROM professional WHERE id = NEW.professional_id;
        RETURN NEW; END $$""",
    """CREATE TRIGGER tenure_takes_name BEFORE INSERT ON tenure
        FOR EACH ROW EXECUTE FUNCTION take_name()""",
    f"""CREATE FUNCTION pass_name_on() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE tenure SET {_each("person_{0} = NEW.{0}")} WHERE professional_id = NEW.id;
        RETURN NULL; END $$""",
    f"""CREATE TRIGGER tenures_follow_name AFTER UPDATE OF {_each("{}")} ON professional
        FOR EACH ROW WHEN (({_each("OLD.{}")}) IS DISTINCT FROM ({_each("NEW.{}")}))
        EXECUTE FUNCTION pass_name_on()""",
)
_INDEXES = (
    """CREATE INDEX tenure_by_club_id_until_at ON tenure (club_id, until_at)
        INCLUDE (from_at, professional_id, person_name, person_arabic_name, person_born_on)""",
    "CREATE INDEX squads_by_name ON tenure (club_id, person_sort_name, professional_id, until_at)",
    "CREATE INDEX contracts_by_end ON tenure (until_at) WHERE NOT is_loan AND followed_by IS NULL",
    """CREATE INDEX deals_that_fill_needs ON deal (acquiring_club_id, need_id)
        WHERE need_id IS NOT NULL AND stage = 'REGISTERED'""",
    "DROP INDEX need_by_club_id_created_at_id",
    """CREATE INDEX need_by_club_id_created_at_id ON need (club_id, created_at, id)
        INCLUDE (closed_as, published_at, deadline)""",
)


def upgrade() -> None:
    op.drop_index("tenure_by_club_id_until_at")
    for name, kind in _COPIED.items():
        op.add_column("tenure", sa.Column(f"person_{name}", kind))
    for statement in (*_COPYING, *_INDEXES):
        op.execute(statement)
