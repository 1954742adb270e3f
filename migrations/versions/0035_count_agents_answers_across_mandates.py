"""Count an agent's answers across his mandates"""

from alembic import op

revision = "0035"
down_revision = "0034"

_WAS_HIS_AGENT = """EXISTS (SELECT FROM mandate
    WHERE agent_id = place.party_id AND professional_id = place.professional_id
        AND {} BETWEEN confirmed_at AND until_at)"""
REFILLING = f"""
    UPDATE conduct SET waits = CASE WHEN cardinality(owed.waits) <= 100 THEN owed.waits END
    FROM deal_party AS place, LATERAL (SELECT ARRAY(
        SELECT answered_at - sent_at FROM offer
        WHERE deal_id = place.deal_id AND sent_by <> side AND leg <> 'CLUB'
            AND {_WAS_HIS_AGENT.format("sent_at")}
            AND {_WAS_HIS_AGENT.format("coalesce(answered_at, expires_at)")}
            AND (answered_at IS NOT NULL
                OR state = 'EXPIRED' AND expires_at - sent_at >= interval '24 hours')
        ORDER BY leg, number) OFFSET 0) AS owed (waits)
    WHERE place.deal_id = conduct.deal_id AND place.party_id = conduct.party_id
        AND mandate_id IS NOT NULL"""


def upgrade() -> None:
    op.execute(REFILLING)
