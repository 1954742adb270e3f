from decimal import Decimal

import pytest

from app.domain import lines
from app.domain.negotiation import paying
from app.domain.negotiation.paying import PaymentAction
from app.domain.words import Leg, Side
from tests.domain.notation import MILLION, contract, day, eur, refused, terms

CAPS = lines.AddOn(MILLION, "Each ten caps", times=2)


def owed(story, deal):
    return [
        (story.name_of(each.payee_id), str(each.due_on), each.amount)
        for each in paying.schedule(story.dossier, deal)
    ]


def step(seat, deal, payment, action, note=None):
    seat.story.run(lambda: paying.advance(seat.inside(deal), payment, PaymentAction(action), note))


def can(seat, deal, payment):
    return set(paying.payment_actions(seat.inside(deal), payment))


def claim(seat, deal, claims=None, leg=Leg.CLUB, line=1):
    return seat.story.run(
        lambda: paying.claim(seat.inside(deal), claims or {}, leg, line, "Ten caps", None)
    )


@pytest.fixture
def deal(story):
    club_terms = terms("PERMANENT", lines.FixedFee(MILLION), CAPS)
    return story.registered(story.agreed(club_terms, contract(CAPS)))


@pytest.fixture
def payment(story, deal):
    return paying.schedule(story.dossier, deal)[0]


def test_the_schedule_holds_the_fixed_sums_from_the_deals_start_date(story):
    parts = lines.Instalments(total=Decimal(100), count=3, every_months=6)
    club_terms = terms("PERMANENT", parts, CAPS, lines.FixedFee(Decimal(0)))
    personal = contract(
        lines.SigningBonus(Decimal(7), day("2027-03-01")),
        lines.AgentFee(Decimal(5), Side.ACQUIRING_CLUB),
        lines.AgentFee(Decimal(3), Side.PROFESSIONAL),
    )
    assert owed(story, story.registered(story.agreed(club_terms, personal))) == [
        ("seller", "2027-01-20", Decimal("33.34")),
        ("seller", "2027-07-20", Decimal("33.33")),
        ("seller", "2028-01-20", Decimal("33.33")),
        ("player", "2027-03-01", 7),
        ("player", "2027-01-20", 5),
    ]


def test_a_loan_owes_its_fee_and_leaves_the_purchase_to_the_deal_that_makes_it(story):
    obligation = lines.PurchaseClause(9 * MILLION, lines.PurchaseKind.OBLIGATION)
    deal = story.on_loan(lines.LoanFee(MILLION), obligation, lines.WageShare(Decimal(50), MILLION))
    assert owed(story, deal) == [("seller", "2027-01-15", MILLION)]


def test_the_payer_marks_and_the_payee_confirms(story, deal, payment, buyer, seller, player):
    assert [can(seat, deal, payment) for seat in (buyer, seller, player)] == [
        {"MARK"},
        set(),
        set(),
    ]
    step(buyer, deal, payment, "MARK", "Ref 1")
    assert story.told() == ["PAYMENT_MARKED on CLUB by ACQUIRING_CLUB: buyer seller"]
    with refused("NOT_YOUR_TURN"):
        step(buyer, deal, payment, "CONFIRM")
    step(seller, deal, payment, "CONFIRM")
    assert (payment.state, payment.note) == ("PAID", "Ref 1")
    assert payment.marked_at == payment.confirmed_at == story.now
    assert can(buyer, deal, payment) == can(seller, deal, payment) == set()


def test_a_disputed_payment_is_due_again(deal, payment, buyer, seller):
    step(buyer, deal, payment, "MARK")
    with refused("INVALID", "reason"):
        step(seller, deal, payment, "DISPUTE", " ")
    step(seller, deal, payment, "DISPUTE", "Nothing came")
    assert (payment.state, payment.note, payment.marked_at) == ("DUE", "Nothing came", None)


def test_a_claim_is_owed_only_once_the_payer_confirms_it(story, deal, buyer, seller):
    with refused("FORBIDDEN"):
        claim(buyer, deal)
    made = claim(seller, deal)
    assert (made.state, made.amount, made.due_on) == ("CLAIMED", MILLION, day("2027-01-15"))
    assert can(seller, deal, made) == {"DECLINE_CLAIM"}
    assert can(buyer, deal, made) == {"CONFIRM_CLAIM", "DECLINE_CLAIM"}
    step(buyer, deal, made, "CONFIRM_CLAIM")
    assert can(buyer, deal, made) == {"MARK"}


