"""Filters on time, place and words, their negations, and the values read off them."""

from datetime import datetime

import pytest

from hereabouts.core.errors import UsageError
from tests.search.forms import f
from tests.search.worlds import LISBON, SYDNEY, World, add, photo, stems, town

PORTUGAL = f.taken(f.in_(town("Portugal")))
JULY = f.during("July 2025")


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (f.media("video"), "sydney_july"),
        (f.media("panorama"), "sydney_january"),
        (JULY, "sydney_july porto_july chat_july lisbon_july"),
        (PORTUGAL, "lisbon_january porto_july lisbon_july"),
        (f.shows(town("Portugal")), "lisbon_january porto_july lisbon_july"),
        (f.shows(town("Lisbon")), "lisbon_january lisbon_july"),
        (f.taken(f.near(town("Lisbon"))), "lisbon_january lisbon_july"),
        (f.taken(f.in_(f.or_(town("Porto"), town("France")))), "porto_july paris_undated"),
        (f.taken(f.within(f.distance(300_000), town("Porto"))), "lisbon_january porto_july lisbon_july"),
        (f.taken(f.compass_part(0, town("Portugal"))), "porto_july"),
        (f.taken(f.compass_of(0, town("Spain"))), "paris_undated"),
        (f.and_(PORTUGAL, JULY), "porto_july lisbon_july"),
        (f.or_(f.media("video"), f.tagged("trams")), "lisbon_january sydney_july"),
        (f.with_person("Anna"), "porto_july lisbon_july"),
        (f.and_(f.with_person("Anna"), f.not_(f.with_person("Ben"))), "lisbon_july"),
        (f.in_folder("holiday"), "lisbon_january porto_july lisbon_july"),
        (f.file_named("scan"), "scan_2025"),
        (f.facing(0), "lisbon_january"),
        (f.lacks("time"), "paris_undated"),
        (f.oldest(PORTUGAL), "lisbon_july porto_july lisbon_january"),
        (f.oldest(f.taken(f.in_(town("Europe")))), "lisbon_july porto_july lisbon_january paris_undated"),
    ],
    ids=str,
)
def test_hits_come_newest_first(travels, form, expected):
    assert travels.hits(form) == expected.split()


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (PORTUGAL, "sydney_january sydney_july paris_undated"),
        (JULY, "sydney_january lisbon_january"),
        (f.during("2026"), "sydney_july porto_july chat_july lisbon_july scan_2025"),
        (f.during("in the morning"), "lisbon_january porto_july"),
        (f.facing(0), "lisbon_july"),
        (f.and_(PORTUGAL, JULY), "sydney_january lisbon_january sydney_july paris_undated"),
        (f.or_(PORTUGAL, JULY), "sydney_january"),
        (f.not_(PORTUGAL), "lisbon_january porto_july lisbon_july"),
        (f.unknown_name("Zoe"), ""),
        (f.taken(f.in_(f.or_(town("Portugal"), f.unknown_place("Atlantis")))), ""),
    ],
    ids=str,
)
def test_what_is_unknown_never_meets_a_negation(travels, form, expected):
    assert travels.hits(f.not_(form)) == expected.split()


def test_seasons_follow_the_place_then_the_asker_then_the_library(travels):
    summer = f.during("summer")
    assert travels.hits(f.and_(summer, f.shows(town("Sydney"))), at=LISBON) == ["sydney_january"]
    assert travels.hits(summer, at=SYDNEY) == ["sydney_january", "lisbon_january"]
    assert "lisbon_july" in travels.hits(summer)
    either = f.or_(f.and_(summer, f.shows(town("Sydney"))), f.and_(summer, f.shows(town("Lisbon"))))
    assert travels.hits(either) == ["sydney_january", "lisbon_july"]


def test_a_southern_library_has_southern_seasons(catalog):
    add(catalog, {"january": photo(SYDNEY, "2026-01-20T09:00"), "july": photo(SYDNEY, "2025-07-20T09:00")})
    assert World(catalog).hits(f.during("summer")) == ["january"]


