"""What a club keeps for itself: its shortlist, its templates and its contracts."""

from datetime import date

from app.domain.words import Leg
from app.policies.contracts import contract_requests, own_contracts
from app.policies.shortlists import check_keeps_shortlist, shortlist
from app.policies.templates import check_keeps_templates, templates
from tests.policies.rules.actors import DEALERS, who_may
from tests.policies.scene.cast import BUYER, BUYER_DEALERS, FULL, SELLER_DEALERS

HE = {"player", "agent"}
PAY = "salary_amount", "salary_currency", "release_amount", "release_currency"
BY_PERSON = {"key": "professional_id"}


async def test_a_shortlist_is_for_every_seat_of_its_club(look):
    assert await look.who_sees(shortlist, "player", "note", **BY_PERSON) == BUYER
    assert who_may(check_keeps_shortlist) == DEALERS | {"scout", "rival"}


async def test_a_shortlist_loses_those_whom_the_club_no_longer_sees(look):
    returns = "2027-07-01T00:00+01:00"
    assert await look.around(returns, "buyer", shortlist, "secret", **BY_PERSON) == ["secret", None]


async def test_a_template_is_for_the_seats_that_could_send_it(look):
    assert await look.who_sees(templates, "a bid", "terms") == BUYER_DEALERS
    assert await look.who_sees(templates, "a wage", "terms") == BUYER & FULL
    assert who_may(check_keeps_templates, Leg.CLUB) == DEALERS | {"rival"}
    assert who_may(check_keeps_templates, Leg.PERSONAL) == DEALERS - {"junior"} | {"rival"}


async def test_his_club_learns_who_claims_him_and_not_on_what_terms_and_an_admin_no_pay(look):
    claim, parties = (contract_requests, "claim"), BUYER_DEALERS | HE
    assert await look.who_sees(*claim, "club_id") == parties | SELLER_DEALERS | {"admin"}
    assert await look.who_sees(*claim, "starts_on", "ends_on") == parties | {"admin"}
    assert await look.who_sees(*claim, *PAY) == parties & FULL


async def test_a_request_says_whether_his_own_club_makes_it(look):
    own = dict(await look.rows("admin", contract_requests, "id", "is_own_club"))
    assert [own[name] for name in ("extension", "claim", "attachment")] == [True, False, False]


async def test_a_request_lapses_with_the_contract_that_it_would_replace(look):
    name, ends = "lapsing claim", "2027-07-01T00:00+02:00"
    assert await look.around(ends, "rival", contract_requests, name) == [name, None]


async def test_a_clubs_dealers_read_its_contracts_to_come_and_their_pay_by_tier(look):
    contract = own_contracts, "summer move"
    assert await look.who_sees(*contract, key="deal_id") == BUYER_DEALERS
    assert await look.who_sees(*contract, *PAY, key="deal_id") == BUYER & FULL
    found = await look.one("buyer", *contract, "starts_on", "salary_amount", key="deal_id")
    assert found == (date(2027, 7, 1), 7)
