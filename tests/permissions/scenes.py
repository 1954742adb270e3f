"""The states in which mutations are tried. Each notes on the world the ids that it makes."""

import pyotp

from tests.api.accounts.steps import ADDRESS, claim, join, listed, mailed_token, reset_token
from tests.api.after_agreement.steps import add_on, milestones, payments
from tests.api.bargaining.steps import agree_procedure, leg_of
from tests.api.needs.steps import put_forward, save, seek
from tests.api.webhooks.receiving import URL, hook, log, queue
from tests.support.market import (
    accept_both_legs,
    agree,
    bid,
    fee,
    free,
    loan,
    personal_offer,
    register,
    sign,
    wages,
)

SECRET = "MERCATO2" * 4


def _note(w, offer):
    w.offer, w.deal = offer.id, offer.deal.id


async def start(w):
    """The world as it was built."""


async def seated(w):
    w.seat = (await join(w.market, w.seller, "SCOUT")).id


async def reset_asked(w):
    await seated(w)
    w.token = await reset_token(w.market, w.sql)


async def totp_begun(w):
    await w.sql.execute("UPDATE seat SET totp_secret = $1 WHERE password_hash IS NOT NULL", SECRET)
    w.code = pyotp.TOTP(SECRET).at(w.clock.now)


async def seatless(w):
    w.record = (await w.market.record("Youth Player", w.seller)).id
    w.new_agent = (await w.admin.agent_create(name="New Agent")).agent.id


async def unkept(w):
    w.record = (await w.market.record("Free Agent")).id


async def staff_invited(w):
    w.token = (await w.seller.invite_create(email=ADDRESS, role="SCOUT")).token
    w.invitation = (await listed(w.seller, "invitations", "id"))[0].id


async def owner_invited(w):
    await w.admin.club_owner_replace(club_id=w.seller, email=ADDRESS, reason="Sold.")
    w.invitation = (await listed(w.admin, "invitations", "id"))[0].id


async def signed_up(w):
    await w.market.anonymous.sign_up(email=ADDRESS, claim={"clubId": w.shadow})
    w.token = await mailed_token(w.sql)


async def claimed(w):
    w.claim = (await claim(w.market, w.sql, clubId=w.shadow)).id


async def window_open(w):
    w.window = (await w.admin.query("{ windows { id } }")).windows[0].id


async def regulated(w):
    w.competition = (await w.admin.competition_create(name="League")).competition.id
    w.regulation = (await w.admin.regulation_set(rule="SQUAD_SIZE")).regulation.id


async def end_proposed(w):
    await w.seller.contract_end_propose(professional_id=w.player)


async def contract_stated(w):
    contract = {"clubId": w.buyer.id, "endsOn": "2032-06-30"}
    stated = await w.buyer.contract_record(professional_id=w.player, contract=contract)
    w.request = stated.request.id


async def unattached(w):
    await end_proposed(w)
    await w.player.contract_end_confirm(professional_id=w.player)


async def unconfirmed(w):
    """Only an import leaves someone so."""
    await unattached(w)
    await unkept(w)
    await w.sql.execute(
        "UPDATE professional SET vouched = false WHERE id = ANY($1)", [w.player.id, w.record]
    )


async def permitted(w):
    w.permission = (await w.seller.permission_grant(professional_id=w.player)).permission.id


async def clause_shown(w):
    await w.player.release_clause_disclose(professional_id=w.player, club_id=w.buyer)


def _mandate_proposed_by(proposer):
    async def scene(w):
        await w.player.mandate_end(id=w.agent.mandate)
        terms = {"professional_id": w.player, "agent_id": w.agent, "ends_on": "2028-06-30"}
        w.mandate = (await getattr(w, proposer).mandate_propose(**terms)).mandate.id

    return scene


agent_asks, person_asks = map(_mandate_proposed_by, ("agent", "player"))


async def club_lists(w):
    await regulated(w)
    w.listing = (await w.seller.listing_publish(professional_id=w.player)).listing.id


async def he_lists(w):
    await unattached(w)
    w.listing = (await w.player.listing_publish(professional_id=w.player)).listing.id


async def need_saved(w):
    await regulated(w)
    w.need = (await save(w.buyer)).id


async def need_published(w):
    w.need = (await seek(w.buyer)).id


async def he_may_apply(w):
    await unattached(w)
    await need_published(w)


async def club_applied(w):
    await need_published(w)
    w.application = (await put_forward(w.seller, w.need, w.player)).id


async def he_applied(w):
    await he_may_apply(w)
    w.application = (await put_forward(w.player, w.need, w.player)).id


async def shortlisted(w):
    await w.buyer.shortlist_add(professional_id=w.player)


async def bid_sent(w):
    """Through his listing, so that the deal has reached him."""
    await club_lists(w)
    _note(w, await bid(w.buyer, w.player, listing_id=w.listing))


async def direct_bid_sent(w):
    _note(w, await bid(w.buyer, w.player))


async def bid_rejected(w):
    await bid_sent(w)
    await w.seller.offer_reject(offer_id=w.offer, reason="Too low.")


async def bid_drafted(w):
    await bid_rejected(w)
    _note(w, (await w.buyer.offer_send(deal_id=w.deal, leg="CLUB", terms=fee(), draft=True)).offer)


async def bid_awaits_approval(w):
    await w.buyer.approval_set(enabled=True)
    _note(w, await bid(w.viewers["the acquiring club's negotiator"], w.player))