def test_holidays_follow_the_country_asked_about(catalog):
    toronto = (43.65, -79.38)
    add(catalog, {"october": photo(toronto, "2025-10-13T12:00"), "november": photo(toronto, "2025-11-27T12:00")})
    form = f.and_(f.during("Thanksgiving"), f.shows(town("Toronto")))
    assert World(catalog).hits(form, at=(40.7, -74.0)) == ["october"]


def test_when_lists_the_times_that_bound_the_hits(travels):
    def months(form):
        return [(interval.start.month, interval.end.month) for interval in travels.ask(form).when]

    assert months(f.or_(JULY, f.during("January 2026"))) == [(1, 2), (7, 8)]
    assert months(f.and_(JULY, f.during("2025"))) == [(7, 8)]
    assert months(f.not_(JULY)) == months(PORTUGAL) == []


def test_counts_and_dates(travels):
    counted = travels.ask(f.count(JULY), limit=1)
    assert (counted.value, counted.total, len(counted.hits), counted.summary) == (4, 4, 1, "3 photos and 1 video")
    last = travels.ask(f.last_time(PORTUGAL))
    assert (last.value, last.summary) == (datetime(2026, 1, 10, 20), "Saturday 10 January 2026, 20:00")
    assert travels.ask(f.first_time(PORTUGAL)).value == datetime(2025, 7, 10, 9)
    assert travels.ask(f.first_time(f.media())).summary == "2025"
    assert travels.ask(f.last_time(f.shows(town("Paris")))).value is None


def test_a_limit_takes_the_first_of_the_whole_order(travels):
    everything = travels.hits(f.media())
    assert [travels.hits(f.media(), limit=n) for n in range(10)] == [everything[:n] for n in range(10)]
    with pytest.raises(UsageError, match="not a limit"):
        travels.ask(f.media(), limit=-1)


def test_a_flight_westwards_does_not_reorder_the_day(catalog):
    departure, arrival = (
        photo(taken="2026-01-02T10:00", utc_offset_s=9 * 3600),
        photo(taken="2026-01-02T04:00", utc_offset_s=-8 * 3600),
    )
    add(catalog, {"departure": departure, "arrival": arrival})
    assert World(catalog).hits(f.media()) == ["arrival", "departure"]


def test_where_gives_towns_and_countries_without_a_map(travels):
    assert travels.places(f.where(f.with_person("Ben"))) == ["Porto"]
    assert travels.places(f.most(f.kind("country"), f.media())) == ["Portugal"]
    assert travels.places(f.most(f.any_place(), f.facing(0))) == ["Lisbon"]
    assert travels.ask(f.count(f.and_(f.kind("country"), f.where(JULY)))).summary == "2 countries"
    assert sorted(travels.places(f.and_(f.kind("town"), f.located(f.in_(town("Portugal")))))) == ["Lisbon", "Porto"]


def test_here_works_without_a_map(travels):
    assert travels.hits(f.and_(f.shows(f.here()), f.during("January")), at=LISBON) == ["lisbon_january"]
    assert travels.hits(f.taken(f.within(f.distance(2000), f.here())), at=(38.73, -9.14)) == [
        "lisbon_january",
        "lisbon_july",
    ]
    answer = travels.ask(f.here(), at=LISBON)
    assert ([place.name for place in answer.places], answer.total) == (["Lisbon"], 2)


def test_a_private_moment_is_only_its_owners(travels):
    assert travels.ask(f.count(f.shows(town("Lisbon")))).value == 2
    mine = travels.ask(f.shows(town("Lisbon")), user="eve")
    assert stems(mine.hits)[-1] == "secret"
    with pytest.raises(UsageError, match="No picture has the id"):
        travels.ask(f.media(), relevant=[mine.hits[-1].id])


def test_the_same_searcher_sees_what_is_added_later(catalog):
    world = World(catalog)
    assert "no pictures yet" in world.ask(f.media()).notes[0]
    add(catalog, {"first": photo()})
    assert world.hits(f.media()) == ["first"]
