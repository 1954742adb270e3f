"""Which credentials hold, and who sees seats, keys, invitations, claims and the audit trail."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from app.db.statements import Statement, only
from app.policies.accounts import (
    OPEN_INVITATIONS,
    OWN_KEYS,
    OWN_SEATS,
    VALID_CREDENTIALS,
    audit_trail,
    claims,
    invitations,
    other_parties,
    seats,
)
from tests.policies.rules.reader import edge
from tests.policies.scene.cast import EVERYONE

BRIEF_KEY_ENDS = datetime(2027, 1, 12, tzinfo=UTC)


async def credentials_of(look, seat, **at):
    fields = "seat_id", "read_only", "key_expires_at"
    rows = await look.rows("anonymous", VALID_CREDENTIALS, *fields, **at)
    return sorted(row[1:] for row in rows if row[0] == seat)


async def test_a_credential_holds_until_it_expires_or_is_revoked(look):
    session = lasting = (False, None)
    before, after = [await credentials_of(look, "academy", at=at) for at in edge(BRIEF_KEY_ENDS)]
    assert (before, after) == ([session, lasting, (True, BRIEF_KEY_ENDS)], [session, lasting])
    assert await credentials_of(look, "academy", at=datetime(2028, 1, 1, tzinfo=UTC)) == [lasting]


async def test_a_credential_acts_in_its_seat_while_that_is_held(look):
    fields = "role", "party_id", "tier"
    found = await look.one("anonymous", VALID_CREDENTIALS, "buyer_junior", *fields, key="seat_id")
    assert found == ("NEGOTIATOR", "buyer", "SPORTING")
    ids = await look.all("anonymous", VALID_CREDENTIALS, "credential_id")
    assert len(ids) == len(set(ids)) > len(EVERYONE)
    assert await credentials_of(look, "dismissed") == []


async def test_a_seat_lists_its_own_keys_dead_or_alive_and_no_session(look):
    found = await look.rows("academy", OWN_KEYS, "name", "is_live")
    assert sorted(found) == [("brief", True), ("lasting", True), ("revoked", False)]
    assert await look.rows("first_seat", OWN_KEYS, "name", "is_live") == []
    assert await look.session("academy").fetch(Statement(OWN_KEYS.count(), only)) == [3]


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("first_seat", [("first_seat", False), ("second_seat", True)]),
        ("planted_seat", [("planted_seat", False)]),
        ("admin", [("admin", False)]),
        ("dismissed", []),
    ],
)
async def test_his_own_seats_are_those_held_that_share_his_address_and_password(
    look, who, expected
):
    assert sorted(await look.rows(who, OWN_SEATS, "id", "has_totp")) == expected


async def test_his_other_parties_are_those_of_his_own_seats(look):
    (found,) = await look.session("first_seat").fetch(Statement(select(other_parties()), only))
    assert set(found) == {look.id_of("academy"), look.id_of("hidden")}


async def test_an_owner_sees_his_clubs_held_seats_and_an_admin_all(look):
    assert await look.who_sees(seats, "seller_scout", "email") == {"seller", "admin"}
    assert await look.all("academy", seats) == ["academy", "first_seat"]
    assert await look.all("admin", seats) == sorted(
        set(look.scene.actors) - {"dismissed", "struck_off"}
    )


async def test_an_invitation_is_open_until_used_revoked_expired_or_its_inviter_removed(look):
    still_open = [f"{name}@example.test" for name in ("elsewhere", "invited", "successor")]
    assert await look.all("anonymous", OPEN_INVITATIONS, "email") == still_open
    invited = "anonymous", OPEN_INVITATIONS, "invited@example.test"
    expires_at = await look.one(*invited, "expires_at", key="email")
    assert await look.around(expires_at, *invited, "role", key="email") == ["NEGOTIATOR", None]


async def test_an_owner_sees_his_clubs_invitations_and_an_admin_the_admins(look):
    assert await look.all("academy", invitations, "email") == ["invited@example.test"]
    assert await look.all("admin", invitations, "email") == ["successor@example.test"]
    assert await look.who_sees(invitations, "successor@example.test", key="email") == {"admin"}
    assert await look.who_sees(invitations, "elsewhere@example.test", key="email") == {"hidden"}
    assert await look.all("second_seat", invitations, "email") == []


async def test_admins_alone_see_claims_once_confirmed_and_never_their_secrets(look):
    assert await look.all("admin", claims, "state") == ["PENDING", "REJECTED"]
    assert await look.who_sees(claims, "pending@example.test", key="email") == {"admin"}
    assert not [name for name in claims(look.scene.actors["admin"].role).fields if "hash" in name]


async def test_admins_alone_read_the_audit_trail_with_who_acted_if_anyone_did(look):
    merge = audit_trail, "clubMerge"
    assert await look.who_sees(*merge, key="action") == {"admin"}
    actor = await look.one("admin", *merge, "role", "email", key="action")
    assert actor == ("ADMIN", "admin@example.test")
    assert (None,) in await look.rows("admin", audit_trail, "role")
