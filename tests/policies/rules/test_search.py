"""Criteria, text and order find no more than the view that they are built on shows."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

import pytest

from app.domain.criteria import Criteria
from app.domain.money import Money
from app.domain.refusals import Refusal
from app.policies.market import clubs
from app.policies.names import TextQuery
from app.policies.people import people_with_asking
from app.policies.search import MarketSort
from app.services.reads.paging import PageRequest
from app.services.reads.searching import Search, run
from tests.policies.rules.reader import edge
from tests.policies.scene.cast import NOW

ROTH, SILVA, SILVO = "Silvan Roth", "Fernando Silva", "Rui Silvo"


@dataclass
class Found:
    name: str


def eur(amount):
    return Money(Decimal(amount), "EUR")


async def find(look, who="academy", policy=people_with_asking, at=NOW, **search):
    page = await run(look.session(who, at), policy, Found, Search(**search), PageRequest())
    names = [node.name for node in page.nodes]
    assert await page.count() == {None: len(names)}
    return names


async def in_academy(look, who="academy", sort=MarketSort.NAME, **criteria):
    return await find(look, who, criteria=Criteria(club_countries=("PT",), **criteria), sort=sort)


@pytest.mark.parametrize(
    ("criteria", "expected"),
    [
        ({"profile_type": "PLAYER", "foot": "LEFT"}, [ROTH]),
        ({"positions": ("GK", "CB")}, [SILVO, ROTH]),
        ({"min_age": 26}, [ROTH]),
        ({"max_age": 25}, [SILVA, SILVO]),
        ({"nationalities": ("BR", "CH")}, [SILVA, ROTH]),
        ({"min_height_cm": 180, "deal_types": ("LOAN", "FREE")}, [SILVA, ROTH]),
        ({"max_value": eur(5)}, [SILVA, SILVO]),
        ({"max_value": eur(1)}, []),
        ({"min_value": eur(7)}, [ROTH]),
        ({"min_value": eur(Decimal("1.1"))}, [SILVA, SILVO, ROTH]),
        ({"deal_types": ("FREE",)}, []),
        ({"max_asking": eur(7)}, [SILVA, ROTH]),
        ({"max_asking": eur(5)}, [ROTH]),
        ({"max_yearly_salary": eur(2)}, [SILVA, ROTH]),
        ({"contract_ends_by": date(2029, 6, 30)}, [SILVA, SILVO]),
    ],
    ids=lambda value: "+".join(value),
)
async def test_a_criterion_tests_its_own_fact_up_to_its_bound(look, criteria, expected):
    assert await in_academy(look, **criteria) == expected


async def test_a_sum_in_a_currency_with_no_rate_passes_no_filter(look):
    in_argentina = Criteria(club_countries=("AR",), max_value=eur(99))
    assert await find(look, criteria=in_argentina) == []


async def test_a_competition_is_that_of_his_club(look):
    found = await find(look, criteria=Criteria(competition_ids=(look.id_of("league"),)))
    assert "player" in found
    assert "leaver" not in found


@pytest.mark.parametrize(
    ("person", "birthday", "age"),
    [("minor", "2027-01-20T00:00+01:00", 18), ("Ana Ana Lobo", "2027-01-11T00:00-03:00", 26)],
)
async def test_an_age_changes_at_his_clubs_midnight(look, person, birthday, age):
    for criteria, expected in (
        (Criteria(min_age=age), [False, True]),
        (Criteria(max_age=age - 1), [True, False]),
    ):
        found = [await find(look, text=person, criteria=criteria, at=at) for at in edge(birthday)]
        assert [person in names for names in found] == expected


@pytest.mark.parametrize(
    ("who", "at", "youngest"),
    [
        ("anonymous", "2027-01-19T23:00Z", ["minor", "youth"]),
        ("youth", "2027-01-09T13:00Z", ["youth"]),
        ("youth", "2027-01-10T13:00Z", ["youth"]),
        ("rival", "2027-01-10T13:00Z", ["minor", "youth"]),
        ("admin", "2027-01-10T13:00Z", ["minor", "youth"]),
    ],
)
async def test_a_list_by_age_has_each_minor_who_is_seen_once(look, who, at, youngest):
    teens = {"criteria": Criteria(max_age=19), "sort": MarketSort.AGE}
    assert await find(look, who, at=datetime.fromisoformat(at), **teens) == youngest


async def test_a_withheld_value_passes_no_filter(look):
    assert await in_academy(look, "rival", max_yearly_salary=eur(99)) == []
    assert await in_academy(look, "anonymous", contract_ends_by=date(2040, 1, 1)) == []


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("NEWEST", [SILVO, SILVA, ROTH]),
        ("AGE", [SILVA, SILVO, ROTH]),
        ("VALUE", [SILVO, ROTH, SILVA]),
        ("ASKING", [SILVA, SILVO, ROTH]),
        ("CONTRACT_END", [SILVA, SILVO, ROTH]),
    ],
)
async def test_each_order_follows_its_fact_with_amounts_grouped_by_currency(look, sort, expected):
    assert await in_academy(look, sort=MarketSort(sort)) == expected


async def test_a_withheld_value_sorts_as_an_empty_one(look):
    by_id = {name: id for id, name in look.scene.names.items()}.get
    found = await find(look, "anonymous", text="silv", sort=MarketSort.VALUE)
    assert len(found) == 5
    assert found == sorted(found, key=by_id)


async def test_whole_words_rank_first_then_beginnings_then_squads_and_short_names(look):
    assert await find(look, text="silva") == [SILVA, "Ze Silva", "Bartolomeu Silva", ROTH, SILVO]


@pytest.mark.parametrize(("text", "expected"), [("roth sil", [ROTH]), ("fernadno", [SILVA])])
async def test_every_word_must_match_whole_begun_or_with_a_slip(look, text, expected):
    assert await find(look, text=text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ana lobo", ["Ana Ana Lobo", "Ana Lobo"]),
        ("jo lobo", ["Lobos Jo", "Lobosco Jo"]),
        ("da costa davi", ["Davi Dacosta"]),
        ("davi da costa", ["Davi Dacosta"]),
        ("da costa", ["Davi Dacosta", "Da Costas"]),
        ("rot", [ROTH]),
        ("e", []),
        ("z", ["Ze Silva"]),
        ("xe", ["Ze Silva"]),
        ("?!", []),
    ],
)
async def test_names_are_found_run_together_or_by_their_first_letters(look, text, expected):
    assert await find(look, text=text) == expected


async def test_clubs_are_ranked_by_name_alone(look):
    assert await find(look, policy=clubs, text="acad") == ["academy"]


def test_text_is_short_if_no_word_has_over_three_letters():
    found = [TextQuery.parse(text).is_short for text in ("ze rui", "ze roth")]
    assert found == [True, False]


def test_blank_text_is_no_search_and_a_repeated_word_counts_once():
    assert [TextQuery.parse(text) for text in (None, "", "  ")] == [None] * 3
    assert TextQuery.parse("a b c d e f g h A").words == list("abcdefgh")
    with pytest.raises(Refusal, match="8 words at most"):
        TextQuery.parse("a b c d e f g h i")
