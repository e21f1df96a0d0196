"""Places by name, by kind and by where they lie."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from hereabouts.core.place import Place
from hereabouts.geo.frames import MissingContextError, asker
from hereabouts.geo.measures import area_m2, distances_m
from hereabouts.geo.plane import Rows
from hereabouts.geo.plurals import plural
from hereabouts.geo.relations import HOLDS
from hereabouts.search import remedies
from hereabouts.search.atlas import AREA_KINDS, is_of, is_territory
from hereabouts.search.operator import Cost, Found, Kinds, ListedPlaces, PlaceOperator, Source
from hereabouts.search.operators.zones import Ground
from hereabouts.search.salience import LARGE_M2, is_background, salience
from hereabouts.search.wording import full_name_of, listed, name_of, quoted

HERE_M = 50.0
"""The reach of "here": the other side of a square, plus the error of two phones. More takes in the next block."""
_STANDING_M = 15.0
"""What is this near the asker stands here."""
_NAMES_OFFERED = 3
_PLACES_IN_A_ZONE = 100
_RARE = 30
"""A kind with so few places is listed like a name: "behind the library" then looks behind each of them."""


class NamedPlace(ListedPlaces):
    """The place that a name was taken to mean."""

    def choose(self) -> Found:
        return {self.form.value.place: 1.0}

    def refute(self, places: Sequence[Place]) -> Sequence[Place]:
        """Whoever wants a cafe that is not Starbucks wants no other Starbucks either."""
        meant = self.form.value.place
        return [place for place in places if place != meant and not (place.name and place.name == meant.name)]

    def remarks(self, hits: Rows) -> Iterator[str]:
        meant, within = self.form.value.place, self.scope.gazetteer.within
        # The region round a town of the same name is no surprise to anyone.
        if others := [each for each in self.form.value.others if each.source != "gazetteer" or not within(meant, each)]:
            names = list(dict.fromkeys(full_name_of(other) for other in others[:_NAMES_OFFERED]))
            if full_name_of(meant) in names:
                names = ["another of that name"]
            elif len(others) > _NAMES_OFFERED:
                names.append("another")
            yield f"Took this to mean {full_name_of(meant)}. It could also be {listed(names, 'or')}."


class These(ListedPlaces):
    """The places of an answer with their scores, for finding the moments that show them."""

    def choose(self) -> Found:
        return dict(self.form.value.scored)


class UnknownPlace(ListedPlaces):
    """A name that neither the maps nor the gazetteer know."""

    def lacks(self) -> str:
        scope, name = self.scope, self.form.value
        places = scope.maps.suggestions(name, scope.atlas.focus, _NAMES_OFFERED)
        places += [match.place for match in scope.gazetteer.similar(name, typos_only=scope.maps.loaded)]
        names = list(dict.fromkeys(place.name for place in places if place.name))[:_NAMES_OFFERED]
        offer = f" Did you mean {listed(names, 'or')}?" if names else ""
        if not scope.maps.loaded:
            return f"No place called {quoted(name)} is known, and no map is loaded.{offer} {remedies.GET_A_MAP}"
        remedy = (
            " Name it with `hereabouts place name NAME --at LAT,LON`, or get its map with `hereabouts place fetch`."
        )
        return f"No place called {quoted(name)} is on the map.{offer}{remedy}"

    def choose(self) -> Found:
        return {}


class AnyPlace(PlaceOperator):
    """Whatever is worth naming."""

    cost = Cost(0, 0.1)

    def judge(self, places: Sequence[Place]) -> Found:
        return dict.fromkeys(places, 1.0)


class OfKind(PlaceOperator):
    """The places of a kind. Towns, regions and countries are those where the library has pictures."""

    cost = Cost(0, 0.3)

    @cached_property
    def _kind(self) -> str:
        """A plan may give names and nothing else. Whoever asks it for buildings means those."""
        has_kind = self.scope.maps.has_kind
        unsaid = self.form.value == "building" and not has_kind("building") and has_kind("place")
        return "place" if unsaid else str(self.form.value)

    @cached_property
    def expected(self) -> float:
        count = self.UNBOUNDED if self._kind in AREA_KINDS else self.scope.maps.count(self._kind)
        return count if count <= _RARE else self.UNBOUNDED

    @property
    def kinds(self) -> Kinds:
        return (self._kind,)

    def lacks(self) -> str | None:
        return None if self.scope.maps.loaded or self.form.value in AREA_KINDS else remedies.NO_MAP

    def judge(self, places: Sequence[Place]) -> Found:
        return {place: 1.0 for place in places if is_of(place, self.kinds)}

    def remarks(self, hits: Rows) -> Iterator[str]:
        kind = self.form.value
        if self._kind != kind:
            yield "The map marks no buildings, so the places whose kind it does not give were taken for them."
        elif not self.blocked and kind not in AREA_KINDS and not self.scope.maps.has_kind(kind):
            yield f"The map has no {plural(kind)}."


class Me(ListedPlaces):
    """The asker, as a point."""

    def lacks(self) -> str | None:
        try:
            asker(self.scope.context)
        except MissingContextError as error:
            return remedies.for_context(error)
        return None

    def choose(self) -> Found:
        return {asker(self.scope.context): 1.0}


class Here(Me):
    """The asker's surroundings, and what stands there."""

    def choose(self) -> Found:
        spot = replace(asker(self.scope.context), radius_m=HERE_M)
        nearby = self.scope.maps.around(spot.lat, spot.lon, _STANDING_M)
        standing = [place for place in nearby if not is_background(place) and area_m2(place) <= LARGE_M2]
        gaps_m = distances_m(asker(self.scope.context), standing).tolist() if standing else []
        fits = {place: salience(place) * (1 - gap_m / HERE_M) for place, gap_m in zip(standing, gaps_m, strict=True)}
        named = {place: fit for place, fit in fits.items() if fit and place.name}
        return {spot: 1.0} | (named or {place: fit for place, fit in fits.items() if fit})


