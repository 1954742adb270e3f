"""What a squad's file may hold, and how its text stays text."""

from collections import defaultdict
from dataclasses import astuple

import pytest

from app.domain.spreadsheets import escaped, unescaped
from app.domain.squads import SquadCounts, SquadField


@pytest.mark.parametrize("text", ["=1+1", "+34 600", "-2", "@home", " \t=1", "＝1", "'=1", "''-1"])
def test_text_that_looks_like_a_formula_gets_an_apostrophe_and_loses_it_again(text):
    assert (escaped(text), unescaped(escaped(text))) == (f"'{text}", text)


@pytest.mark.parametrize("text", ["", "Iker", "'t Hart", "Saint-Maximin"])
def test_other_text_is_left_alone_both_ways(text):
    assert escaped(text) == unescaped(text) == text


def test_a_cell_that_was_never_escaped_keeps_its_first_sign():
    assert unescaped("+34 600") == "+34 600"


def test_each_private_column_is_guarded_as_its_kind_of_data():
    columns = defaultdict(set)
    for field in SquadField:
        columns[field.data_type].add(field)
    assert {"NAME", "BORN_ON"} < columns.pop("PROFILE")
    assert columns == {
        "VALUATION": {"MARKET_VALUE", "MARKET_VALUE_CURRENCY"},
        "CONTRACT": {"CONTRACT_STARTS_ON", "CONTRACT_ENDS_ON"},
        "SALARY": {
            *("YEARLY_SALARY", "MONTHLY_SALARY", "WEEKLY_SALARY", "SALARY_CURRENCY"),
            *("RELEASE_CLAUSE", "RELEASE_CLAUSE_CURRENCY"),
        },
        "CONTACT": {"EMAIL", "PHONE"},
        "MEDICAL": {"FITNESS", "MEDICAL_NOTE"},
    }


def test_an_outcome_that_no_row_had_is_counted_as_none():
    assert set(astuple(SquadCounts())) == {0}
