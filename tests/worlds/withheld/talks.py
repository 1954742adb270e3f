"""Secrets in a deal's journal, and briefs."""

from tests.api.bargaining.steps import agree_procedure, brief, latest
from tests.worlds.cast import TERMS
from tests.worlds.pivots import AMOUNTS, WORDS
from tests.worlds.secret import only_when_varied, secret
from tests.worlds.viewers import ADMINS, AUDITOR, PLAYERS_SIDE, dealers, reading

_CLUBS = dealers("seller", "buyer")
_BUYERS_PAY = dealers("buyer") & reading("FULL")


@secret(_CLUBS | ADMINS, "seller", "deals")
@only_when_varied
async def talk_between_the_clubs(cast):
    on_leg = {"deal_id": cast.deal, "leg": "CLUB"}
    asked = await cast.seller.question_ask(**on_leg, text=WORDS[1])
    await cast.buyer.messages_mark_read(entry_id=asked.entry)
    await cast.buyer.follow_up_send(**on_leg, text=WORDS[1])
    await cast.buyer.document_add(**on_leg, name=WORDS[1], file=WORDS[1])
    await agree_procedure(cast.buyer, cast.seller, cast.deal, cast.judge)


@secret(dealers("buyer") | PLAYERS_SIDE | ADMINS, "player", "deals")
@only_when_varied
async def that_he_talks_with_the_buyer(cast):
    await cast.agent.message_send(deal_id=cast.deal, leg="PERSONAL", text=WORDS[1])


@secret(_CLUBS, "seller", "deals")
async def what_the_clubs_say(cast, varied):
    await cast.seller.message_send(deal_id=cast.deal, leg="CLUB", text=WORDS[varied])


@secret(_BUYERS_PAY | PLAYERS_SIDE, "player", "deals")
async def what_he_says_to_the_buyer(cast, varied):
    await cast.player.question_ask(deal_id=cast.deal, leg="PERSONAL", text=WORDS[varied])
    await cast.player.document_add(
        deal_id=cast.deal, leg="PERSONAL", name=WORDS[varied], file=WORDS[varied]
    )


@secret(PLAYERS_SIDE | ADMINS, "player", "deals")
@only_when_varied
async def advice_and_instruction(cast):
    offer = await latest(cast.agent, cast.deal, "personalLeg")
    await cast.agent.recommendation_give(offer_id=offer, step="REJECT", reasons=WORDS[1])
    await cast.player.instruction_give(deal_id=cast.deal, step="REJECT", offer_id=offer)


@secret(dealers("buyer"), "buyer", "deals", "buyers_brief", leg="CLUB")
@secret(_BUYERS_PAY, "buyer", "deals", "buyers_brief_on_pay", leg="PERSONAL")
async def _brief(cast, varied, leg):
    # Its counters would tell of it, so it is for a currency that nobody offers.
    wishes = brief(1, AMOUNTS[varied], currency="CHF")
    await cast.buyer.brief_set(deal_id=cast.deal, leg=leg, brief=wishes)


@secret(dealers("seller") | AUDITOR, "seller", "listings")
@only_when_varied
async def a_listings_brief(cast):
    wishes = brief(AMOUNTS[1], 1, currency="CHF")
    await cast.seller.listing_brief_set(id=cast.listing_of_player, brief=wishes)


@secret(dealers("seller"), "judge", "deals")
async def a_leg_before_another_admin(cast, varied):
    terms = TERMS["club"](AMOUNTS[varied])
    offer = (await cast.suitor.deal_open(professional_id=cast.in_dispute, terms=terms)).offer
    await agree_procedure(cast.suitor, cast.seller, offer.deal, cast.judge, rounds=1)
