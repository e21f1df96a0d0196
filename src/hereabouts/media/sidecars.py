"""Which sidecar belongs to which photo or video, by their names within one folder."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from hereabouts.media.formats import SUBTITLE_EXTENSIONS, classify, split_name

# A language or a kind. Forced subtitles hold only a few of the words, and would keep the rest from being heard.
_SUBTITLE_LABEL = re.compile(r"(?!forced$)[a-z]{2,}([-_]\w+)*")
_SUPPLEMENT = ".supplemental-metadata"
_CLIPPED_AT = 46  # Takeout cuts a JSON's name to this many characters (or bytes) before "(1).json".
# What Google Photos appends to an edited copy, in the account's language. The copy has no JSON of its own.
_EDITED = (
    *("-edited", "-effects", "-smile", "-mix", "-bearbeitet", "-bewerkt", "-edytowane", "-modificato", "-modifié"),
    *("-editado", "-ha editado", "-editada", "-editat", "-redigerad", "-redigeret", "-redigert", "-muokattu"),
    *("-upraveno", "-szerkesztve", "-düzenlendi", "-измененный", "-編集済み", "-수정됨", "-已修改", "-已編輯"),
)


def match_sidecars(names: Iterable[str]) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """Each media name's sidecars, the most specific first, and the sidecars whose photo or video is missing."""
    classes = {name: classify(name) for name in sorted(names)}
    media = [name for name, kind in classes.items() if kind in ("photo", "raw", "video")]
    sidecars = [name for name, kind in classes.items() if kind == "sidecar"]
    if not sidecars:
        return {}, []
    by_key: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for name in sidecars:
        by_key[_key(name)].append(name)
    stems = {split_name(_fold(name))[0] for name in media if classes[name] != "video"}
    subtitles = _subtitles([name for name in media if classes[name] == "video"], sidecars)

    matches = {}
    for name in media:
        stem, folded = split_name(_fold(name))[0], _fold(name)
        keys = [("xmp", folded, "")]
        # "IMG_1.xmp" beside a still and a clip is the still's: the clip may be from another day.
        if classes[name] != "video" or stem not in stems:
            keys.append(("xmp", stem, ""))
        keys += [key for key in _takeout_keys(folded) if key in by_key][:1]
        if found := [*(_closest(by_key[key], name) for key in keys if key in by_key), *subtitles.get(name, ())]:
            matches[name] = tuple(found)

    used = {_key(sidecar) for found in matches.values() for sidecar in found}
    return matches, [name for name in sidecars if _key(name) not in used and _names_a_picture(name)]


def _subtitles(videos: list[str], sidecars: list[str]) -> dict[str, list[str]]:
    """Each video's "clip.srt", "clip.mp4.srt", "clip.pt-BR.sdh.vtt" and the like, the plainest first."""
    named, found = defaultdict(list), defaultdict(list)
    for video in videos:
        for title in (_fold(video), split_name(_fold(video))[0]):
            named[title].append(video)
    for sidecar in sorted(sidecars, key=lambda name: (name.count("."), name)):
        title, extension = split_name(_fold(sidecar))
        if extension in SUBTITLE_EXTENSIONS:
            while title not in named and _SUBTITLE_LABEL.fullmatch(split_name(title)[1]):
                title = split_name(title)[0]
            for video in named.get(title, ()):
                found[video].append(sidecar)
    return found


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _key(sidecar: str) -> tuple[str, str, str]:
    """A sidecar's extension, what it names, and the "(1)" that Takeout moves to the end."""
    stem, extension = split_name(_fold(sidecar))
    if extension != "json":
        return extension, stem, ""
    stem, copy = _unnumbered(stem)
    head, dot, tail = stem.rpartition(".")
    return extension, head if dot and _SUPPLEMENT.startswith(dot + tail) else stem, copy


def _unnumbered(stem: str) -> tuple[str, str]:
    head, bracket, tail = stem.rpartition("(")
    return (head, bracket + tail) if bracket and re.fullmatch(r"\d+\)", tail) else (stem, "")


def _takeout_keys(name: str) -> Iterator[tuple[str, str, str]]:
    """The keys under which Takeout may have filed this file's JSON, likeliest first."""
    stem, extension = split_name(name)
    bare, copy = _unnumbered(stem)
    readings = [(stem, ""), (bare, copy)]
    if original := _before_editing(bare):
        readings += [(original, copy), _unnumbered(original + copy)]
    for text, number in readings:
        whole = f"{text}.{extension}"
        for title in (whole, whole[:_CLIPPED_AT], whole.encode(errors="replace")[:_CLIPPED_AT].decode(errors="ignore")):
            yield "json", title.removesuffix("."), number
        yield "json", *((text, number) if number else _unnumbered(text))  # Uploaded with no extension.
    if extension == "mp":  # A motion photo's clip, beside "PXL_1.MP.jpg".
        yield "json", f"{name}.jpg", ""


def _before_editing(stem: str) -> str:
    """The stem without its "-edited", which a long name may have lost the end of; empty if it has none."""
    head, dash, tail = stem.rpartition("-")
    clipped = len(stem) >= _CLIPPED_AT
    return head if any(dash + tail == mark or (clipped and mark.startswith(dash + tail)) for mark in _EDITED) else ""


def _closest(sidecars: list[str], media: str) -> str:
    """Of sidecars that differ only in case or suffix, the one spelled as the media file is."""
    stem = split_name(media)[0]
    return max(sidecars, key=lambda name: (name.startswith(media), name.startswith(stem)))


def _names_a_picture(sidecar: str) -> bool:
    """False for album descriptions, subtitles and other programs' JSON, which nobody expects to be matched."""
    extension, title, _ = _key(sidecar)
    if extension == "json":
        return classify(title) in ("photo", "raw", "video") or len(title) in (_CLIPPED_AT - 1, _CLIPPED_AT)
    return extension == "xmp" or title.startswith("dji_")
