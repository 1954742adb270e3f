"""Who sees milestones, payments and reviews, and what goes into a reputation."""

from datetime import timedelta
from functools import partial

import pytest

from app.db.statements import Statement, as_tuple
from app.domain.ledger import Direction
from app.policies.deals import deals
from app.policies.payments import ledger, payments
from app.policies.reviews import conduct, reviews
from tests.policies.scene.cast import BUYER_DEALERS, FULL

BUYER = BUYER_DEALERS
CLUB_LEG, PERSONAL_LEG = BUYER | {"club0"}, BUYER & FULL | {"sold", "broker"}
FEE, BONUS, AGENT_FEE = 20, 4, 1


async def test_a_milestone_follows_its_leg(look):
    assert await look.who_sees(deals, "sale", "club_milestones") == CLUB_LEG
    assert await look.who_sees(deals, "sale", "personal_milestones") == PERSONAL_LEG


async def test_a_payment_follows_its_leg(look):
    assert await look.who_sees(payments, FEE, key="amount") == CLUB_LEG
    assert await look.who_sees(payments, AGENT_FEE, key="amount") == PERSONAL_LEG


@pytest.mark.parametrize(
    ("amount", "payers", "payee"),
    [(FEE, BUYER, "club0"), (BONUS, BUYER & FULL, "sold"), (AGENT_FEE, BUYER & FULL, "sold")],
)
async def test_a_ledger_holds_what_its_party_pays_or_is_paid(look, amount, payers, payee):
    for direction, expected in (
        (Direction.PAYABLE, payers),
        (Direction.RECEIVABLE, {payee}),
        (None, payers | {payee}),
    ):
        book = partial(ledger, direction=direction)
        assert await look.who_sees(book, amount, key="amount") == expected


@pytest.mark.parametrize(("rating", "other"), [(5, "club0"), (2, "broker"), (3, "sold")])
async def test_a_review_is_for_its_author_and_its_subject(look, rating, other):
    assert await look.who_sees(reviews, rating, key="rating") == BUYER & FULL | {other}


async def test_an_agent_reads_his_review_while_the_mandate_runs(look):
    ends = "2029-01-01T00:00+01:00"
    assert await look.around(ends, "broker", reviews, 2, key="rating") == [2, None]


async def record_of(look, party):
    """For each deal that counts, the ratings, and whether each offer was answered."""
    found = Statement(conduct(), as_tuple)
    rows = await look.session("anonymous").fetch(found, ids=[look.id_of(party)])
    assert {id for id, *_ in rows} <= {look.id_of(party)}
    answered = [wait for *_, waits in rows for wait in waits if wait is not None]
    assert all(timedelta() < wait < timedelta(minutes=1) for wait in answered)
    return sorted((ratings, [wait is not None for wait in waits]) for _, ratings, waits in rows)


async def test_a_party_answers_for_the_offers_sent_to_it_on_its_legs(look):
    assert await record_of(look, "club0") == [([], [True])]
    assert await record_of(look, "sold") == [([3], [True] * 3)]
    assert [deal for deal in await record_of(look, "buyer") if deal[0]] == [([5], [True] * 3)]


async def test_an_agent_answers_for_nothing_that_was_sent_before_his_mandate(look):
    assert await record_of(look, "broker") == [([2], [True] * 2)]


async def test_an_expired_offer_counts_as_ignored_only_if_it_left_a_day_to_answer(look):
    assert await record_of(look, "academy") == [([], [])] * 2 + [([], [False])] * 2


async def test_a_live_deal_is_on_no_record(look):
    assert await record_of(look, "rival") == []


async def test_a_direct_deal_counts_while_it_is_registered_and_so_does_any_rating(look):
    assert await record_of(look, "loanee") == [([], [True])]
    assert await record_of(look, "returning") == [([], [True])]
