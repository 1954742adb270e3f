import pytest


async def found(reader, arguments="first: 50"):
    page = (
        await reader.query(f"{{ agents({arguments}) {{ totalCount nodes {{ name }} }} }}")
    ).agents
    assert page.total_count == len(page.nodes)
    return [agent.name for agent in page.nodes]


@pytest.fixture
async def bea(market, admin):
    await admin.agent_create(name="Zoran Ilić", licence_number="fifa-77")
    ada, bea = await market.agent(name="Ada Østby"), await market.agent(name="Bea Ostbye")
    await ada.agent_profile_update(tags=["Youth", "South America"], availability="BUSY")
    await bea.agent_profile_update(tags=["youth"])
    return bea


async def test_agents_are_found_by_name_licence_mark_tags_and_availability(bea, buyer, anonymous):
    searches = {
        "first: 50": "ABZ",
        'text: "ostbye"': "BA",
        'text: "ilic zor"': "Z",
        'licenceNumber: " FIFA-77"': "Z",
        'licenceNumber: "FIFA-7"': "",
        "verified: true": "AB",
        "verified: false": "Z",
        'tags: ["YOUTH"]': "AB",
        'tags: ["youth", "south america"]': "A",
        "availability: BUSY": "A",
        'text: "ostby", verified: true, tags: ["youth"], availability: AVAILABLE': "B",
    }
    initials = {each: "".join(name[0] for name in await found(buyer, each)) for each in searches}
    assert initials == searches
    assert await found(anonymous) == []


async def test_an_update_keeps_what_it_leaves_out(bea):
    await bea.agent_profile_update(availability="AWAY")
    assert await bea.read("agent", bea, "tags availability") == {
        "tags": ["youth"],
        "availability": "AWAY",
    }
    await bea.agent_profile_update(tags=[])
    assert (await bea.read("agent", bea, "tags")).tags == []
    assert (await bea.refused.agent_profile_update()).code == "INVALID"


async def test_the_mark_goes_with_his_verification(bea, admin):
    await admin.verification_revoke(party_id=bea, reason="A forged licence.")
    assert await found(admin, "verified: true") == ["Ada Østby"]
