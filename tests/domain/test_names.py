import pytest

from app.domain.names import count_key, search_keys, slips_of, start_key, words_of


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
    ("word", "typed", "close"),
    [
        ("solana", "solano", True),
        ("solana", "olana", True),
        ("solana", "sollana", True),
        ("solana", "sloana", True),
        ("iker", "ike", True),
        ("teo", "leo", True),
        ("de", "ed", True),
        ("de", "e", True),
        ("solana", "salona", False),
        ("solana", "olanas", False),
        ("de", "la", False),
        ("1899", "1898", False),
    ],
)
def test_a_word_of_any_length_is_found_despite_one_slip_but_not_two(word, typed, close):
    assert bool(set(search_keys(word)) & set(slips_of(typed))) is close


def test_a_name_is_found_by_a_word_a_beginning_or_two_words_run_together():
    keys = {"luka", "de", "devries", start_key("v"), start_key("dev"), count_key("abc")}
    assert keys <= set(search_keys("Luka De Vries"))


def test_an_overlong_word_is_cut_so_that_its_keys_stay_few():
    assert words_of("x" * 41) == ["x" * 40, "x"]


def test_a_number_is_never_a_slip_of_another():
    assert slips_of("1860") == []
    assert not any(key.startswith("~") for key in search_keys("1860"))
