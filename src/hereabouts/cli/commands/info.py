"""`info`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from hereabouts.cli import options, words
from hereabouts.cli.screen import Part, Screen, Span
from hereabouts.cli.session import opened, report

if TYPE_CHECKING:
    from hereabouts.core.reports import Info, Shot


def register(commands: options.Commands) -> None:
    """Adds the command."""
    parser = options.command(commands, "info", _run, "show what the library knows about a file, and from where")
    parser.add_argument("file", metavar="FILE", help="a photo or video that was added")
    options.add_user(parser)


def _run(args: Namespace) -> None:
    with opened(args) as library:
        info = library.info(args.file, user=args.user)
    report(args, info, _show)


def _show(screen: Screen, info: Info) -> None:
    size = info.width and f"{info.width} x {info.height}"
    kind = (info.kind, size, info.duration_s and words.duration(info.duration_s))
    facts = [
        ("kind", ", ".join(part for part in kind if isinstance(part, str))),
        ("taken", _taken(info)),
        ("zone", info.taken and info.taken.tzname()),
        ("position", _position(info)),
        ("near", info.near),
        ("heading", "unknown" if info.heading is None else f"{info.heading:.0f}°"),
        ("fov", info.fov_deg and f"{info.fov_deg:.0f}° wide"),
        ("camera", info.camera),
        ("caption", info.caption),
        ("keywords", ", ".join(info.keywords)),
        ("people", ", ".join(info.people)),
        ("owner", f"{info.owner} ({'private' if info.private else 'shared'})"),
        ("id", info.id),
    ]
    rows: list[tuple[Part, Part]] = [
        (Span(name, "dim"), f"{value}  (from {info.sources[name]})" if name in info.sources else str(value))
        for name, value in facts
        if value
    ]
    screen.line(info.path, Span(" (offline)" if info.offline else "", "yellow"))
    screen.table([*rows, *((Span("same as", "dim"), path) for path in info.same_moment)], indent=2)
    screen.table(map(_shot, info.shots or ()), indent=2)
    screen.notes(info.problems, "problem")
    if not info.embedded:
        screen.notes(["The picture model has not seen it, so it cannot be found by what it shows."])


def _shot(shot: Shot) -> tuple[Part, ...]:
    from hereabouts.search.wording import minutes_and_seconds

    length = words.duration(shot.end_s - shot.start_s) if shot.end_s else ""
    camera = f"camera {shot.motion}" if shot.motion else ""
    return Span("shot", "dim"), minutes_and_seconds(shot.start_s), length, shot.boundary, camera, shot.speech or ""


def _taken(info: Info) -> str:
    if info.taken is None:
        return "unknown"
    if (info.precision_s or 1) > 86_400:
        return f"in the {(info.precision_s or 1) // 86_400} days from {words.day(info.taken)}"
    return words.moment(info.taken)


def _position(info: Info) -> str:
    if info.lat is None or info.lon is None:
        return "unknown"
    return words.position(info.lat, info.lon) + (f" within {info.accuracy_m:,.0f} m" if info.accuracy_m else "")
