"""What holds for any text and any clock."""

from datetime import date, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from hereabouts.language.time import Calendar, find_times
from hereabouts.language.time.rules import RULES
from tests.language.time.phrases import matches, read

PHRASES = sorted({phrase for rule in RULES for phrase in rule.examples})
WORDS = sorted({word for phrase in PHRASES for word in phrase.split()} | {"0", "00", "99999999", "0000-00-00", "24:00"})
CLOCKS = st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1))
PAST = [
    *("yesterday", "last night", "5 days ago", "last 3 weeks", "this time last year", "on this day", "recently"),
    *("Friday", "this Friday", "December", "29 February", "the 31st", "this winter", "last Easter", "the '50s"),
    *("at 5 pm", "Sunday mornings in May", "November to February", "since August", "after June", "late May", "Q4"),
]


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(WORDS + PHRASES), max_size=5).map(" ".join), CLOCKS)
def test_any_text_can_be_read_and_resolved(text, now):
    for mention in find_times(text):
        assert 0 <= mention.start < mention.end <= len(text)
        assert mention.when in {mention.when}
        period = mention.when.resolve(Calendar(now))
        assert period.text
        assert period.intervals or period.problem
        assert matches(period, None, now)[0] is False


@settings(max_examples=300)
@given(st.sampled_from(PAST), CLOCKS, st.booleans())
def test_a_past_facing_phrase_has_begun(phrase, now, southern):
    period = read(phrase, now, southern=southern)
    assert period.intervals
    assert all(start <= now for start, _ in period.intervals)


@settings(max_examples=400)
@given(st.sampled_from(PHRASES), CLOCKS)
def test_intervals_agree_with_matches(phrase, now):
    period, second = read(phrase, now.replace(microsecond=0)), timedelta(seconds=1)
    for start, end in period.intervals[:3]:
        assert all(matches(period, start or end - second, end - second if end else start))
    if period.intervals and not period.text.startswith("every"):
        outside = [period.intervals[0].end, period.intervals[-1].start and period.intervals[-1].start - second]
        assert " or " in period.text or not any(matches(period, *outside))


@given(
    st.dates(date(1900, 1, 1), date(2025, 12, 31)),
    st.sampled_from(
        ["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%A, %d %b %Y", "%Y%m%d", "%d-%b-%Y"]
    ),
)
def test_a_written_date_is_read_back(day, layout):
    start = datetime(day.year, day.month, day.day)
    period = read(day.strftime(layout), locale="en_GB")
    assert period.intervals == read(period.text).intervals == ((start, start + timedelta(days=1)),)
