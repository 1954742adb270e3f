from tests.domain.notation import contract, fee, free, refused


def test_a_permission_lets_him_open_talks_and_grants_the_gate_at_send(story, seller, player, buyer):
    permission = seller.permit()
    assert (permission.professional_id, permission.club_ids) == (player.id, frozenset())
    assert player.open(contract(), to=buyer).owner_gate == "GRANTED"
    assert "CONSENT_GIVEN by OWNING_CLUB: buyer player" in story.told()


def test_a_permission_for_named_clubs_holds_for_those_alone(seller, buyer, rival):
    seller.permit([buyer])
    assert (buyer.open(fee()).owner_gate, rival.open(fee()).owner_gate) == ("GRANTED", "PENDING")


def test_a_permission_holds_through_its_last_day(story, seller, buyer, rival):
    seller.permit(until="2027-01-15")
    story.wait_until("2027-01-15T22:59:59")
    assert buyer.open(fee()).owner_gate == "GRANTED"
    story.wait(seconds=1)
    assert rival.open(fee()).owner_gate == "PENDING"


def test_revoking_affects_later_deals_only(story, seller, buyer, rival):
    kept, permission = seller.permit([story.outsider]), seller.permit()
    earlier = buyer.open(fee())
    seller.revoke(permission)
    assert (kept.revoked_at, permission.revoked_at) == (None, story.now)
    assert (earlier.owner_gate, rival.open(fee()).owner_gate) == ("GRANTED", "PENDING")
    with refused("NOT_FOUND", "id"):
        seller.revoke(permission)


def test_a_permission_ends_for_good_when_he_leaves_the_club(story, seller, buyer, rival):
    permission = seller.permit()
    story.plays_for(rival)
    assert not story.dossier.permits(buyer.id)
    story.wait(days=1)
    left_at = story.now
    story.wait(days=1)
    story.plays_for(seller)
    assert (buyer.open(fee()).owner_gate, permission.revoked_at) == ("PENDING", left_at)


def test_a_free_move_takes_no_consent_from_a_permission(story, seller, buyer):
    story.enters_free_window()
    seller.permit()
    assert buyer.open(free()).owner_consent == "PENDING"


def test_only_his_own_club_gives_or_revokes_a_permission(seller, buyer, player):
    permission = seller.negotiator.permit()
    for seat in (buyer, player, seller.scout):
        with refused("FORBIDDEN"):
            seat.permit()
        with refused("FORBIDDEN"):
            seat.revoke(permission)


def test_a_permission_names_real_clubs_and_a_day_to_come(seller, player):
    with refused("INVALID", "clubIds"):
        seller.permit([])
    with refused("NOT_FOUND", "clubIds"):
        seller.permit([player])
    with refused("INVALID", "endsOn"):
        seller.permit(until="2027-01-14")
