"""Towns, regions, countries and continents: by name and by position, without the network."""

from hereabouts.geo.gazetteer.lookup import Gazetteer, gazetteer

__all__ = ["Gazetteer", "gazetteer"]
