"""The map tables: places by name, kind and position, and the places that people named themselves."""

from hereabouts.store.maps.own import OwnPlace, list_places, name_place, remove_place
from hereabouts.store.maps.reads import Maps
from hereabouts.store.maps.registry import MapSummary, list_maps

__all__ = ["MapSummary", "Maps", "OwnPlace", "list_maps", "list_places", "name_place", "remove_place"]
