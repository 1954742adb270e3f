"""Who reads a deal's journal, its briefs and a leg in arbitration."""

import pytest

from app.policies.deals import deals, offers
from app.policies.journal import arbitrators, documents, entries
from app.policies.listings import listings
from tests.policies.scene.cast import BUYER_DEALERS, EVERYONE, FULL, SELLER_DEALERS

BUYER, SELLER = BUYER_DEALERS, SELLER_DEALERS


async def readers_of(look, deal, *entry):
    """Of the entry with that kind, leg and side."""
    fields = "deal_id", "kind", "leg", "by_side"
    return {who for who in EVERYONE if (deal, *entry) in await look.rows(who, entries, *fields)}


@pytest.mark.parametrize(
    ("author", "expected"),
    [("seller", SELLER | BUYER), ("player", BUYER & FULL | {"player", "agent"})],
)
async def test_an_entry_and_its_document_follow_their_leg(look, author, expected):
    paper = f"paper of {author}"
    assert await look.who_sees(entries, paper, "text", "by_role") == expected
    assert await look.who_sees(documents, paper, "content") == expected
    assert await look.one(author, documents, paper, "content") == author.encode()


@pytest.mark.parametrize(
    ("deal", "entry", "expected"),
    [
        ("sale", ("RECOMMENDATION", "PERSONAL", "PROFESSIONAL"), {"sold", "broker"}),
        ("talks", ("NET_STATEMENT", "CLUB", "ACQUIRING_CLUB"), BUYER),
        ("talks", ("NET_STATEMENT", "PERSONAL", "ACQUIRING_CLUB"), BUYER & FULL),
    ],
)
async def test_advice_stays_with_its_side_within_the_tier(look, deal, entry, expected):
    assert await readers_of(look, deal, *entry) == expected


async def test_an_entry_of_no_leg_goes_to_every_side(look):
    expected = BUYER | {"club0", "sold", "broker", "admin"}
    assert await readers_of(look, "sale", "CONSENT", None, "PROFESSIONAL") == expected


async def test_the_club_that_a_free_move_leaves_does_not_learn_who_consented_for_him(look):
    async def roles(who):
        rows = await look.rows(who, entries, "deal_id", "kind", "by_role")
        return [role for *entry, role in rows if entry == ["free move", "CONSENT"]]

    assert (await roles("guarded"), await roles("buyer")) == ([None], ["PROFESSIONAL"])


@pytest.mark.parametrize(
    ("deal", "field", "expected"),
    [
        ("for minor", "club_brief", dict.fromkeys(SELLER, 1) | dict.fromkeys(BUYER, 2)),
        ("for minor", "personal_brief", {}),
        (
            "unattached",
            "personal_brief",
            dict.fromkeys(BUYER & FULL, 3) | {"free_agent": 4, "agent": 4},
        ),
    ],
)
async def test_each_side_reads_its_own_brief_and_nobody_its_seed(look, deal, field, expected):
    found = {who: await look.one(who, deals, deal, field) for who in EVERYONE}
    read = {who: (brief.walk_away, brief.seed) for who, brief in found.items() if brief}
    assert read == {who: (bound, None) for who, bound in expected.items()}


async def test_a_listings_brief_is_its_listers(look):
    assert await look.who_sees(listings, "player by seller", "brief") == SELLER
    assert await look.who_sees(listings, "leaver by leaver", "brief") == {"leaver", "agent"}
    for who in ("seller", "leaver"):
        briefs = [brief for (brief,) in await look.rows(who, listings, "brief") if brief]
        assert [brief.seed for brief in briefs] == [None]


async def test_the_state_of_the_talks_follows_its_leg(look):
    assert await look.who_sees(deals, "talks", "club_talks") == SELLER | BUYER
    expected = BUYER & FULL | {"player", "agent"}
    assert await look.who_sees(deals, "talks", "personal_talks") == expected


async def test_an_arbitrator_reads_the_legs_before_him_and_no_other_admin_does(look):
    judge, admin = [set(await look.rows(who, offers, "id")) for who in ("judge", "admin")]
    assert judge - admin == {("dispute: first",), ("unattached: first",)}
    assert await look.all("judge", documents) == ["paper of free_agent"]
    assert await look.all("admin", documents) == []
    for deal, talks in (("dispute", "club_talks"), ("unattached", "personal_talks")):
        assert all(await look.one("judge", deals, deal, "deal_type", talks))
        assert await look.one("admin", deals, deal, "deal_type", talks) == (None, None)


async def test_arbitrators_are_seen_by_whoever_has_a_seat(look):
    assert await look.who_sees(arbitrators, "judge", "name") == EVERYONE - {"anonymous"}
