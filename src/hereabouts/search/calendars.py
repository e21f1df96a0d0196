"""Whose calendar a time phrase follows: "summer in Sydney" begins in December, wherever the asker is."""

from typing import NamedTuple

from hereabouts.core.form import Form
from hereabouts.core.place import Place
from hereabouts.language.time import Calendar, When
from hereabouts.search.atlas import Atlas


class Dated(NamedTuple):
    """The value of `during` once its calendar is known."""

    when: When
    calendar: Calendar

    def __str__(self) -> str:
        return self.when.resolve(self.calendar).text


def with_calendars(form: Form, atlas: Atlas, place: Place | None = None) -> Form:
    """The form with each time tied to the nearest place that the question names."""
    if form.predicate == "during":
        return form._replace(value=Dated(form.value, _calendar(place, atlas)))
    if not any(each.predicate == "during" for each in form.walk()):
        return form
    place = place if form.predicate == "or" else _place_in(form) or place
    return form._replace(args=tuple(with_calendars(arg, atlas, place) for arg in form.args))


def _place_in(form: Form) -> Place | None:
    if form.predicate == "place":
        place: Place = form.value.place
        return place
    return None if form.predicate == "not" else next(filter(None, map(_place_in, form.args)), None)


def _calendar(place: Place | None, atlas: Atlas) -> Calendar:
    """That of the place, else of the asker, else of where most of the library is, else of the locale."""
    context, gazetteer = atlas.context, atlas.gazetteer
    lat, country = 0.0, None
    if place is not None:
        lat, country = place.lat, gazetteer.country_code(place)
    elif context.at is not None:
        lat, country = context.at[0], gazetteer.country_code(gazetteer.whereabouts(*context.at)[1])
    elif (row := atlas.middle_row) is not None:
        lat, country = float(atlas.snapshot.lat[row]), gazetteer.country_code(int(atlas.snapshot.country[row]))
    return Calendar(context.now, lat < 0, country or (context.locale or "").partition("_")[2][:2].upper() or None)
