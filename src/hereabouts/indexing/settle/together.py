"""Settling files: each by its own claims first, then with help from tracks and the same camera's other files."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import groupby

from hereabouts.core.facts import Facts
from hereabouts.indexing.settle import ranks
from hereabouts.indexing.settle.along import by_day, fix_on
from hereabouts.indexing.settle.shots import later
from hereabouts.indexing.settle.view import declination_deg, field_of_view, turns
from hereabouts.indexing.settle.when import HOME_TIME, Position, When, settle_time
from hereabouts.media.clocks import DAY_S
from hereabouts.media.evidence import Claims, HeadingClaim, Source, TextClaim
from hereabouts.media.table_paths import TableRow
from hereabouts.media.tracks import Track

REACH_S = DAY_S  # How far a file's influence reaches. Longer gives more files a zone, and more travellers a wrong one.
_SAME_OUTING_S = 600  # A longer pause ends a run of pictures whose compass is judged together.
_COMPASS_SOURCES = (Source.EXIF, Source.XMP, Source.SIDECAR)  # A gimbal does hold its yaw through turns.


@dataclass(frozen=True, slots=True)
class Item:
    """One moment's claims, and the rows of position tables that name its file."""

    claims: Claims
    rows: tuple[TableRow, ...] = ()
    later_starts_s: tuple[float, ...] = ()
    """For a video: where each of its moments but the first begins."""


@dataclass(slots=True)
class _Draft:
    claims: Claims
    clock_s: float | None
    when: When | None = None
    uncorrected: When | None = None
    """Set if a track's clock offset has been taken off `when`."""
    position: Position | None = None
    accuracy_m: float | None = None
    heading: HeadingClaim | None = None
    sources: dict[str, str] = field(default_factory=dict)


def settle(items: Sequence[Item], tracks: Sequence[Track] = ()) -> list[Facts]:
    """The facts of each item as a whole, which for a video are those of its start."""
    return [moments[0] for moments in settle_moments(items, tracks)]


def settle_moments(items: Sequence[Item], tracks: Sequence[Track] = ()) -> list[list[Facts]]:
    """The facts of each item's moments, in the same order. Pass one owner's items and tracks.

    An item's facts depend only on itself, the tracks, and items of the same camera whose `clock_s` is within REACH_S.
    """
    drafts = [_draft(item) for item in items]
    rolls = _rolls(drafts)
    for roll in rolls:
        _lend_zones(roll)
    tracks_by_day = by_day(tracks)
    for draft in drafts:
        _place_on_track(draft, tracks_by_day)
    for roll in rolls:
        for run in list(_runs_of_one_heading(roll)):
            if turns([draft.position for draft in run if draft.position]):
                for draft in run:
                    draft.heading = None
                    draft.sources["heading"] = "not used: the compass was frozen while the route turned"
    settled = []
    for item, draft in zip(items, drafts, strict=True):
        first, route, clock = _facts(draft), draft.claims.route, draft.uncorrected or draft.when
        settled.append([first, *(later(first, each, route, clock, tracks_by_day) for each in item.later_starts_s)])
    return settled


def _draft(item: Item) -> _Draft:
    rows = sorted(item.rows, key=lambda row: (row.table, row.claims.to_json()))
    claims = item.claims.merged(*(row.claims for row in rows)) if rows else item.claims
    draft = _Draft(claims, item.claims.clock_s)
    if positions := ranks.ranked(claims.positions, ranks.POSITION):
        best = positions[0]
        draft.position = best.lat, best.lon
        # A sidecar often repeats the camera's position without its accuracy.
        same = (other for other in positions if abs(other.lat - best.lat) + abs(other.lon - best.lon) < 1e-5)
        draft.accuracy_m = next((other.accuracy_m for other in same if other.accuracy_m), None)
        table = next((f" {row.table}" for row in rows if best in row.claims.positions), "")
        draft.sources["position"] = best.source + table
    draft.when = settle_time(claims, draft.position)
    draft.heading = next(iter(ranks.ranked(claims.headings, ranks.HEADING)), None)
    return draft


def _rolls(drafts: Sequence[_Draft]) -> list[list[tuple[float, _Draft]]]:
    """Each camera's dated pictures, in the order they were taken."""
    rolls = defaultdict(list)
    for draft in drafts:
        if draft.claims.camera and draft.clock_s is not None:
            rolls[draft.claims.camera, draft.claims.serial].append((draft.clock_s, draft))
    return [sorted(roll, key=_place_in_roll) for roll in rolls.values()]


def _place_in_roll(entry: tuple[float, _Draft]) -> tuple[float, Position, float]:
    clock_s, draft = entry
    return clock_s, draft.position or (0, 0), draft.heading.degrees if draft.heading else -1


