import pytest

from app.domain.names import search_keys, slip_keys, words_of


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Mårten Ødegård", "marten odegard"),
        ("Иван Петров", "ivan petrov"),
        ("N'Dour-Keïta", "n dour keita"),
        ("أحمد مصطفى", "احمد مصطفي"),
        ("حمزة عَلي", "حمزه علي"),
    ],
)
def test_a_name_is_read_without_case_accents_or_arabic_spelling_variants(name, typed):
    assert words_of(name) == typed.split()


@pytest.mark.parametrize(
    ("word", "other", "close"),
    [
        ("solana", "solano", True),
        ("solana", "olana", True),
        ("iker", "ike", True),
        ("solana", "salona", False),
        ("teo", "leo", False),
        ("de", "de", False),
        ("1899", "1898", False),
    ],
)
def test_a_word_of_four_letters_or_more_is_found_despite_one_slip(word, other, close):
    assert bool(set(slip_keys(word)) & set(slip_keys(other))) is close


def test_a_name_is_found_by_a_word_two_words_run_together_or_a_slip():
    assert {"luka", "de", "devries", *slip_keys("vries")} <= set(search_keys("Luka De Vries"))


def test_an_overlong_word_is_cut_so_that_its_keys_stay_few():
    assert words_of("x" * 41) == ["x" * 40, "x"]
