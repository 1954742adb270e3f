import pytest

from app.domain.lines import ReleaseClause
from app.domain.negotiation.registration import earliest_registration_on
from app.domain.people import ProfileType
from tests.domain.notation import MILLION, contract, day, eur, fee, free, refused, renewal, utc


def earliest(story, deal):
    return earliest_registration_on(story.dossier, deal)


def test_the_buyer_and_the_person_each_sign_once(story, buyer, player):
    deal = story.agreed()
    buyer.sign(deal)
    assert (deal.club_signed_at, deal.person_signed_at) == (story.now, None)
    assert story.told() == ["DEAL_SIGNED by ACQUIRING_CLUB: buyer player seller"]
    with refused("INVALID"):
        buyer.sign(deal)
    player.sign(deal)
    assert deal.person_signed_at == story.now
    with refused("INVALID"):
        player.sign(deal)


def test_his_agent_his_old_club_and_the_admins_never_sign(story, agent, seller, admin):
    story.hires_agent(may_answer=True, may_consent=True)
    deal = story.agreed()
    for seat in (agent, seller, admin):
        with refused("FORBIDDEN"):
            seat.sign(deal)


def test_nothing_is_signed_or_registered_before_agreement(story, buyer):
    deal = story.terms_accepted()
    assert earliest(story, deal) is None
    for step in (buyer.sign, buyer.register):
        with refused("DEAL_NOT_OPEN"):
            step(deal)


@pytest.mark.parametrize("signer", ["buyer", "player"])
def test_registration_needs_both_signatures(story, buyer, signer):
    deal = story.agreed()
    getattr(story, signer).sign(deal)
    with refused("CONTRACT_NOT_SIGNED"):
        buyer.register(deal)


def test_only_the_buyer_records_the_registration(story, buyer, seller, player, admin):
    deal = story.signed()
    for seat in (seller, player, admin):
        with refused("FORBIDDEN"):
            seat.register(deal)
    buyer.register(deal)
    assert (deal.stage, deal.filed_at) == ("REGISTERED", story.now)
    assert story.told() == ["DEAL_REGISTERED by ACQUIRING_CLUB: buyer player seller"]


def test_a_window_is_open_from_its_first_instant_up_to_its_second(story, buyer):
    deal = story.signed()
    story.wait_until("2027-02-01T22:59:59")
    assert earliest(story, deal) == day("2027-02-01")
    for instant in ("2027-02-01T23:00", "2027-06-14T22:59:59"):
        story.wait_until(instant)
        assert earliest(story, deal) == day("2027-06-15")
        with refused("WINDOW_CLOSED", changes_on="2027-06-15"):
            buyer.register(deal)
    story.wait(seconds=1)
    buyer.register(deal)
    assert deal.stage == "REGISTERED"


def test_only_the_acquiring_clubs_country_counts(story, rival):
    story.window("ES", "2027-01-01T00:00", "2027-02-01T23:00")
    deal = story.signed(story.agreed(buyer=rival))
    assert earliest(story, deal) is None
    with refused("WINDOW_UNKNOWN"):
        rival.register(deal)


def test_the_window_must_close_after_the_start_date(story, buyer):
    story.window("GB-ENG", "2027-01-10T00:00", "2027-02-02T00:00")
    deal = story.signed(story.agreed(personal=contract(starts="2027-02-02")))
    with refused("WINDOW_CLOSED", changes_on="2027-06-15"):
        buyer.register(deal)


def test_papers_filed_in_time_count_next_morning(story, buyer):
    deal = story.signed()
    story.wait_until("2027-02-02T09:00")
    assert "REGISTER" in buyer.can(deal)
    with refused("WINDOW_CLOSED", changes_on="2027-06-15"):
        buyer.register(deal, utc("2027-02-01T23:00"))
    buyer.register(deal, utc("2027-02-01T22:58"))
    assert deal.filed_at == utc("2027-02-01T22:58")


def test_papers_filed_too_early_do_not_count_once_the_window_opens(story, buyer):
    story.wait_until("2027-06-01T12:00")
    deal = story.signed()
    assert "REGISTER" not in buyer.can(deal)
    story.wait_until("2027-06-20T12:00")
    assert "REGISTER" in buyer.can(deal)
    with refused("WINDOW_CLOSED", changes_on="2027-06-20"):
        buyer.register(deal, utc("2027-06-02T12:00"))


def test_the_filing_time_lies_between_the_last_signature_and_now(story, buyer, player):
    deal = story.agreed()
    buyer.sign(deal)
    story.wait_until("2027-01-16T12:00")
    player.sign(deal)
    story.wait_until("2027-01-17T12:00")
    for instant in ("2027-01-16T11:59:59", "2027-01-17T12:00:01"):
        with refused("INVALID", "filedAt"):
            buyer.register(deal, utc(instant))
    buyer.register(deal, utc("2027-01-16T12:00"))
    assert deal.stage == "REGISTERED"


def test_a_move_is_registered_up_to_its_last_day(story, buyer):
    deal = story.signed(story.agreed(personal=contract(ends="2027-01-25")))
    story.wait_until("2027-01-25T23:59:59")
    assert "REGISTER" in buyer.can(deal)
    story.wait(seconds=1)
    with refused("INVALID"):
        buyer.register(deal)


def test_a_renewal_needs_no_window(story, seller):
    deal = story.agreed_alone(renewal(), seller)
    assert earliest(story, deal) == day("2027-01-15")
    assert story.registered(deal).stage == "REGISTERED"