class Located(PlaceOperator):
    """The places in a zone. They are fetched by space, unless the anchor is a country, or "a cafe"."""

    _found_mapped = False

    @cached_property
    def _ground(self) -> Ground:
        return self.scope.ground(self.form.args[0])

    @cached_property
    def _in_gazetteer(self) -> bool:
        """Whether its anchors are towns or larger, round which the gazetteer's own places can answer."""
        anchors = self._ground.anchors.found if self._ground.bounded else {}
        return bool(anchors) and all(anchor.source == "gazetteer" for anchor in anchors)

    @property
    def cost(self) -> Cost:
        return Cost(self._ground.cost.fixed_us, 30)

    @property
    def expected(self) -> float:
        compact = self._ground.bounded and not any(map(is_territory, self._ground.anchors.found))
        return _PLACES_IN_A_ZONE if compact else self.UNBOUNDED

    def lacks(self) -> str | None:
        said = any(form.predicate == "unknown_place" for form in self.form.walk())
        return None if self.scope.maps.loaded or said or self._in_gazetteer else remedies.NO_MAP

    def find(self, source: Source, kinds: Kinds) -> Found:
        atlas = self.scope.atlas
        found = self.judge(
            source(kinds) if self.expected == self.UNBOUNDED else atlas.within(self._ground.zone.circles, kinds)
        )
        return found or (self.judge(list(atlas.visited("town"))) if self._in_gazetteer and not kinds else {})

    def judge(self, places: Sequence[Place]) -> Found:
        scores = self._ground.score_places(places).tolist() if places else []
        found = {place: score for place, score in zip(places, scores, strict=True) if score >= HOLDS}
        self._found_mapped |= any(place.source == "map" for place in found)
        return found

    def can_judge(self, places: Sequence[Place]) -> Sequence[Place]:
        """The bank is not near itself, but nobody who wants what is not near the bank wants the bank."""
        anchors = self._ground.anchors.found if self._ground.bounded else {}
        return [place for place in places if place not in anchors]

    def remarks(self, hits: Rows) -> Iterator[str]:
        if self._found_mapped and self._in_gazetteer:
            names = listed(map(name_of, self._ground.anchors.found))
            yield f"Only the loaded maps were searched, and they may not cover all of {names}."
