"""Secrets about deals: that they exist, and what is said on a leg."""

from tests.api.negotiation.stories import let_talk
from tests.support.market import agree, agree_alone, bid, fee, free, personal_offer, wages
from tests.worlds.cast import TERMS
from tests.worlds.pivots import AMOUNTS, WORDS
from tests.worlds.secret import only_when_varied, secret
from tests.worlds.viewers import ADMINS, AUDITOR, PLAYERS_SIDE, dealers, reading

_CLUB_LEG = dealers("seller", "buyer")
_PERSONAL_LEG = dealers("buyer") & reading("FULL") | PLAYERS_SIDE


def _said(leg, varied):
    extra = {"other": {"description": WORDS[varied]}}
    return TERMS[leg](AMOUNTS[varied], extra, conditions=[WORDS[varied]])


async def _open_offer(cast, leg):
    deal = await cast.buyer.deal(cast.deal, f"leg: {leg}Leg {{ latestOffer {{ id }} }}")
    return deal.leg.latest_offer


@secret(_CLUB_LEG, "seller", "deals", "club_terms", leg="club")
@secret(_PERSONAL_LEG, "player", "deals", "personal_terms", leg="personal")
async def _terms(cast, varied, leg):
    await cast.buyer.offer_revise(
        offer_id=await _open_offer(cast, leg),
        terms=_said(leg, varied),
        expires_at=("2027-01-13T00:00Z", "2027-01-15T00:00Z")[varied],
    )


@secret(_CLUB_LEG | ADMINS, "seller", "deals", "club_rounds", leg="club", other="seller")
# Events and the inbox belong to the party, so each of its negotiators can count these.
@secret(
    dealers("buyer") | PLAYERS_SIDE | ADMINS,
    "player",
    "deals",
    "personal_rounds",
    leg="personal",
    other="player",
)
@only_when_varied
async def _rounds(cast, leg, other):
    offer = await _open_offer(cast, leg)
    for side in (cast[other], cast.buyer):
        offer = (await side.offer_counter(offer_id=offer, terms=TERMS[leg](9_000_000))).offer
    await cast[other].offer_mark_seen(offer_id=offer)


@secret(dealers("seller") | AUDITOR, "seller", "deals", "sellers_draft", leg="club", side="seller")
@secret(PLAYERS_SIDE | AUDITOR, "agent", "deals", "players_draft", leg="personal", side="player")
@only_when_varied
async def _draft(cast, leg, side):
    offer = await _open_offer(cast, leg)
    await cast[side].offer_counter(offer_id=offer, terms=_said(leg, True), draft=True)


@secret(dealers("buyer") & reading("FULL"), "buyer", "deals")
async def the_terms_of_the_buyers_draft(cast, varied):
    offer = await _open_offer(cast, "personal")
    await cast.buyer.offer_revise(offer_id=offer, terms=_said("personal", varied), draft=True)


@secret(dealers("rival") | AUDITOR, "rival", "deals")
@only_when_varied
async def a_deal_that_is_only_a_draft(cast):
    await bid(cast.rival, cast.unreached_player, draft=True)


@secret(_CLUB_LEG, "buyer", "deals")
async def the_owning_clubs_reasons(cast, varied):
    offer = await bid(cast.buyer, cast.player)
    await let_talk(cast.seller, offer.deal)
    await cast.seller.offer_reject(offer_id=offer, reason=WORDS[varied])
    await cast.seller.consent_refuse(deal_id=offer.deal, gate="OWNING_CLUB", reason=WORDS[varied])


async def _personal_talks(cast):
    deal = await let_talk(cast.seller, (await bid(cast.buyer, cast.player)).deal)
    return await personal_offer(cast.buyer, deal)


@secret(_PERSONAL_LEG, "buyer", "deals")
async def the_persons_reasons(cast, varied):
    offer = await _personal_talks(cast)
    await cast.player.offer_reject(offer_id=offer, reason=WORDS[varied])
    await cast.player.consent_refuse(deal_id=offer.deal, gate="PROFESSIONAL", reason=WORDS[varied])


@secret(_PERSONAL_LEG, "player", "deals")
async def the_reason_for_leaving_personal_talks(cast, varied):
    offer = await _personal_talks(cast)
    await cast.buyer.deal_withdraw(deal_id=offer.deal, reason=WORDS[varied])


@secret(PLAYERS_SIDE, "bidder", "deals")
async def personal_terms_beside_a_referred_club_leg(cast, varied):
    await personal_offer(cast.bidder, cast.referred_deal, _said("personal", varied))


@secret(dealers("seller") | ADMINS, "bidder", "professionals")
@only_when_varied
async def a_disclosure_to_another_deal(cast):
    await cast.seller.disclosure_set(deal_id=cast.referred_deal, data_type="SALARY", disclosed=True)


@secret(dealers("seller") | ADMINS, "seller", "deals")
@only_when_varied
async def a_trayed_bid(cast):
    await bid(cast.suitor, cast.player, fee(1), listing_id=cast.listing_of_player)


@secret(dealers("seller") | PLAYERS_SIDE | ADMINS, "agent", "deals")
@only_when_varied
async def a_direct_deal(cast):
    await cast.seller.offer_accept(offer_id=await bid(cast.suitor, cast.player))


@secret(dealers("seller") | ADMINS, "seller", "deals")
@only_when_varied
async def a_deal_that_has_not_reached_him(cast):
    offer = await bid(cast.suitor, cast.unreached_player)
    await cast.seller.offer_counter(offer_id=offer, terms=fee(AMOUNTS[1]))


@secret(dealers("buyer") | ADMINS, "buyer", "deals")
@only_when_varied
async def an_approach_that_his_club_is_not_told_of(cast):
    await bid(cast.leaver, cast.leaver, free(), acquiring_club_id=cast.buyer.id)


@secret(dealers("buyer") | ADMINS, "buyer", "deals")
@only_when_varied
async def the_state_of_a_free_move(cast):
    await cast.leaver.offer_counter(offer_id=cast.free_offer, terms=free())


@secret(dealers("seller") | ADMINS, "promised", "deals")
@only_when_varied
async def that_he_has_agreed_a_move(cast):
    await agree_alone(cast.suitor, cast.promised, free())


@secret(dealers("seller") | ADMINS, "seller", "deals")
async def the_winner_that_overtook(cast, varied):
    winner, start = (cast.suitor, cast.bidder)[varied], ("2027-01-20", "2027-01-25")[varied]
    terms = (make(AMOUNTS[varied], startsOn=start) for make in (fee, wages))
    await agree(cast.seller, winner, cast.sought, *terms)


@secret(dealers("buyer") & reading("FULL"), "signing", "deals")
async def the_personal_terms_of_an_agreed_deal(cast, varied):
    await agree(cast.seller, cast.buyer, cast.signing, fee(), _said("personal", varied))


@secret(dealers("rival"), "rival", "deals")
async def an_offer_that_waits_for_a_club_to_join(cast, varied):
    await bid(cast.rival, cast.outsiders_player, _said("club", varied))
