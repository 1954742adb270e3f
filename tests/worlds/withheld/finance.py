"""Secrets behind net statements, solidarity estimates and the regulations' warnings."""

from datetime import timedelta
from uuid import UUID

from tests.support.market import TODAY
from tests.worlds.cast import keeper_with
from tests.worlds.pivots import AMOUNTS, WORDS
from tests.worlds.secret import only_when_varied, secret
from tests.worlds.viewers import ADMINS, CLUBS, NOBODY, PLAYERS_SIDE, dealers, reading, staff

_BUYERS = dealers("buyer")
_SECRETIVE = keeper_with("CONTRACT", "NOBODY")
_UNVALUED = keeper_with("VALUATION", "NOBODY")


@secret(dealers("seller"), "seller", "deals", "sellers_deductions", side="seller", leg="CLUB")
@secret(_BUYERS, "buyer", "deals", "buyers_deductions", side="buyer", leg="CLUB")
@secret(PLAYERS_SIDE, "player", "deals", "agents_deductions", side="agent", leg="PERSONAL")
@secret(_BUYERS & reading("FULL"), "buyer", "deals", "buyers_tax", side="buyer", leg="PERSONAL")
async def _deductions(cast, varied, side, leg):
    deduction = {"label": WORDS[varied], "percent": ("10", "45")[varied]}
    await cast[side].deductions_set(deal_id=cast.deal, leg=leg, deductions=[deduction])


@secret(ADMINS, "hider_NOBODY", "deals")
async def training_of_a_hidden_player(cast, varied):
    spell = {"clubName": WORDS[varied], "startsOn": "2012-07-01"}
    training = [spell | {"endsOn": ("2015-06-30", "2021-06-30")[varied]}]
    await cast.hider_NOBODY.professional_update(
        professional_id=cast.hidden_NOBODY, changes={"training": training}
    )


@secret(NOBODY, f"keeper_{_SECRETIVE}", "deals")
@only_when_varied
async def a_move_some_weeks_ago(cast):
    # Only an import writes these.
    await cast.sql.execute(
        """INSERT INTO past_transfer
               (id, professional_id, moved_on, season, to_club_id, currency, source_id)
           VALUES ($1, $1, $2, '2026/27', $3, 'EUR', 'secret')""",
        UUID(cast[f"kept_{_SECRETIVE}"].id),
        TODAY - timedelta(weeks=3),
        UUID(cast[f"keeper_{_SECRETIVE}"].id),
    )


async def _paid_move(cast, keeper, fee, value):
    await cast.sql.execute(
        """INSERT INTO past_transfer (id, professional_id, moved_on, season, from_club_id,
               fee_amount, value_amount, currency, source_id)
           VALUES (md5($5)::uuid, $1, '2024-07-01', '2024/25', $2, $3, $4, 'EUR', $5)""",
        UUID(cast[f"kept_{keeper}"].id),
        UUID(cast.seller.id),
        fee,
        value,
        f"paid {keeper} {value is None}",
    )


@secret(NOBODY, f"keeper_{_SECRETIVE}", "marketFigures")
async def a_fee_of_a_withheld_move(cast, varied):
    await _paid_move(cast, _SECRETIVE, AMOUNTS[varied], None)


@secret(NOBODY, f"keeper_{_UNVALUED}", "professionals")
async def his_value_at_a_past_move(cast, varied):
    await _paid_move(cast, _UNVALUED, AMOUNTS[0], AMOUNTS[varied])


@secret(staff(*CLUBS) | ADMINS, "seller", "deals")
async def a_minor_who_fills_the_buyers_squad(cast, varied):
    # With this limit, every offer's warning says how large the squad would be.
    figures = [{"name": "maxPlayers", "value": "0"}]
    await cast.admin.regulation_set(rule="SQUAD_SIZE", figures=figures, starts_on="2000-01-01")
    if varied:
        await cast.market.record("Youngster", cast.buyer, bornOn="2011-02-03")
