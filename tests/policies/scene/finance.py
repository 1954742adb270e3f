"""Deductions, past moves, and what the admins keep for the regulations."""

from datetime import date

from tests.support.market import agree_alone, register, wages

_IMPORTED_MOVE = """INSERT INTO past_transfer
    (id, professional_id, moved_on, season, from_club_id, to_club_id, fee_amount, value_amount,
        currency, source_id)
    VALUES (gen_random_uuid(), $1, $2, '2026/27', $3, $4, 8, 6, 'EUR', gen_random_uuid())"""


async def add_to(stage):
    for add in (_deductions, _past_moves, _reference_data):
        await add(stage)


async def _deductions(stage):
    for who, deal, leg in (
        ("seller", "talks", "CLUB"),
        ("buyer", "talks", "CLUB"),
        ("buyer", "talks", "PERSONAL"),
        ("player", "talks", "PERSONAL"),
        ("rival", "direct", "CLUB"),
    ):
        entries = [{"label": who, "percent": "10"}]
        await stage[who].deductions_set(deal_id=stage[deal], leg=leg, deductions=entries)


async def _past_moves(stage):
    await stage.add_person("renewed", "seller")
    seller, renewed = stage["seller"], stage["renewed"]
    await register(seller, renewed, await agree_alone(seller, renewed, wages(dealType="RENEWAL")))
    outside = stage["outside"].id
    for name, day, to_club_id in (
        ("player", date(2020, 7, 1), None),
        ("player", date(2027, 2, 1), outside),
        ("club0_player", date(2020, 7, 1), outside),
        ("club1_player", date(2020, 7, 1), None),
        ("secret", date(2020, 7, 1), None),
    ):
        from_club_id = None if name == "secret" else seller.id
        await stage.sql.execute(_IMPORTED_MOVE, stage[name].id, day, from_club_id, to_club_id)


async def _reference_data(stage):
    admin = stage.admin
    league = stage.keep("league", (await admin.competition_create(name="League")).competition)
    await admin.club_competition_set(club_id=stage["seller"], competition_id=league)
    await admin.regulation_set(rule="LOAN_CAP", enabled=False)
    rate = {"base": "EUR", "quote": "GBP", "rate": "0.85", "dated": "2027-01-01"}
    await admin.exchange_rates_load(rates=[rate])
