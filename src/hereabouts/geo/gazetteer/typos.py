"""Finding the names that a misspelt one may stand for."""

from hereabouts.geo.gazetteer.database import Database
from hereabouts.geo.names import is_typo, typos_allowed

WELL_KNOWN = ""
"""The `initial` under which the names of well-known places are filed again, for typos in the first letter."""
MAX_CANDIDATES = 40
"""The lists hold the most important places first, so more would only add villages."""
LETTERS_A_SLIP = 3
"""A name is worth offering with up to one letter in this many wrong."""
MAX_LENGTH_GAP = 2
"""Wider would find few more names, and compare many more."""


def nearest_keys(database: Database, typed: str, *, typos_only: bool) -> dict[str, int]:
    """Keys near the typed one, each with its number of wrong, missing, extra or swapped letters."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = typos_allowed(typed) if typos_only else len(typed) // LETTERS_A_SLIP
    if not allowed:
        return {}
    gap = min(allowed, MAX_LENGTH_GAP)
    lists = database.rows(
        "SELECT keys FROM spelling WHERE initial IN (?, ?) AND length BETWEEN ? AND ? ORDER BY initial",
        (WELL_KNOWN, typed[0], len(typed) - gap, len(typed) + gap),
    )
    keys = " ".join(keys for (keys,) in lists).split()
    found = process.extract(typed, keys, scorer=OSA.distance, score_cutoff=allowed, limit=MAX_CANDIDATES)
    return {key: int(slips) for key, slips, _ in found if not typos_only or is_typo(typed, key)}