def test_only_an_add_on_is_claimed_and_only_as_often_as_agreed(deal, seller):
    offer_id = deal.accepted(Leg.CLUB).id
    for line in (-1, 0, 2):
        with refused("INVALID", "lineIndex", saying="not an add-on"):
            claim(seller, deal, line=line)
    claim(seller, deal, {(offer_id, 1): 1})
    with refused("INVALID", "lineIndex", saying="as often"):
        claim(seller, deal, {(offer_id, 1): 2})


def test_an_add_on_follows_its_leg_and_the_tier(deal, buyer, seller, player):
    def legs(seat):
        return [each.offer.leg for each in paying.add_ons(seat.inside(deal), {})]

    assert legs(buyer) == ["CLUB", "PERSONAL"]
    assert (legs(seller), legs(buyer.sporting), legs(player)) == (["CLUB"], ["CLUB"], ["PERSONAL"])
    for line in (0, 1):
        with refused("FORBIDDEN"):
            claim(seller, deal, leg=Leg.PERSONAL, line=line)


def test_admitting_a_debt_or_a_receipt_needs_an_owner_under_approval(
    story, deal, payment, buyer, seller
):
    for club in (buyer, seller):
        story.change_club(club, approval_required=True)
    step(buyer.negotiator, deal, payment, "MARK")
    made = claim(seller.negotiator, deal)
    assert can(seller.negotiator, deal, payment) == {"DISPUTE"}
    assert can(buyer.negotiator, deal, made) == {"DECLINE_CLAIM"}


def test_an_agent_who_comes_after_the_registration_is_not_told(story, deal, player):
    story.hires_agent(may_answer=True)
    claim(player, deal, leg=Leg.PERSONAL)
    assert story.told() == ["ADD_ON_CLAIMED on PERSONAL by PROFESSIONAL: buyer player"]


def test_nothing_is_claimed_or_paid_in_a_voided_deal(deal, payment, admin, buyer, seller):
    admin.void(deal)
    assert paying.add_ons(seller.inside(deal), {}) == []
    with refused("DEAL_NOT_OPEN"):
        step(buyer, deal, payment, "MARK")


def test_each_payment_names_its_payer_and_the_line_that_it_comes_from(story, deal, buyer, seller):
    first, made = paying.schedule(story.dossier, deal)[0], claim(seller, deal)
    source = (deal.id, deal.accepted(Leg.CLUB).id, buyer.id, eur(MILLION))
    assert {(p.deal_id, p.offer_id, p.payer_id, p.money) for p in (first, made)} == {source}
    assert (first.line_index, made.line_index, made.evidence) == (0, 1, "Ten caps")
    assert first.id != made.id


def test_an_unclaimed_add_on_shows_its_worth_and_who_may_claim_it(deal, buyer, seller):
    (add_on,) = paying.add_ons(seller.inside(deal), {})
    assert (add_on.amount, add_on.times_left) == (eur(MILLION), 2)
    assert [paying.may_claim(seat.inside(deal), add_on) for seat in (seller, buyer)] == [
        True,
        False,
    ]


def test_a_claim_may_name_its_day_and_an_agent_needs_the_power_to_answer(
    story, deal, seller, agent
):
    later = day("2027-03-01")
    assert paying.claim(seller.inside(deal), {}, Leg.CLUB, 1, None, later).due_on == later
    story.hires_agent()
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        claim(agent, deal, leg=Leg.PERSONAL)


@pytest.mark.parametrize(
    ("actions", "event"),
    [
        ("DECLINE_CLAIM", "ADD_ON_DECLINED"),
        ("CONFIRM_CLAIM", "ADD_ON_CONFIRMED"),
        ("CONFIRM_CLAIM MARK DISPUTE", "PAYMENT_DISPUTED"),
        ("CONFIRM_CLAIM MARK CONFIRM", "PAYMENT_CONFIRMED"),
    ],
)
def test_each_step_is_announced_as_what_it_is(story, deal, buyer, seller, actions, event):
    made = claim(seller, deal)
    for seat, action in zip((buyer, buyer, seller), actions.split(), strict=False):
        step(seat, deal, made, action, "A word")
    assert [each.type for each in story.dossier.events] == [event]


def test_the_agent_who_made_the_deal_is_told_before_and_after_the_registration(story, player):
    story.hires_agent()
    deal = story.terms_accepted(personal=contract(CAPS))
    player.write(deal, Leg.PERSONAL, "Nearly there.")
    assert story.told() == ["MESSAGE_SENT on PERSONAL by PROFESSIONAL: agent buyer player"]
    player.consent(deal)
    claim(player, story.registered(deal), leg=Leg.PERSONAL)
    assert story.told() == ["ADD_ON_CLAIMED on PERSONAL by PROFESSIONAL: agent buyer player"]
