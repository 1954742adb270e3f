from dataclasses import replace

import pytest

from app.domain.calendar import day_of, end_of, free_window_opens_on, season_of, start_of
from app.domain.countries import TIME_ZONES, clean_countries
from tests.domain.notation import day, refused, utc


@pytest.mark.parametrize(
    ("last_day", "opens_on"),
    [("2027-06-30", "2027-01-01"), ("2027-12-31", "2027-07-01"), ("2027-08-15", "2027-02-16")],
)
def test_the_free_window_opens_six_months_before_the_contract_runs_out(last_day, opens_on):
    assert free_window_opens_on(day(last_day)) == day(opens_on)


@pytest.mark.parametrize(
    ("on", "season"),
    [("2027-06-30", "2026/27"), ("2027-07-01", "2027/28"), ("2100-01-01", "2099/00")],
)
def test_a_season_starts_in_july(on, season):
    assert season_of(day(on)) == season


def test_a_day_is_read_in_its_time_zone_even_when_the_clocks_change():
    sunday, london = day("2027-03-28"), "Europe/London"
    assert start_of(sunday, london) == utc("2027-03-28T00:00")
    assert end_of(sunday, london) == utc("2027-03-28T23:00")
    assert day_of(utc("2027-03-28T23:00"), london) == day("2027-03-29")


def test_a_country_reads_its_dates_in_its_capital_or_main_city():
    cities = {
        **dict.fromkeys(("GB-ENG", "GB-SCT", "GB-WLS", "GB-NIR"), "London"),
        "XK": "Belgrade",
        "ES": "Madrid",
        "PT": "Lisbon",
        "AU": "Sydney",
        "BR": "Sao_Paulo",
        "CA": "Toronto",
        "FM": "Pohnpei",
        "RU": "Moscow",
        "UA": "Kyiv",
        "UZ": "Tashkent",
    }
    assert {code: TIME_ZONES[code].rpartition("/")[2] for code in cities} == cities


def test_country_codes_are_read_in_any_case_and_kept_once():
    assert clean_countries((" sa", "gb-eng", "SA"), "nationalities") == ("SA", "GB-ENG")
    with refused("INVALID", "nationalities"):
        clean_countries(("Spain",), "nationalities")


@pytest.fixture
def window(story):
    return story.window("IT", "2027-01-02T00:00", "2027-02-01T19:00")


def test_a_window_has_a_length_a_time_zone_a_country_and_a_season(window):
    assert replace(window, country="it", season=" 2026/27 ").checked() == window
    for field, change in {
        "closesAt": {"closes_at": window.opens_at},
        "timeZone": {"time_zone": "Rome"},
        "country": {"country": "Italy"},
        "season": {"season": ""},
    }.items():
        with refused("INVALID", field):
            replace(window, **change).checked()
