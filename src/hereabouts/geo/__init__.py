"""Geometry, names, reference frames, and what a camera sees."""
