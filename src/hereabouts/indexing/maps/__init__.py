"""Bringing maps into the library: from files, or from an Overpass server."""

from hereabouts.indexing.maps.fetching import FetchReport, fetch
from hereabouts.indexing.maps.importing import MapReport, forget_maps, import_map
from hereabouts.indexing.maps.planning import FetchArea, FetchPlan, plan_area, plan_photos

__all__ = [
    "FetchArea",
    "FetchPlan",
    "FetchReport",
    "MapReport",
    "fetch",
    "forget_maps",
    "import_map",
    "plan_area",
    "plan_photos",
]
