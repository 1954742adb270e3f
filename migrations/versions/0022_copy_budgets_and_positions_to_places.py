"""Copy to each place what budgets and market figures need"""

from uuid import UUID

import sqlalchemy as sa
from alembic import op

from app.db.columns import FlowsText, TermsDocument
from app.domain.calendar import FOREVER
from app.domain.deals import Clause, DealStage
from app.domain.finance.flows import STAGES, BudgetedDeal, storable
from app.domain.words import Leg

revision = "0022"
down_revision = "0021"

# For each club's place with an offer that stands, all that its flows depend on.
_BASES = """
    CREATE TEMP TABLE basis AS
    SELECT *, md5(ROW(side, stage, clause, starts_on, is_held, first, last, club, personal)::text)
        AS key
    FROM (
        SELECT place.deal_id, party_id, side, stage, clause, deal.starts_on,
            tenure.id IS NOT NULL AS is_held, tenure.starts_on AS first, tenure.ends_on AS last,
            min(terms::text) FILTER (WHERE leg = 'CLUB') AS club,
            min(terms::text) FILTER (WHERE leg = 'PERSONAL') AS personal,
            min(expires_at) FILTER (WHERE state = 'SENT') AS expires_at
        FROM deal_party AS place JOIN deal ON deal.id = place.deal_id
        JOIN offer ON offer.deal_id = deal.id LEFT JOIN tenure ON tenure.deal_id = deal.id
        WHERE side IN ('OWNING_CLUB', 'ACQUIRING_CLUB')
            AND stage IN ('OPEN', 'AGREED', 'REGISTERED')
            AND is_current AND state IN ('SENT', 'ACCEPTED') AND lapsed_at IS NULL
            AND CASE leg WHEN 'CLUB' THEN deal_type IN ('PERMANENT', 'LOAN')
                ELSE side = 'ACQUIRING_CLUB' END
        GROUP BY place.deal_id, party_id, deal.id, tenure.id
    ) AS standing"""
_FILLING = """
    UPDATE deal_party AS place
    SET professional_id = person.id, position = person.position, filed_at = deal.filed_at,
        seller_id = owning_club_id, born_on = CASE WHEN own.side IS NULL THEN person.born_on END,
        on_market = (route = 'MARKET' AND approached_at IS NOT NULL), flows = valued.flows,
        flows_until = CASE WHEN key IS NOT NULL THEN least(until, expires_at) END
    FROM deal_party AS own JOIN deal ON deal.id = own.deal_id
    JOIN professional AS person ON person.id = deal.professional_id
    LEFT JOIN (basis JOIN valued USING (key)) USING (deal_id, party_id)
    WHERE (own.deal_id, own.party_id) = (place.deal_id, place.party_id)"""
# Whoever writes a place holds the person's lock, so his position and birth date cannot change.
_FOLLOWING = (
    """CREATE TRIGGER place_takes_position BEFORE INSERT ON deal_party
        FOR EACH ROW EXECUTE FUNCTION take_position()""",
    """CREATE OR REPLACE FUNCTION pass_position_on() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE listing SET position = NEW.position WHERE professional_id = NEW.id;
        UPDATE deal_party SET position = NEW.position
            WHERE deal_id = ANY(ARRAY(SELECT id FROM deal WHERE professional_id = NEW.id));
        RETURN NULL; END $$""",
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


def upgrade() -> None:
    for column in (
        sa.Column("professional_id", sa.Uuid()),
        sa.Column("position", sa.Text()),
        sa.Column("on_market", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("filed_at", sa.DateTime(timezone=True)),
        sa.Column("flows", sa.Text()),
        sa.Column("flows_until", sa.DateTime(timezone=True)),
        sa.Column("seller_id", sa.Uuid()),
        sa.Column("born_on", sa.Date()),
    ):
        op.add_column("deal_party", column)
    op.execute(_BASES)
    _value_each_basis()
    for statement in (_FILLING, "DROP TABLE basis, valued", *_FOLLOWING):
        op.execute(statement)
    op.alter_column("deal_party", "professional_id", nullable=False)
    _add_indexes()


def _add_indexes() -> None:
    op.create_index(
        "places_on_the_market",
        "deal_party",
        ["party_id", "position", "updated_at"],
        postgresql_include=["filed_at", "professional_id", "seller_id"],
        postgresql_where="on_market",
    )
    op.create_index(
        "places_registered_on_the_market",
        "deal_party",
        ["party_id", "position", "filed_at"],
        postgresql_include=["updated_at", "born_on", "professional_id"],
        postgresql_where="on_market AND filed_at IS NOT NULL",
    )
    for name, first in (
        ("market_by_seller", "seller_id"),
        ("market_by_birth_year", sa.text("date_part('year', born_on)")),
    ):
        op.create_index(
            name,
            "deal_party",
            [first, sa.text("date_trunc('month', timezone('UTC', updated_at))")],
            postgresql_include=["updated_at", "born_on", "position", "filed_at", "professional_id"],
            postgresql_where="party_id = '00000000-0000-0000-0000-000000000001' AND on_market",
        )
    op.create_index(
        "places_in_budgets",
        "deal_party",
        ["party_id"],
        postgresql_include=["professional_id", "flows_until", "flows"],
        postgresql_where="flows_until IS NOT NULL",
    )
    op.create_index(
        "payrolls",
        "tenure",
        ["club_id"],
        postgresql_include=[
            *("deal_id", "is_loan", "starts_on", "ends_on", "from_at"),
            *("salary_amount", "salary_currency"),
        ],
        postgresql_where="salary_currency IS NOT NULL",
    )


def _value_each_basis() -> None:
    op.execute("CREATE TEMP TABLE valued (key text, flows text, until timestamptz)")
    valued = sa.table("valued", sa.column("key"), sa.column("flows", FlowsText), sa.column("until"))
    connection, terms, rows = op.get_bind(), TermsDocument(), []
    for each in connection.execute(sa.text("SELECT DISTINCT ON (key) * FROM basis")):
        legs = {Leg.CLUB: each.club, Leg.PERSONAL: each.personal}
        deal = BudgetedDeal(
            UUID(int=0),
            each.side == "ACQUIRING_CLUB",
            STAGES[DealStage(each.stage)],
            each.clause and Clause(each.clause),
            each.starts_on,
            {leg: terms.from_stored(stored) for leg, stored in legs.items() if stored},
            (each.first, each.last) if each.is_held else None,
        )
        rows.append({"key": each.key, **storable(deal, FOREVER)._asdict()})
    if rows:
        connection.execute(valued.insert(), rows)
    op.execute("ANALYZE basis, valued")
