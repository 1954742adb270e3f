"""Secrets after agreement: conditions, payments, reviews and reputations. Also templates."""

from tests.api.after_agreement.steps import milestones, payments
from tests.support.market import agree, bid, sign
from tests.worlds.cast import TERMS
from tests.worlds.pivots import AMOUNTS, WORDS
from tests.worlds.secret import only_when_varied, secret
from tests.worlds.viewers import ADMINS, AUDITOR, dealers, reading

_CLUBS = dealers("seller", "buyer")
_BUYERS_PAY = dealers("buyer") & reading("FULL")
_PERSONAL_LEG = _BUYERS_PAY | {"sold_player"}
# Cursors and the inbox belong to the party, so each of its negotiators can count its events.
_COUNTS_PERSONAL = dealers("buyer") | {"sold_player"} | ADMINS
_PLAN = {"due_on": "2027-02-01", "responsible": "ACQUIRING_CLUB"}


@secret(_BUYERS_PAY, "buyer", "deals")
async def whether_personal_terms_have_a_condition(cast, varied):
    terms = TERMS["club"](), TERMS["personal"](conditions=[WORDS[1]] * varied)
    deal = await agree(cast.seller, cast.buyer, cast.examined, *terms)
    await sign(cast.buyer, cast.examined, deal)


@secret(_CLUBS | ADMINS, "seller", "deals", "milestones_of_the_clubs", side="seller")
@secret(_COUNTS_PERSONAL, "buyer", "deals", "milestones_of_his", side="sold_player")
@only_when_varied
async def _a_report(cast, side):
    condition, *_ = [each for each in await milestones(cast[side], cast.sale) if each.actions]
    await cast[side].milestone_fail(deal_id=cast.sale, milestone_id=condition, reason=WORDS[1])


@secret(_PERSONAL_LEG, "sold_player", "deals")
async def a_later_personal_condition(cast, varied):
    await cast.buyer.milestone_add(
        deal_id=cast.sale, leg="PERSONAL", title=WORDS[varied], is_condition=varied, **_PLAN
    )


@secret(_CLUBS | ADMINS, "seller", "ledger", "claim_by_his_club", side="seller", leg="CLUB")
@secret(_COUNTS_PERSONAL, "buyer", "ledger", "claim_by_him", side="sold_player", leg="PERSONAL")
@only_when_varied
async def _a_claim(cast, side, leg):
    await cast[side].add_on_claim(deal_id=cast.loan, leg=leg, line_index=1, evidence=WORDS[1])


@secret(_PERSONAL_LEG | AUDITOR, "sold_player", "ledger")
async def whether_his_bonus_arrived(cast, varied):
    (bonus,) = [each for each in await payments(cast.sold_player, cast.loan) if each.state == "DUE"]
    await cast.buyer.payment_mark(payment_id=bonus, note=WORDS[varied])
    if varied:
        await cast.sold_player.payment_dispute(payment_id=bonus, reason=WORDS[1])
    else:
        await cast.sold_player.payment_confirm(payment_id=bonus)


@secret(_CLUBS & reading("FULL"), "buyer", "deals")
async def what_a_review_says(cast, varied):
    said = {"rating": (1, 5)[varied], "comment": WORDS[varied]}
    await cast.seller.review_create(deal_id=cast.loan, subject="ACQUIRING_CLUB", **said)


@secret(_COUNTS_PERSONAL, "buyer", "deals")
@only_when_varied
async def that_he_wrote_a_review(cast):
    await cast.sold_player.review_create(deal_id=cast.loan, subject="ACQUIRING_CLUB", rating=2)


@secret(ADMINS, "suitor", "deals")
@only_when_varied
async def enough_direct_deals_for_a_reputation(cast):
    for _ in range(5):
        offer = await bid(cast.suitor, cast.kept_0)
        await cast.keeper_0.offer_reject(offer_id=offer, reason=WORDS[1])
        await cast.suitor.deal_withdraw(deal_id=offer.deal, reason=WORDS[1])


@secret(dealers("buyer") | AUDITOR, "buyer", "templates", "template_of_a_bid", leg="club")
@secret(_BUYERS_PAY | AUDITOR, "buyer", "templates", "template_of_pay", leg="personal")
@only_when_varied
async def _a_template(cast, leg):
    await cast.buyer.template_create(name=WORDS[1], terms=TERMS[leg](AMOUNTS[1]))
