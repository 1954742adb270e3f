"""Which writes share a statement."""

from uuid import uuid4

from app.db import tables
from app.db.rows import changed_row
from app.db.writes import together


def test_writes_share_a_statement_until_a_table_comes_again():
    deal, old, new = uuid4(), uuid4(), uuid4()
    first, second = together(
        [
            changed_row(tables.deal, deal, {"note": "a"}),
            changed_row(tables.offer, old, {"reason": "b"}),
            changed_row(tables.offer, new, {"reason": "c"}),
        ]
    )
    assert first == (
        "WITH write_0 AS (UPDATE deal SET note=$1::VARCHAR WHERE deal.id = $2::UUID) "
        "UPDATE offer SET reason=$3::VARCHAR WHERE offer.id = $4::UUID",
        ["a", deal, "b", old],
    )
    assert second == ("UPDATE offer SET reason=$1::VARCHAR WHERE offer.id = $2::UUID", ["c", new])
