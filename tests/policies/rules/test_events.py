"""An event is read by the party that it is addressed to, while that sees what it is about."""

from functools import partial

from app.domain.events import Stream
from app.policies.events import event_counter, events
from tests.policies.rules.reader import edge
from tests.policies.scene.cast import BUYER, EVERYONE, NOW, SPORTING

alerts = partial(events, stream=Stream.MARKET)
alert_counter = partial(event_counter, stream=Stream.MARKET)
SUMMER = "2027-07-01T00:00+02:00"


async def told(look, who, policy, field, at=NOW):
    return {value for (value,) in await look.rows(who, policy, field, at=at)}


async def test_a_seat_that_reads_no_pay_is_not_told_of_talk_on_the_personal_leg_or_of_reviews(look):
    owner, junior = [
        set(await look.rows(who, events, "type", "leg")) for who in ("buyer", "buyer_junior")
    ]
    assert {("DOCUMENT_ADDED", "PERSONAL"), ("REVIEW_RECEIVED", None)} <= owner - junior
    assert {("DOCUMENT_ADDED", "CLUB"), ("OFFER_ACCEPTED", "PERSONAL")} <= junior


async def test_an_application_is_told_of_only_to_the_seats_that_see_it(look):
    owner, junior = [
        await told(look, who, events, "application_id") for who in ("buyer", "buyer_junior")
    ]
    assert owner - junior == {"star offered cheaply"}
    assert "star offered" in junior


async def test_a_seat_that_reads_no_pay_is_told_of_everything_else(look):
    fields = "number", "application_id"
    owner, junior = [
        set(await look.rows(who, events, *fields)) for who in ("seller", "seller_junior")
    ]
    assert [application for _, application in owner - junior] == ["star offered cheaply"]


async def test_alerts_go_to_their_clubs_seats_that_read_listings_scouts_included(look):
    readers = {who for who in EVERYONE if "watching" in await told(look, who, alerts, "need_id")}
    assert readers == BUYER & SPORTING
    (head,) = await look.all("buyer_scout", alert_counter, "head")
    assert await look.all("buyer_scout", alerts, "number") == list(range(1, head + 1))
    assert await look.all("buyer_trainee", alert_counter, "head") == []
    assert await look.all("buyer_trainee", alerts, "number") == []


async def test_an_alert_goes_with_its_listing(look):
    before, after = [await told(look, "rival", alerts, "listing_id", at) for at in edge(SUMMER)]
    assert before - after == {"imported by imported"}


async def test_an_alert_goes_with_its_person_or_its_need(look):
    for who, field, kept in (
        ("rival", "professional_id", {"imported"}),
        ("academy", "need_id", {"striker", "cheap", "nameless", "keeper", "filled"}),
    ):
        (head,) = await look.all(who, alert_counter, "head")
        assert len(await look.all(who, alerts, "number")) == head - 1
        assert await told(look, who, alerts, field) == kept


async def test_a_new_mandate_does_not_bring_back_the_events_of_finished_deals(look):
    assert await look.all("returning", event_counter, "head") > [0]
    assert await look.all("returning", events, "number") == []
