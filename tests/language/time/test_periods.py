"""What a period lists and matches."""

from datetime import UTC, datetime, timedelta

import astral
import astral.sun
import numpy as np
import pytest

from hereabouts.language.time.meanings.feasts import feast
from hereabouts.language.time.rules.feasts import FEASTS
from hereabouts.language.time.sun import sun_position
from hereabouts.language.time.when import Calendar
from tests.language.time.phrases import NOW, matches, mention_of, read

OSLO, QUITO = (59.91, 10.75), (-0.18, -78.47)


def test_a_recurring_phrase_lists_the_latest_and_matches_all():
    period = read("in December")
    assert period.intervals == ((datetime(2025, 12, 1), datetime(2026, 1, 1)),)
    assert matches(period, "1987-12-01", "2024-12-31T23:59:59", "2025-01-01", None) == [True, True, False, False]


def test_a_rough_time_matches_only_what_holds_all_of_it():
    day = {"span_s": 86400.0}
    assert matches(read("Sundays"), "2024-06-02", **day) == [True]
    assert matches(read("last 3 days"), "2026-03-18", **day) == [True]
    assert matches(read("Sunday mornings"), "2024-06-02", **day) == [False]
    assert matches(read("at night"), "2024-06-02", at=OSLO, **day) == [False]
    assert matches(read("1 June 2024"), "2024-06-01", span_s=30 * 86400.0) == [False]


def test_a_night_runs_into_the_next_day():
    assert matches(read("Saturday night"), "2024-06-01T23:00", "2024-06-02T02:00", "2024-06-01T02:00") == [1, 1, 0]


def test_the_sun_is_taken_at_each_moments_own_place():
    times = "2024-06-21T22:40", "2024-12-21T15:10", "2024-06-21T18:20"
    assert matches(read("at sunset"), *times[::2], at=OSLO, utc_offset_s=7200) == [True, False]
    assert matches(read("at sunset"), times[1], at=OSLO, utc_offset_s=3600) == [True]
    assert matches(read("at sunset"), *times, at=QUITO) == [False, False, True]
    assert matches(read("after dark"), "2024-12-21T17:00", at=OSLO, utc_offset_s=3600) == [True]
    assert matches(read("after dark"), "2024-12-21T17:00", "2024-12-21T23:00") == [False, True]


def test_the_suns_elevation_agrees_with_a_library():
    utc_s, lat, lon = np.random.default_rng(0).uniform((0, -85, -180), (2e9, 85, 180), (300, 3)).T
    expected = [
        astral.sun.elevation(astral.Observer(a, o), datetime.fromtimestamp(t, UTC), with_refraction=False)
        for t, a, o in zip(utc_s, lat, lon, strict=True)
    ]
    assert sun_position(utc_s, lat, lon)[0] == pytest.approx(expected, abs=0.05)


def test_seasons_follow_the_hemisphere():
    assert read("last summer", southern=True).text == "summer (December 2025 to February 2026)"
    assert read("last summer", datetime(2026, 7, 1)).text == "summer (June to August 2025)"


@pytest.mark.parametrize(
    ("phrase", "country", "day"),
    [
        ("Thanksgiving 2023", None, "2023-11-23"),
        ("Thanksgiving 2023", "CA", "2023-10-09"),
        ("Thanksgiving 2023", "XX", "2023-11-23"),
        ("Black Friday 2023", "CA", "2023-11-24"),
        ("Labour Day 2023", "DE", "2023-05-01"),
        ("Easter 2019", "GR", "2019-04-28"),
    ],
)
def test_holidays_follow_the_country(phrase, country, day):
    assert [interval.start for interval in read(phrase, country=country).intervals] == [datetime.fromisoformat(day)]


@pytest.mark.parametrize("which", FEASTS.values(), ids=lambda which: which.title)
def test_every_holiday_came_round_within_the_last_year(which):
    assert NOW - feast(Calendar(NOW), which).up_to(NOW)[0].start < timedelta(days=390)


@pytest.mark.parametrize(
    ("locale", "text"),
    [(None, "4 March"), ("C.UTF-8", "4 March"), ("en_US", "4 March"), ("en_GB.UTF-8", "3 April"), ("de-DE", "3 April")],
)
def test_the_locale_orders_day_and_month_only_where_both_fit(locale, text):
    assert read("3/4/2020", locale=locale).text == f"{text} 2020"
    assert read("13/4/2020", locale=locale).text == read("4/13/2020", locale=locale).text == "13 April 2020"


@pytest.mark.parametrize("phrase", ["31 February", "2024-13-45", "29 Feb 2023", "since 31 April 2020"])
def test_an_impossible_date_is_recognised(phrase):
    period = read(phrase)
    assert "impossible" in mention_of(phrase).cues
    assert "no such time" in period.problem
    assert (period.intervals, matches(period, "2023-03-01")) == ((), [False])


def test_a_future_time_is_recognised():
    assert all("still to come" in read(phrase).problem for phrase in ("tomorrow", "in 2035", "next summer"))
    assert read("this year").problem is None


def test_periods_intersect_and_unite():
    assert (read("2020") & read("in May")).intervals == ((datetime(2020, 5, 1), datetime(2020, 6, 1)),)
    assert (read("since 2019") & read("before 2021")).text == "2019 to 2020"
    assert (read("2019") & read("2021")).problem
    either = read("2019") | read("in May")
    assert [interval.start for interval in either.intervals] == [datetime(2025, 5, 1), datetime(2019, 1, 1)]
    assert matches(either, "2019-01-05", "2001-05-05", "2001-01-05") == [True, True, False]
