"""Whatever users wrote, and in whichever script, it is printed as text and stays on the page."""

from decimal import Decimal

import pytest

from app.documents.fitting import CUT, longest_within, shortened
from app.documents.term_sheet import MAX_CHARACTERS
from app.domain.language import Language, isolated
from app.domain.lines import AddOn, Instalments
from app.domain.payments import Move
from app.domain.words import DealType
from tests.support.market import agree, fee
from tests.term_sheets.reading import printed, sheet_of, texts

LEFT_MARGIN, RIGHT_MARGIN = 50, 545


def others(*descriptions):
    return [{"other": {"description": text}} for text in descriptions]


async def test_arabic_runs_right_to_left_round_latin_names_amounts_and_dates(seller, buyer, player):
    due = {"fixedFee": {"amount": "7500000", "dueOn": "2027-08-31"}}
    deal = await agree(seller, buyer, player, fee(1, due))

    paper = await printed(seller, deal, "?language=ar")

    for left_to_right in (
        ("Northbridge", "Puerto", "Alto", "دائم"),
        ("2027-08-31", "7,500,000.00", "بقيمة"),
    ):
        lefts = paper.lefts(*left_to_right)
        assert lefts == sorted(lefts)
    assert "انتقال دائم من" in paper.text


async def test_an_arabic_name_keeps_its_place_in_an_english_sentence(market, buyer):
    seller = await market.club("نادي الواحة", "SA")
    deal = await agree(seller, buyer, await market.person("Iker Solana", seller))

    lefts = (await printed(seller, deal)).lefts("from", "الواحة", "نادي", "Northbridge")

    assert lefts == sorted(lefts)


async def test_users_text_stays_text(seller, buyer, player):
    markup = '#panic("no") *bold* $x$ <b>@ref</b> ] {0} \\'
    foreign = "Đorđe Şükür Nguyễn Жуков 张伟 \ue000"
    conditions = [markup, "pay \u202e0001\u2069 EUR", "one\n\n\ntwo\u2029three", foreign]
    deal = await agree(seller, buyer, player, fee(conditions=conditions))

    paper = (await printed(seller, deal)).text

    plain = [markup, "pay 0001 EUR", "one two three"]
    as_json = texts(await sheet_of(seller, deal), "CONDITIONS", "CLUB")
    assert list(as_json.values()) == [*plain, foreign]
    assert [text for text in plain if text not in paper] == []
    assert "Đorđe Şükür Nguyễn Жуков [ZhangWei] [U+E000]" in paper
    assert "spelt roughly in Latin letters" in paper


async def test_text_that_offers_no_break_stays_whole_and_inside_the_margins(seller, buyer, player):
    unbroken = others("Q" * 10_000, "م" * 300, "( " * 200, "! " * 200, "— " * 200, "﷽" * 20)
    deal = await agree(seller, buyer, player, fee(10**15, *unbroken))

    english, arabic = [await printed(seller, deal, f"?language={tag}") for tag in Language]

    for paper in (english, arabic):
        left, right = paper.span()
        assert left > LEFT_MARGIN and right < RIGHT_MARGIN
        assert paper.text.count("Q") == 10_000
    assert "shortened" not in english.text and "spelt" not in english.text


async def test_too_much_text_is_shortened_on_paper_only_and_says_so(seller, buyer, player):
    long = [f"start{n} " + "word " * 400 + f"end{n}." for n in range(99)]
    deal = await agree(seller, buyer, player, fee(1, *others(*long)))

    paper = await printed(seller, deal)

    assert "The longest texts are shortened" in paper.text
    assert all(f"start{n} " in paper.text and f"end{n}." in paper.text for n in range(99))
    assert MAX_CHARACTERS * 0.8 < paper.text.count("word") * len("word ") < MAX_CHARACTERS
    assert f"{len(paper.pages)} / {len(paper.pages)}" in paper.text
    assert long[50] in str(await sheet_of(seller, deal))


def test_short_texts_leave_their_share_of_the_budget_to_long_ones():
    assert longest_within([10, 500, 20, 900], 230) == 100
    assert longest_within([10, 500], 510) >= 500


def test_a_cut_splits_no_figure_and_leaves_no_isolate_open():
    text = f"a {isolated('1,000 2,000,000 3,000,000 4,000')} z"
    assert shortened(text, 24) == f"a {isolated('1,000')}{CUT}{isolated('4,000')} z"


@pytest.mark.parametrize(
    ("count", "months", "times"),
    [(2, "كل شهرين", "حتى مرتين"), (6, "أشهر", "مرات"), (12, "شهراً", "مرة")],
)
def test_arabic_nouns_agree_with_their_number(count, months, times):
    move = Move(DealType.PERMANENT, "EUR")
    plan = Instalments(total=Decimal(10), count=2, every_months=count)
    assert months in plan.summary(move, Language.ARABIC)
    assert times in AddOn(Decimal(1), "goals", count).summary(move, Language.ARABIC)
