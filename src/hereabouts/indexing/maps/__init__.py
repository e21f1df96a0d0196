"""Bringing maps into the library: from files, or from an Overpass server."""

from hereabouts.indexing.maps.importing import MapReport, forget_maps, import_map

__all__ = ["MapReport", "forget_maps", "import_map"]
