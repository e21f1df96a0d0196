"""Reads `areas.txt`, whose head describes its columns."""

from typing import NamedTuple

from hereabouts.geo.gazetteer import sources


class Addition(NamedTuple):
    code: str
    names: list[str]
    aliases: list[str]
    members: list[str]
    circle: tuple[float, float, float] | None
    """Latitude, longitude and radius in metres."""
    seat: str | None
    """A town that lies in it."""


def read_additions() -> dict[str, Addition]:
    lines = sources.AREAS.read_text(encoding="utf-8").splitlines()
    additions = [_addition(line) for line in lines if line and not line.startswith("#")]
    return {addition.code: addition for addition in additions}


def _addition(line: str) -> Addition:
    code, names, aliases, extent, *_ = map(str.strip, (line + "|||").split("|"))
    seat = extent.removeprefix("with ") if extent.startswith("with ") else None
    near, _of, members = ("" if seat else extent).partition("of ")
    circle = None
    if near:
        lat, lon, radius_km = map(float, near.split()[1:])
        circle = lat, lon, radius_km * 1000
    return Addition(code, _items(names), _items(aliases), members.split(), circle, seat)


def _items(column: str) -> list[str]:
    return column.split(", ") if column else []
