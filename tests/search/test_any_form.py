"""Properties of every well-typed form, whatever the world lacks."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from hereabouts.core.context import FRAMES
from hereabouts.core.form import Form
from hereabouts.core.predicates import DATE, DISTANCE, FRAMED, MOMENTS, NUMBER, PLACES, SAME, SIGNATURES
from hereabouts.search.answering import answer
from hereabouts.search.evaluate import denote
from tests.search.forms import f
from tests.search.worlds import LISBON, SOUTH_OF_LIBRARY, town

VALUES = {
    "media": [None, "photo", "video", "panorama"],
    "during": [f.during(phrase).value for phrase in ("March 2026", "summer", "in the morning", "31 February 2025")],
    **{name: ["Anna", "library"] for name in ("looks_like", "with_person", "tagged", "in_folder", "file_named")},
    **{name: ["Zork"] for name in ("unknown_name", "unknown_place")},
    **{name: [0, 135] for name in ("facing", "compass_of", "compass_part")},
    **{name: [None, *FRAMES] for name in FRAMED},
    **{name: ["height", "area"] for name in ("greatest", "least")},
    **{name: ["height", "area", "distance"] for name in ("greater_than", "less_than")},
    "says": ["hello"],
    "lacks": ["time", "position"],
    "camera": ["static", "left", "moving"],
    "kind": ["cafe", "building", "pub", "street", "town", "country"],
    "distance": [0, 60, 500_000],
    "number": [0, 2],
    "near": [None, 2],
}
ROOT_DEPTH = 3
CONTEXTS = st.tuples(st.sampled_from([SOUTH_OF_LIBRARY, LISBON, None]), st.sampled_from([0, None]))


def draw_form(data, wanted, depth, names):
    def fits(name, args, result):
        if (name == "how_far" and depth < ROOT_DEPTH) or (name == "count" and depth < ROOT_DEPTH):
            return False
        gives = result == wanted or (result == SAME and wanted in (MOMENTS, PLACES))
        return gives and (depth > 0 or not args or wanted not in (MOMENTS, PLACES))

    name = data.draw(st.sampled_from([name for name, signature in SIGNATURES.items() if fits(name, *signature)]))
    if name == "place":
        return data.draw(st.sampled_from(names))
    same = wanted if wanted in (MOMENTS, PLACES) else data.draw(st.sampled_from([MOMENTS, PLACES]))
    args = tuple(draw_form(data, same if each == SAME else each, depth - 1, names) for each in SIGNATURES[name][0])
    return Form(name, args, data.draw(st.sampled_from(VALUES.get(name, [None]))))


def named(campus):
    mapped = [campus.place(name) for name in ("State Library", "Hall Bank", "Campus Road", "gate 3")]
    return [*mapped, town("Lisbon"), town("Germany")]


@settings(max_examples=300)
@given(
    data=st.data(), wanted=st.sampled_from([MOMENTS, PLACES, MOMENTS, PLACES, NUMBER, DATE, DISTANCE]), context=CONTEXTS
)
def test_every_form_is_answered_and_an_empty_answer_says_why(campus, travels, data, wanted, context):
    form = draw_form(data, wanted, ROOT_DEPTH, named(campus))
    for world in campus, travels:
        found = answer("", form, world.scope(*context), explain=True)
        json.dumps(found.to_dict(), allow_nan=False)
        assert found.reading
        assert all(hit.why and 0 <= hit.score <= 1 for hit in found.hits)
        assert found.hits or found.value is not None or len(found.notes) > 1  # One note is on what is unindexed.


@settings(max_examples=100)
@given(data=st.data(), context=CONTEXTS)
def test_the_plan_changes_no_answer(campus, data, context):
    one, other = (draw_form(data, MOMENTS, 2, named(campus)) for _ in range(2))

    def rows(form):
        # A named place could change the calendar of the other form's seasons, but all of these are northern.
        return set(denote(form, campus.scope(*context)).rows.tolist())

    assert rows(f.and_(one, other)) == rows(one) & rows(other)
    assert rows(f.or_(one, other)) == rows(one) | rows(other)
    assert rows(f.not_(f.or_(one, other))) == rows(f.not_(one)) & rows(f.not_(other))
    assert not rows(one) & rows(f.not_(one))
