"""Videos, through PyAV: opening one safely, and what its container and telemetry claim."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video import VideoFrame, VideoStream

from hereabouts.core.errors import UnreadableFileError
from hereabouts.media.clocks import offset_seconds, time_claims
from hereabouts.media.coordinates import iso_6709, number, position_claims
from hereabouts.media.evidence import Claims, RouteClaim, Source, TimeClaim
from hereabouts.media.exif import lens_claims
from hereabouts.media.gopro import gopro_claims
from hereabouts.media.limits import MAX_SIDECAR_BYTES
from hereabouts.media.tags import caption_claims, tag_text, text_claims
from hereabouts.media.xmp import xmp_claims

MAX_FRAME_PIXELS = 80_000_000  # A sphere at 12K has 72 million.
_FIRST_FIX_S = 120  # A later first fix is no longer where the video begins.

# Playlists and lists of files are formats too: with them, a "video" could name any file or address to be read.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf",
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_FRAME_PIXELS),
    "export_xmp": "1",
}
# Makers that write the local clock where the standard asks for UTC.
_LOCAL_CLOCK_MAKER = re.compile(r"gopro|niko|fujifilm|olympus|om digital|pentax|kodak", re.IGNORECASE)
_APPLE = "com.apple.quicktime."


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The container and its main picture stream. Nothing but this one file is ever opened."""
    with path.open("rb") as file, av.open(file, "r", options=_OPTIONS, metadata_errors="replace") as container:
        streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
        if not streams:
            raise UnreadableFileError("it has no picture, only sound or data")
        if not (streams := [stream for stream in streams if stream.codec_context]):
            raise UnreadableFileError("its video codec is not one that FFmpeg decodes")
        stream = max(streams, key=lambda stream: stream.width * stream.height)
        if stream.width * stream.height > MAX_FRAME_PIXELS:
            raise UnreadableFileError(f"its frames have more than {MAX_FRAME_PIXELS // 10**6} megapixels, the limit")
        stream.codec_context.options = {"skip_loop_filter": "all", "max_pixels": str(MAX_FRAME_PIXELS)}
        yield container, stream


def frames(container: InputContainer, stream: VideoStream) -> Iterator[VideoFrame]:
    """The frames from the current position on, passing over damaged ones."""
    return decoded(container.demux(stream))


def decoded(packets: Iterable["av.Packet[VideoStream]"]) -> Iterator[VideoFrame]:
    """The frames in a stream's packets, passing over damaged ones."""
    for packet in packets:
        with suppress(av.FFmpegError):
            yield from packet.decode()


def unturned_size(stream: VideoStream, frame: VideoFrame) -> tuple[int, int]:
    """A frame's size in square pixels: tape and AVCHD have oblong ones."""
    aspect = float(stream.sample_aspect_ratio or 1)
    return max(1, round(frame.width * (aspect if 0.25 <= aspect <= 4 else 1))), frame.height


def quarter_turns(frame: VideoFrame) -> int:
    """How often the frame is turned anticlockwise to be shown."""
    return round(frame.rotation / 90) % 4


def video_claims(path: Path) -> Claims:
    with open_video(path) as (container, stream):
        frame = next(frames(container, stream), None)  # PyAV tells the rotation only of a decoded frame.
        if frame is None:
            raise UnreadableFileError("none of its frames can be decoded")
        width, height = unturned_size(stream, frame)[:: -1 if quarter_turns(frame) % 2 else 1]
        duration_s = container.duration / av.time_base if container.duration else None
        tags = {key.lower(): value for key, value in (stream.metadata | container.metadata).items()}
        claims = Claims("video", width, height, duration_s).merged(_tag_claims(tags, container.format.name))
        with suppress(av.FFmpegError):
            claims = claims.merged(_telemetry(container))
    if 0 < len(tags.get("xmp", "")) <= MAX_SIDECAR_BYTES:
        with suppress(UnreadableFileError):
            claims = claims.merged(xmp_claims(tags["xmp"].encode()))
    return claims


def _tag_claims(tags: Mapping[str, str], container: str) -> Claims:
    def first(*keys: str) -> str:
        return next(filter(None, (tag_text(tags.get(key)) for key in keys)), "")

    accuracy_m = number(first(f"{_APPLE}location.accuracy.horizontal"))
    descriptions = [first(f"{_APPLE}{key}", key) for key in ("title", "description")]
    stamp = first(f"{_APPLE}creationdate", "date")
    return Claims(
        make=first(f"{_APPLE}make", "com.android.manufacturer", "make"),
        model=first(f"{_APPLE}model", "com.android.model", "model"),
        pair_id=first(f"{_APPLE}content.identifier"),
        times=(time_claims(Source.QUICKTIME, stamp) if len(stamp) > 4 else ()) + _header_time(tags, container),
        positions=position_claims(Source.QUICKTIME, *iso_6709(first(f"{_APPLE}location.iso6709")), accuracy_m)
        or position_claims(Source.CONTAINER, *iso_6709(first("location"))),
        lenses=lens_claims(Source.QUICKTIME, number(first(f"{_APPLE}camera.focal_length.35mm_equivalent"))),
        captions=caption_claims(Source.QUICKTIME, descriptions),
        keywords=text_claims(Source.QUICKTIME, first(f"{_APPLE}keywords", "keywords").split(",")),
    )


def _header_time(tags: Mapping[str, str], container: str) -> tuple[TimeClaim, ...]:
    if not (claims := time_claims(Source.CONTAINER, tags.get("creation_time", ""))):
        return ()
    signatures = [tags.get(key, "") for key in ("make", "compatible_brands", "handler_name", "encoder")]
    if "DIGITAL CAMERA" in tags.get("comment", ""):  # Any other comment is a person's, perhaps on Mount Olympus.
        signatures.append(tags["comment"])
    if container == "avi" or _LOCAL_CLOCK_MAKER.search(" ".join(signatures)):
        return (replace(claims[0], utc=False),)
    offset_s = offset_seconds(tags.get("com.samsung.android.utc_offset", ""))
    if offset_s is None or not claims[0].utc:
        return claims
    return (TimeClaim(Source.CONTAINER, claims[0].wall + timedelta(seconds=offset_s), offset_s),)


def _telemetry(container: InputContainer) -> Claims:
    tracks = [stream for stream in container.streams.data if "GoPro MET" in stream.metadata.get("handler_name", "")]
    if not tracks:
        return Claims()
    container.seek(0)
    for stream in container.streams:
        if stream is not tracks[0]:
            stream.discard = av.stream.Discard.all  # So that the pictures between the packets are not even read.
    claims, route = Claims(make="GoPro"), list[RouteClaim]()
    with suppress(av.FFmpegError):  # A file that is cut off keeps the route as far as it goes.
        for packet in container.demux(tracks[0]):
            start_s = float((packet.pts or 0) * (tracks[0].time_base or 0))
            said = gopro_claims(bytes(packet), start_s)
            route += [RouteClaim(fix.source, round(start_s, 3), fix.lat, fix.lon) for fix in said.positions[:1]]
            if not claims.positions and start_s < _FIRST_FIX_S:
                claims = claims.merged(said)
    return replace(claims, route=tuple(route))