async def bid_sent_under_approval(w):
    await bid_sent(w)
    await w.seller.approval_set(enabled=True)


async def bid_accepted(w):
    await bid_sent(w)
    await w.seller.offer_accept(offer_id=w.offer)


async def terms_offered(w):
    await bid_accepted(w)
    _note(w, await personal_offer(w.buyer, w.deal))


async def terms_countered(w):
    await terms_offered(w)
    _note(w, (await w.player.offer_counter(offer_id=w.offer, terms=wages(2_000_000))).offer)


async def terms_rejected(w):
    await terms_offered(w)
    await w.player.offer_reject(offer_id=w.offer, reason="Too low.")


async def terms_drafted(w):
    await bid_accepted(w)
    _note(
        w,
        (await w.agent.offer_send(deal_id=w.deal, leg="PERSONAL", terms=wages(), draft=True)).offer,
    )


async def terms_accepted(w):
    _note(w, await accept_both_legs(w.seller, w.buyer, w.player))


async def he_approaches(w):
    await unattached(w)
    _note(w, await bid(w.player, w.player, free(), acquiring_club_id=w.buyer))


async def free_move_offered(w):
    await unattached(w)
    _note(w, await bid(w.buyer, w.player, free()))


async def asked_on_club_leg(w):
    await bid_sent(w)
    w.entry = (await w.buyer.question_ask(deal_id=w.deal, leg="CLUB", text="Is he fit?")).entry.id


async def asked_on_personal_leg(w):
    await terms_offered(w)
    w.entry = (await w.buyer.question_ask(deal_id=w.deal, leg="PERSONAL", text="When?")).entry.id


async def instructed_to_accept(w):
    await terms_offered(w)
    await w.player.instruction_give(deal_id=w.deal, step="ACCEPT", offer_id=w.offer)


async def arbitrator_on_offer(w):
    await bid_sent(w)
    w.arbitrator = (await w.admin.arbitrator_set(name="The Panel")).arbitrator.id


async def procedure_proposed(w):
    await arbitrator_on_offer(w)
    await w.buyer.procedure_propose(deal_id=w.deal, leg="CLUB", arbitrator_id=w.arbitrator)
    w.procedure = (await leg_of(w.buyer, w.deal, "proposedProcedure { id }")).proposed_procedure.id


async def in_arbitration(w):
    await arbitrator_on_offer(w)
    await agree_procedure(w.buyer, w.seller, w.deal, w.arbitrator, rounds=1)


async def verdict_given(w):
    await in_arbitration(w)
    await w.admin.verdict_give(deal_id=w.deal, leg="CLUB", terms=fee(), reasons="It is fair.")


async def agreed(w, *terms):
    w.deal = (await agree(w.seller, w.buyer, w.player, *terms)).id


async def cancellation_proposed(w):
    await agreed(w)
    await w.buyer.cancellation_propose(deal_id=w.deal, reason="A failed medical.")


async def overdue(w):
    await agreed(w)
    w.clock.advance(days=2)


async def signed(w):
    await agreed(w)
    await sign(w.buyer, w.player, w.deal)


async def registered(w, *terms):
    await agreed(w, *terms)
    await register(w.buyer, w.player, w.deal)


def _loan_with(kind):
    async def scene(w):
        clause = {"purchaseClause": {"amount": "9000000", "kind": kind}}
        await registered(w, loan(clause), wages(dealType="LOAN", endsOn="2027-06-30"))

    return scene


loan_with_option, loan_with_obligation = map(_loan_with, ("OPTION", "OBLIGATION"))


async def medical_due(w):
    await agreed(w, fee(conditions=["Subject to a medical"]))
    w.milestone = (await milestones(w.buyer, w.deal))[0].id


async def visa_due(w):
    await agreed(w, fee(), wages(conditions=["Subject to a visa"]))
    w.milestone = (await milestones(w.buyer, w.deal))[0].id


async def medical_disputed(w):
    await medical_due(w)
    await w.buyer.milestone_fail(deal_id=w.deal, milestone_id=w.milestone, reason="His knee.")
    await w.buyer.leg_refer(deal_id=w.deal, leg="CLUB")


async def condition_proposed(w):
    await agreed(w)
    plan = {"title": "Work permit", "due_on": "2027-01-20", "responsible": "ACQUIRING_CLUB"}
    await w.buyer.milestone_add(deal_id=w.deal, leg="CLUB", is_condition=True, **plan)
    w.milestone = (await milestones(w.buyer, w.deal))[0].id


async def fee_due(w):
    await registered(w, fee(1, add_on()), wages(1, add_on()))
    w.payment = (await payments(w.buyer, w.deal))[0].id


async def fee_marked(w):
    await fee_due(w)
    await w.buyer.payment_mark(payment_id=w.payment)


async def bonus_claimed(w):
    await fee_due(w)
    w.payment = (
        await w.player.add_on_claim(deal_id=w.deal, leg="PERSONAL", line_index=1)
    ).payment.id


def _saved(terms):
    async def scene(w):
        w.template = (await w.buyer.template_create(name="Usual", terms=terms)).template.id

    return scene


bid_saved, wages_saved = map(_saved, (fee(), wages()))


async def hooked(w):
    webhook = await hook(w.seller, URL)
    await bid(w.buyer, w.player)
    await queue(w.sql, w.seller)
    w.webhook, w.delivery = webhook.id, (await log(w.seller, webhook))[0].id
