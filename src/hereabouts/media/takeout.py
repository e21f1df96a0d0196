"""Claims from the JSON that Google Takeout puts beside each photo."""

import json
from typing import Any

from hereabouts.media.clocks import instant_claims
from hereabouts.media.coordinates import number, position_claims
from hereabouts.media.evidence import Claims, PositionClaim, Source
from hereabouts.media.limits import reading
from hereabouts.media.tags import caption_claims, text_claims


def takeout_claims(content: bytes) -> Claims:
    """No claims for another program's JSON. Raises UnreadableFileError if it is not JSON."""
    with reading("JSON"):
        record = json.loads(content)
    if _field(record, "photoTakenTime") is None and _field(record, "geoData") is None:
        return Claims()
    taken_s, uploaded_s = (number(_field(record, key, "timestamp")) for key in ("photoTakenTime", "creationTime"))
    # Google gives a picture without a date the time of its upload.
    clock = Source.TAKEOUT_UPLOADED if taken_s == uploaded_s else Source.TAKEOUT
    shown, original = (_position(record, key, Source.TAKEOUT) for key in ("geoData", "geoDataExif"))
    moved = shown and original and abs(shown[0].lat - original[0].lat) + abs(shown[0].lon - original[0].lon) > 1e-4
    people = _field(record, "people")
    return Claims(
        times=instant_claims(clock, taken_s),
        positions=_position(record, "geoData", Source.TAKEOUT_EDITED) if moved else shown or original,
        captions=caption_claims(Source.TAKEOUT, [_field(record, "description")]),
        people=text_claims(Source.TAKEOUT, [_field(one, "name") for one in people] if isinstance(people, list) else ()),
    )


def _field(record: Any, *keys: str) -> Any:
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _position(record: Any, key: str, source: Source) -> tuple[PositionClaim, ...]:
    return position_claims(source, number(_field(record, key, "latitude")), number(_field(record, key, "longitude")))
