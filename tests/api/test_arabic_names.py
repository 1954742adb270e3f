"""A person and a club can have an Arabic name beside the other."""

import pytest


async def found(viewer, field, text):
    query = f"query($text: String) {{ {field}(text: $text) {{ nodes {{ name arabicName }} }} }}"
    nodes = (await viewer.query(query, text=text))[field]["nodes"]
    return [(node["name"], node["arabicName"]) for node in nodes]


async def test_a_person_is_found_by_either_name(market, seller, anonymous):
    await market.person("Sami Haddad", seller, arabicName=" سامي  حداد ")
    for text in ("haddad", "حداد", "sami حداد"):
        assert await found(anonymous, "professionals", text) == [("Sami Haddad", "سامي حداد")]


async def test_either_name_changes_without_the_other(seller, player, anonymous):
    await seller.professional_update(professional_id=player, changes={"arabicName": "إيكر"})
    await seller.professional_update(professional_id=player, changes={"name": "Iker Roca"})
    for text in ("roca", "ايكر"):
        assert await found(anonymous, "professionals", text) == [("Iker Roca", "إيكر")]

    await seller.professional_update(professional_id=player, changes={"arabicName": None})
    assert await found(anonymous, "professionals", "ايكر") == []
    assert await found(anonymous, "professionals", "roca") == [("Iker Roca", None)]


async def test_a_club_is_found_by_either_name(admin, anonymous):
    await admin.club_create(name="Al Waha", country="SA", arabic_name="نادي الواحة")
    for text in ("waha", "الواحه"):
        assert await found(anonymous, "clubs", text) == [("Al Waha", "نادي الواحة")]


@pytest.mark.parametrize(
    "spellings",
    [
        ("أحمد إبراهيم آدم", "احمد ابراهيم ادم", "إحمد أبراهيم أدم"),
        ("مؤمن وائل", "مومن وايل"),
        ("أسامة عطية", "اسامه عطيه"),
        ("مصطفى يحيى", "مصطفي يحيي"),
        ("مُحَمَّد صَلَاح", "محمد صلاح", "محـــمد صـلاح"),
        ("عبد الله سالم", "عبدالله سالم", "سالم عبد اللّٰه"),
        ("نور الدين أبو بكر", "نورالدين ابوبكر"),
    ],
    ids=["alef", "waw and ya", "ta marbuta", "alef maqsura", "marks", "abd", "two compounds"],
)
async def test_each_spelling_finds_every_other_before_a_name_with_a_slip(
    market, anonymous, spellings
):
    await market.record("Slip", arabicName="ظ" + spellings[1][1:])
    for spelling in spellings:
        await market.record("Same", arabicName=spelling)
    for typed in spellings:
        first = (await found(anonymous, "professionals", typed))[: len(spellings)]
        assert sorted(first) == [("Same", spelling) for spelling in sorted(spellings)], typed