@pytest.mark.parametrize("profile_type", [ProfileType.COACH, ProfileType.STAFF])
def test_coaches_and_staff_need_no_window(story, rival, profile_type):
    story.person.profile_type = profile_type
    assert story.registered(story.agreed(buyer=rival)).stage == "REGISTERED"


@pytest.mark.parametrize(
    ("closes", "warnings"),
    [
        ("2027-01-31T23:00", ["WINDOW_CLOSED"]),
        ("2027-01-31T23:00:01", []),
        ("2027-03-01T12:00", []),
    ],
)
def test_no_window_is_needed_if_his_contract_ran_out_before_the_last_one_closed(
    story, seller, rival, closes, warnings
):
    story.plays_for(seller, until="2027-01-31")
    story.window("IT", "2027-01-01T00:00", closes)
    story.wait_until("2027-03-01T12:00")
    story.agreed_alone(free(starts="2027-03-05"), rival)
    assert story.warnings() == warnings


def test_his_latest_contract_decides_whether_he_needs_a_window(story, buyer):
    story.registered(story.agreed(personal=contract(ends="2027-02-28")))
    story.wait_until("2027-03-01T12:00")
    story.agreed_alone(free(starts="2027-03-05"))
    assert story.warnings() == ["WINDOW_CLOSED"]


def test_a_player_who_never_had_a_contract_needs_no_window(story, rival):
    story.has_no_club()
    assert story.registered(story.agreed_alone(free(), rival)).stage == "REGISTERED"


def test_registration_writes_the_new_contract_and_ends_the_old_one_the_day_before(
    story, buyer, seller
):
    old = story.dossier.contract
    deal = story.registered()
    story.wait_until("2027-01-19T23:59:59")
    assert (story.dossier.owner_id, old.ends_on) == (seller.id, day("2027-01-19"))
    assert deal.counterparty_until == deal.due_at == utc("2027-01-20T00:00")
    story.wait(seconds=1)
    new = story.dossier.contract
    assert (new.club_id, new.professional_id) == (buyer.id, story.person.id)
    assert (new.starts_on, new.ends_on) == (day("2027-01-20"), day("2031-06-30"))
    assert (new.salary_amount, new.salary_currency, new.season) == (MILLION, "EUR", "2026/27")
    assert deal.due_at is None
    assert len({None, old.id, new.id}) == 3


def test_a_late_registration_starts_the_contract_on_that_day(story, buyer):
    old, deal = story.dossier.contract, story.signed()
    story.wait_until("2027-01-25T12:00")
    buyer.register(deal)
    assert (story.dossier.contract.starts_on, old.ends_on) == (day("2027-01-25"), day("2027-01-24"))
    assert deal.takes_effect_at == story.now


def test_the_new_contract_holds_its_release_clause_for_the_agreed_period(story):
    clause = ReleaseClause(60 * MILLION, starts_on=day("2028-07-01"), ends_on=day("2028-07-31"))
    story.registered(story.agreed(fee(), contract(clause)))
    days = map(day, ("2028-06-30", "2028-07-01", "2028-07-31", "2028-08-01"))
    prices = [story.dossier.tenures[-1].release_clause_on(each) for each in days]
    assert prices == [None, eur(60 * MILLION), eur(60 * MILLION), None]


def test_registration_closes_his_listings(story, seller):
    earlier, withdrawn_at = seller.publish(), story.now
    seller.unlist(earlier)
    active = seller.publish()
    story.wait(days=1)
    story.registered()
    assert (earlier.withdrawn_at, active.withdrawn_at) == (withdrawn_at, story.now)


def test_registration_ends_a_proposed_cancellation(story, buyer, player):
    story.has_no_club()
    deal = story.signed(story.agreed_alone(free()))
    player.propose_cancellation(deal)
    buyer.register(deal)
    assert (deal.cancellation_by, deal.note, deal.note_leg) == (frozenset(), None, None)


def test_a_registered_person_is_unattached_when_that_contract_runs_out(story):
    story.person.vouched = False
    story.registered()
    story.wait_until("2031-07-01T12:00")
    assert story.dossier.standing == "UNATTACHED"


def test_a_registered_next_contract_shuts_the_free_window(story):
    story.enters_free_window()
    story.registered(story.agreed_alone(renewal(), story.seller))
    assert not story.dossier.in_free_window


def test_a_later_start_does_not_lengthen_the_old_contract(story):
    old = story.enters_free_window()
    story.wait_until("2027-06-20T12:00")
    story.registered(story.agreed_alone(free(starts="2027-08-01")))
    assert (old.ends_on, old.until_at) == (day("2027-06-30"), utc("2027-06-30T22:00"))


def test_a_contract_with_no_known_end_runs_on_until_a_move_ends_it(story, admin):
    old = story.dossier.contract
    old.ends_on = None
    assert not story.dossier.in_free_window
    deal = story.registered()
    assert old.ends_on == day("2027-01-19")
    admin.void(deal)
    story.wait_until("2099-01-01T12:00")
    assert (story.dossier.contract, old.ends_on) == (old, None)


@pytest.mark.parametrize(
    ("starts", "held_from"),
    [("2027-07-01", "2027-06-30T22:00"), ("2027-07-02", "2027-07-01T23:00")],
)
def test_a_contract_that_follows_on_leaves_no_hour_between_two_time_zones(story, starts, held_from):
    story.plays_for(story.seller, until="2027-06-30")
    deal = story.signed(story.agreed_alone(free(starts)))
    story.wait_until("2027-06-20T12:00")
    story.buyer.register(deal)
    assert story.dossier.tenures[-1].from_at == deal.takes_effect_at == utc(held_from)