def _lend_zones(roll: Sequence[tuple[float, _Draft]]) -> None:
    """A file without a zone takes that of the nearest files before and after it, unless they differ."""
    offsets = defaultdict(set)
    for clock_s, draft in roll:
        if draft.when and draft.when.offset_s is not None:
            offsets[clock_s].add(None if draft.when.zone_source == HOME_TIME else draft.when.offset_s)
    clocks = list(offsets)
    for clock_s, draft in roll:
        if draft.when and draft.when.offset_s is None:
            nearest = clocks[max(bisect_left(clocks, clock_s) - 1, 0) : bisect_right(clocks, clock_s) + 1]
            lent = {
                offset_s for other_s in nearest if abs(other_s - clock_s) <= REACH_S for offset_s in offsets[other_s]
            }
            if len(lent) == 1 and (offset_s := lent.pop()) is not None:
                draft.when = draft.when.in_zone(offset_s, "the same camera's other pictures")


def _place_on_track(draft: _Draft, tracks_by_day: Mapping[int, set[Track]]) -> None:
    if draft.position is None and draft.when and (fix := fix_on(tracks_by_day, draft.when)):
        draft.position, draft.accuracy_m = (fix.lat, fix.lon), fix.accuracy_m
        draft.sources["position"] = f"{Source.TRACK} {fix.track}"
        if draft.when.offset_s is None:
            draft.when = settle_time(draft.claims, draft.position)
        if draft.when and fix.clock_offset_s:
            draft.uncorrected = draft.when
            draft.when = replace(draft.when, wall=draft.when.wall - timedelta(seconds=round(fix.clock_offset_s)))
            draft.sources["taken"] = f"{draft.when.source}, less the clock offset of {fix.clock_offset_s:g} s"


def _runs_of_one_heading(roll: Sequence[tuple[float, _Draft]]) -> Iterator[list[_Draft]]:
    """Runs end at midnight too, which keeps each file's influence within REACH_S."""
    compassed = [
        (clock_s, draft)
        for clock_s, draft in roll
        if draft.position and draft.heading and draft.heading.source in _COMPASS_SOURCES
    ]
    for _, same in groupby(compassed, lambda entry: (entry[0] // DAY_S, entry[1].heading)):
        run: list[_Draft] = []
        last_s = 0.0
        for clock_s, draft in same:
            if run and clock_s - last_s > _SAME_OUTING_S:
                yield run
                run = []
            run.append(draft)
            last_s = clock_s
        yield run


def _facts(draft: _Draft) -> Facts:
    claims, when, sources = draft.claims, draft.when, draft.sources
    if when and when.utc:
        when = when.in_zone(0, "unknown: shown in UTC")
    if when:
        sources.setdefault("taken", str(when.source))
        if when.zone_source:
            sources["zone"] = str(when.zone_source)
    if view := field_of_view(claims):
        sources["fov"] = str(view[1])
    lat, lon = draft.position or (None, None)
    return Facts(
        kind=claims.kind,
        width=claims.width,
        height=claims.height,
        duration_s=claims.duration_s if claims.kind == "video" else None,
        camera=claims.camera,
        taken=when.wall if when else None,
        span_s=when.span_s if when else 1,
        utc_offset_s=when.offset_s if when else None,
        lat=lat,
        lon=lon,
        accuracy_m=draft.accuracy_m,
        heading_deg=_true_heading(draft),
        fov_deg=view[0] if view else None,
        caption=" · ".join(_words(claims.captions, "caption", sources)),
        keywords=_words(claims.keywords, "keywords", sources),
        people=_words(claims.people, "people", sources),
        sources=sources,
    )


def _true_heading(draft: _Draft) -> float | None:
    if not (heading := draft.heading):
        return None
    declination, remark = 0.0, ""
    if heading.magnetic and draft.position:
        declination = declination_deg(draft.position, draft.when.wall.year if draft.when else None)
        remark = f", magnetic, corrected by {declination:+.1f}°"
    elif heading.magnetic:
        remark = ", magnetic, not corrected for lack of a position"
    draft.sources["heading"] = heading.source + remark
    return round(heading.degrees + declination, 4) % 360


def _words(claims: Sequence[TextClaim], name: str, sources: dict[str, str]) -> tuple[str, ...]:
    """Every source adds its words, but an XMP sidecar replaces those in the file: it is where they get corrected."""
    claims = ranks.ranked(claims, ranks.WORDS)
    if claims and claims[0].source is Source.SIDECAR:
        claims = [claim for claim in claims if claim.source in (Source.SIDECAR, Source.TAKEOUT)]
    firsts: dict[str, TextClaim] = {}
    for claim in claims:
        firsts.setdefault(claim.text.casefold(), claim)
    if firsts:
        sources[name] = ", ".join(dict.fromkeys(claim.source for claim in firsts.values()))
    return tuple(claim.text for claim in firsts.values())
