"""From what the sources claim to what is believed. Pure, so the order in which things are added cannot matter."""

from hereabouts.indexing.settle.pairs import companions, other_capture
from hereabouts.indexing.settle.together import REACH_S, Item, settle, settle_moments

__all__ = ["REACH_S", "Item", "companions", "other_capture", "settle", "settle_moments"]
