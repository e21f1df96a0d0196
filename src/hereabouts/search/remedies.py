"""What to tell an asker whose question needs something that is missing."""

from hereabouts.geo.frames import MissingContextError

GET_A_MAP = "Add one (OpenStreetMap or GeoJSON) with `hereabouts add MAP`, or get one with `hereabouts place fetch`."
NO_MAP = f"This question needs a map, and none is loaded. {GET_A_MAP}"
NO_HEADING = "It also needs to know which way you face: give your heading (--heading DEG)."


def for_context(error: MissingContextError) -> str:
    """The note for a relation that could not be placed."""
    option = {"position": "--at LAT,LON", "heading": "--heading DEG", "entrance": "--frame NAME"}[error.needs]
    return f"{str(error).removesuffix('.')} ({option})."
