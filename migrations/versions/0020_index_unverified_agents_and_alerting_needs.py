"""Index unverified agents and alerting needs"""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"

_IS_SEATED = "EXISTS (SELECT FROM seat WHERE party_id = agent.id AND removed_at IS NULL)"
# A party's seats change only under its lock, so no two of these run at once for one agent.
_VERIFYING = (
    f"UPDATE agent SET verified = {_IS_SEATED}",
    f"""CREATE FUNCTION mark_agent() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE agent SET verified = {_IS_SEATED} WHERE id = NEW.party_id;
        RETURN NULL; END $$""",
    """CREATE TRIGGER agent_follows_seats AFTER INSERT OR UPDATE OF removed_at ON seat
        FOR EACH ROW WHEN (NEW.role = 'AGENT') EXECUTE FUNCTION mark_agent()""",
)
_ADMITTED_BY = """
    CREATE FUNCTION admitted_by(criteria jsonb, stored_as text, criterion text) RETURNS jsonb
    LANGUAGE sql IMMUTABLE RETURN CASE
        WHEN criteria -> 'preferred' ? criterion THEN '["*"]'
        ELSE coalesce(nullif(criteria -> stored_as, '[]'), '["*"]') END"""


def upgrade() -> None:
    op.add_column(
        "agent", sa.Column("verified", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    for statement in (*_VERIFYING, _ADMITTED_BY):
        op.execute(statement)
    op.drop_index("agents_seats")
    op.create_index(
        "unverified_agents", "agent", ["sort_name", "id"], postgresql_where="NOT verified"
    )
    op.create_index(
        "alerting_needs",
        "need",
        [
            sa.text("admitted_by(criteria, 'positions', 'POSITION')"),
            sa.text("admitted_by(criteria, 'nationalities', 'NATIONALITY')"),
        ],
        postgresql_using="gin",
        postgresql_with={"fastupdate": "off"},
        postgresql_where="alerts AND closed_as IS NULL",
    )
