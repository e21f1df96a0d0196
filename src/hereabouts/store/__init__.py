"""The catalog and what is derived from it."""
