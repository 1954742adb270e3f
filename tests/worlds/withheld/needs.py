"""Secrets about needs, their candidates, alerts and shortlists."""

from tests.api.needs.steps import put_forward, save, seek
from tests.support.market import fee
from tests.worlds.cast import keeper_with
from tests.worlds.pivots import WORDS
from tests.worlds.secret import only_when_varied, secret
from tests.worlds.viewers import AUDITOR, EVERYONE, dealers, reading, staff

_SPORTING = reading("SPORTING")
_PAY_SHOWN = keeper_with("SALARY", "CLUBS")
_ROSTER = {"player", "unreached_player", "agent"}


@secret(staff("buyer") & _SPORTING | AUDITOR, "buyer", "ownNeeds")
@only_when_varied
async def a_saved_search(cast):
    await save(cast.buyer, WORDS[1], positions=["GK"])


@secret(AUDITOR, "suitor", "ownNeeds")
async def the_club_behind_an_anonymous_need(cast, varied):
    # A need's id depends on its author's key, so the same one changes hands.
    need = await seek(cast.suitor, anonymous=True)
    if varied:
        await cast.sql.execute(
            "UPDATE need SET club_id = $2 WHERE id = $1", need.id, cast.keeper_0.id
        )


@secret(EVERYONE - _ROSTER & _SPORTING, "buyer", "needs")
@only_when_varied
async def an_anonymous_need_of_his_own_club(cast):
    await seek(cast.seller, WORDS[1], anonymous=True)


@secret(dealers("seller", "buyer") | AUDITOR, "buyer", "ownNeeds")
@only_when_varied
async def a_player_whom_his_club_offers(cast):
    await put_forward(cast.seller, cast.need, cast.unreached_player, note=WORDS[1])


@secret(dealers("buyer") | AUDITOR, "buyer", "ownNeeds")
@only_when_varied
async def a_player_who_nominates_himself(cast):
    await put_forward(cast.leaver, cast.need, cast.leaver)


@secret(dealers("buyer") | AUDITOR, "buyer", "deals")
@only_when_varied
async def a_draft_that_takes_a_candidate_up(cast):
    await cast.buyer.application_take_up(id=cast.application, terms=fee(), draft=True)


@secret(dealers("buyer") & reading("FULL"), "buyer", "ownNeeds")
async def whether_a_candidate_meets_a_test_of_pay(cast, varied):
    keeper, kept = cast[f"keeper_{_PAY_SHOWN}"], cast[f"kept_{_PAY_SHOWN}"]
    application = await put_forward(keeper, cast.need_of_pay, kept)
    results = '[{"criterion": "SALARY", "verdict": "%s", "required": false}]'
    await cast.sql.execute(
        "UPDATE application SET results = $2 WHERE id = $1",
        application.id,
        results % ("MET", "MISSED")[varied],
    )


@secret(staff("buyer") | AUDITOR, "buyer", "shortlist")
@only_when_varied
async def a_shortlist(cast):
    await cast.buyer.shortlist_add(professional_id=cast.player, note=WORDS[1])
