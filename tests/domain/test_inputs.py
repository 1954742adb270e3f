from datetime import date

import pytest

from app.domain.accounts import check_password, clean_email
from app.domain.inputs import check_deeply, check_value, clean_name
from tests.domain.notation import refused


@pytest.mark.parametrize(
    ("greatest", "too_great"),
    [
        ("x" * 10_000, "x" * 10_001),
        ([0] * 1_000, [0] * 1_001),
        (date(2199, 12, 31), date(2200, 1, 1)),
        (date(1900, 1, 1), date(1899, 12, 31)),
    ],
    ids=["text", "list", "last year", "first year"],
)
def test_what_a_caller_types_is_bounded(greatest, too_great):
    check_value(greatest, "input", "note")
    with refused("INVALID", "input.note"):
        check_value(too_great, "input", "note")


@pytest.mark.parametrize("text", ["a\0b", "a\ud800b"], ids=["NUL", "surrogate"])
def test_text_that_cannot_be_stored_is_refused(text):
    check_value(7, "note")
    with refused("INVALID", "note"):
        check_value(text, "note")


def test_a_name_is_one_line_of_200_characters_at_most():
    assert clean_name(" Iker \n Solana ") == "Iker Solana"
    assert clean_name("x" * 200) == "x" * 200
    for name in (" ", "x" * 201):
        with refused("INVALID", "name"):
            clean_name(name)


def test_an_address_is_kept_in_lower_case_and_has_254_characters_at_most():
    longest = "@example.test".rjust(254, "a")
    assert clean_email(f" {longest.upper()} ") == longest
    for address in ("a" + longest, "iker", "iker@example.test\nBcc: x"):
        with refused("INVALID", "email"):
            clean_email(address)


def test_a_password_has_eight_characters_at_least():
    check_password("x" * 8)
    with refused("INVALID", "password"):
        check_password("x" * 7)


def test_a_fault_deep_in_an_argument_is_named_by_its_path():
    check_deeply({"terms": {"lines": [None, {"trigger": "A cap"}]}})
    with refused("INVALID", "terms.lines.1.trigger"):
        check_deeply({"terms": {"lines": [None, {"trigger": "a\0b"}]}})
