"""`place name`, `place list`, `place remove` and `place fetch`."""

from __future__ import annotations

import sys
from argparse import BooleanOptionalAction, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hereabouts.cli import options, words
from hereabouts.cli.lists import show_maps
from hereabouts.cli.screen import Screen, Span
from hereabouts.cli.session import opened, report
from hereabouts.core.errors import HereaboutsError, UsageError

if TYPE_CHECKING:
    from hereabouts.indexing.maps import FetchPlan, FetchReport
    from hereabouts.store.maps import OwnPlace


def register(commands: options.Commands) -> None:
    """Adds the commands."""
    place = options.command(commands, "place", None, "name your own places, or fetch a map")
    actions = place.add_subparsers(title="commands", metavar="COMMAND")

    name = options.command(actions, "name", _name, 'give a spot a name, such as "home"')
    name.add_argument("words", metavar="NAME", nargs="+", help="a name that you have used before moves here")
    name.add_argument("--at", metavar="LAT,LON", type=options.position, required=True, help="its middle")
    name.add_argument("--radius", metavar="M", type=options.decimal, default=50, help="in metres (default: 50)")

    listing = options.command(actions, "list", _list, "list the places that you have named")
    remove = options.command(actions, "remove", _remove, "take back a name")
    remove.add_argument("words", metavar="NAME", nargs="+", help="as `place list` shows it")

    fetch = options.command(actions, "fetch", _fetch, "get a map from OpenStreetMap, after showing what would be sent")
    option = fetch.add_argument
    option("words", metavar="AREA", nargs="*", help="a town; without it or --at, the ground around your photos")
    option("--at", metavar="LAT,LON", type=options.position, help="the middle of the area, or which town of that name")
    option("--radius", metavar="M", type=options.decimal, help="how far the area reaches, in metres")
    option("--server", metavar="URL", help="an Overpass server (else HEREABOUTS_OVERPASS, else the public one)")
    option("--refresh", action="store_true", help="around your photos, also fetch ground that is already mapped")
    option("--private", action=BooleanOptionalAction, help="whether the maps are for you alone")
    consent = fetch.add_mutually_exclusive_group().add_argument
    consent("--yes", action="store_true", help="send without asking")
    consent("--dry-run", action="store_true", help="show the plan, and send nothing")

    for parser in (name, listing, remove, fetch):
        options.add_user(parser)


def _name(args: Namespace) -> None:
    with opened(args, create=True) as library:
        named = library.name_place(" ".join(args.words), args.at, radius_m=args.radius, user=args.user)
    report(args, named, lambda screen, place: screen.line(f'"{place.name}" is now {_ground(place)}.'))


def _list(args: Namespace) -> None:
    with opened(args) as library:
        places = library.places(user=args.user)
    report(args, places, _show_places)


def _show_places(screen: Screen, places: Sequence[OwnPlace]) -> None:
    screen.table((Span(place.name, "green"), _ground(place)) for place in places)
    if not places:
        screen.line("You have named no places. `hereabouts place name home --at LAT,LON` names one.")


def _remove(args: Namespace) -> None:
    with opened(args) as library:
        removed = library.remove_place(" ".join(args.words), user=args.user)
    report(args, removed, lambda screen, place: screen.line(f'Removed "{place.name}", which was {_ground(place)}.'))


def _ground(place: OwnPlace) -> str:
    return f"within {place.radius_m:,.0f} m of {words.position(place.lat, place.lon)}"


def _fetch(args: Namespace) -> int:
    area = " ".join(args.words) or None
    with opened(args, create=bool(area or args.at) and not args.dry_run) as library:
        plan = library.plan_fetch(
            area, at=args.at, radius_m=args.radius, server=args.server, refresh=args.refresh, user=args.user
        )
    if args.dry_run:
        report(args, plan, _show_plan)
        return 0
    _show_plan(Screen(sys.stderr), plan)
    if plan.areas and not args.yes:
        _get_consent()
    with opened(args) as library:
        fetched = library.fetch(plan, private=args.private, user=args.user)
    report(args, fetched, _show_fetched)
    return 1 if fetched.failed else 0


def _show_plan(screen: Screen, plan: FetchPlan) -> None:
    if plan.areas:
        screen.line("Only these boxes (south, west, north, east) leave this machine, for ", Span(plan.server, "bold"))
    screen.table(
        (
            (
                ", ".join(f"{side:.10g}" for side in (area.south, area.west, area.north, area.east)),
                f"{area.km2:.1f} km²",
                area.label,
            )
            for area in plan.areas
        ),
        indent=2,
    )
    screen.notes(plan.notes)


def _get_consent() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise UsageError("Nothing was sent, because there is no terminal to ask you on. To send this, add --yes.")
    print("Send them? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.buffer.readline().strip().lower() not in (b"y", b"yes"):
        raise HereaboutsError("Nothing was sent. Answer y to fetch the map.")


def _show_fetched(screen: Screen, fetched: FetchReport) -> None:
    show_maps(screen, fetched.maps)
    screen.notes(fetched.failed, "failed", "red")
    screen.notes(fetched.notes)
    if fetched.maps:
        screen.line(Span("Map data © OpenStreetMap contributors, under the ODbL.", "dim"))
