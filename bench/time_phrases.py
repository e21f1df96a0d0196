"""How well time phrases are read: `python -m bench.time_phrases --data DIR`.

A firm row is right when the first interval listed equals the gold one. A row whose bounds are one library's convention
is right when the two overlap. A phrase that the grammar does not read as one whole counts as wrong.
"""

import argparse
import csv
import json
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hereabouts.language.time import Calendar, Interval, TimeMention, find_times

Row = dict[str, Any]
Reader = Callable[[str, datetime], Interval | None]

WEAK_CUES = {"ordinary", "number"}


def rows_of(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def half_of(row: Row) -> str:
    """By the phrase, so that no phrase is in both halves."""
    return "check" if zlib.crc32(row["text"].lower().encode()) % 2 else "tuning"


def read_by_grammar(text: str, now: datetime) -> Interval | None:
    for mention in find_times(text):
        if not any(map(str.isalnum, text[: mention.start] + text[mention.end :])):
            return next(iter(mention.when.resolve(Calendar(now)).intervals), None)
    return None


def read_by_asking(library: Any, text: str, now: datetime) -> Interval | None:
    listed = library.ask(text, now=now).to_dict()["when"]
    return interval_of(listed[0]) if listed else None


def interval_of(row: Row) -> Interval:
    return Interval(*(row[side] and datetime.fromisoformat(row[side]) for side in ("start", "end")))


def is_right(row: Row, found: Interval | None) -> bool:
    gold = interval_of(row)
    if found is None or not row["by_convention"]:
        return found == gold
    return max(found.start or datetime.min, gold.start or datetime.min) < min(
        found.end or datetime.max, gold.end or datetime.max
    )


def score_phrases(data: Path, read: Reader, show: str | None) -> None:
    rows = [row for path in sorted((data / "language" / "time").glob("*.jsonl")) for row in rows_of(path)]
    for row in rows:
        found = read(row["text"], datetime.fromisoformat(row["now"]))
        row["right"] = is_right(row, found)
        if not row["right"] and show in ("all", half_of(row)):
            got = found and " to ".join(str(side) for side in found)
            rule = "overlap" if row["by_convention"] else "exact"
            print(f"{row['id']} ({rule}) {row['text']!r} at {row['now']}: {row['start']} to {row['end']}, got {got}")
    for half in ("tuning", "check", "all"):
        chosen = [row for row in rows if half in ("all", half_of(row))]
        firm = share([row["right"] for row in chosen if not row["by_convention"]])
        loose = share([row["right"] for row in chosen if row["by_convention"]])
        print(f"{half:7} firm rows exact: {firm}   by-convention rows overlapping: {loose}")


def strong_mentions(text: str) -> Iterator[TimeMention]:
    """The longest mentions, less those that rest on an everyday word or a number and have no preposition."""
    for mention in find_times(text):
        cues = set(mention.cues)
        if "partial" not in cues and (not cues & WEAK_CUES or cues & {"preposition", "anchored"}):
            yield mention


def captions_of(data: Path) -> list[str]:
    with (data / "captions" / "captions.tsv").open(encoding="utf-8", newline="") as file:
        return [row["caption"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def score_captions(data: Path, show: bool) -> None:
    """Descriptions of pictures seldom name a time, so few should seem to."""
    captions = captions_of(data)
    found = [[caption[mention.start : mention.end] for mention in strong_mentions(caption)] for caption in captions]
    print(f"captions with a strong mention: {share([bool(phrases) for phrases in found])}")
    if show:
        print(sorted({phrase.lower() for phrases in found for phrase in phrases}))


def score_lifelog(data: Path, show: bool) -> None:
    """A time read from a topic should hold one of its targets. Topics also tell what came before and after."""
    held = []
    for row in rows_of(data / "language" / "photos" / "lifelog.jsonl"):
        if not row.get("target_times"):
            continue
        local_s = np.array(row["target_times"], "datetime64[s]").astype(float)
        unknown = np.full_like(local_s, np.nan)
        for mention in strong_mentions(row["text"]):
            period = mention.when.resolve(Calendar(datetime(2024, 1, 1), country="IE"))
            held.append(bool(period.matches(local_s, np.ones_like(local_s), unknown, unknown, unknown).any()))
            if show and not held[-1]:
                words = row["text"][mention.start : mention.end]
                print(f"{row['id']} {words!r} = {period.text}; first target {row['target_times'][0]}")
    print(f"lifelog mentions that hold a target: {share(held)}")


def time_grammar(data: Path, moments: int) -> None:
    rows = rows_of(data / "language" / "time" / "recognizers.jsonl")
    texts = {
        "a question with a time": [f"dogs on a beach near Lisbon {row['text']}" for row in rows],
        "a caption": captions_of(data)[:1000],
    }
    for name, batch in texts.items():
        median_ms = statistics.median(cpu_ms(partial(find_times, text), 3) for text in batch)
        print(f"find_times on {name}: median {median_ms:.3f} ms")
    random = np.random.default_rng(0)
    local_s = random.uniform(1.0e9, 1.77e9, moments)
    columns = local_s, np.ones(moments), np.zeros(moments), *random.uniform(-60, 60, (2, moments))
    for phrase in ("last summer", "in December", "Sunday mornings", "at sunset"):
        period = find_times(phrase)[0].when.resolve(Calendar(datetime(2026, 3, 18)))
        print(f"matching {moments:,} moments with {phrase!r}: {cpu_ms(partial(period.matches, *columns), 3):.1f} ms")


def cpu_ms(work: Callable[[], object], repeats: int) -> float:
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) * 1000 / repeats


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)}/{len(outcomes)} = {sum(outcomes) / max(len(outcomes), 1):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds language/ and captions/")
    parser.add_argument("--ask", action="store_true", help="score the `when` of a whole answer, on an empty library")
    parser.add_argument("--speed", action="store_true", help="measure CPU time instead of accuracy")
    parser.add_argument("--moments", type=int, default=1_000_000, help="how many moments --speed matches")
    parser.add_argument("--show", choices=("tuning", "check", "all"), help="print the misses of one half, or all")
    options = parser.parse_args()
    if options.speed:
        time_grammar(options.data, options.moments)
    elif options.ask:
        from hereabouts import Library

        with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
            score_phrases(options.data, partial(read_by_asking, library), options.show)
    else:
        score_phrases(options.data, read_by_grammar, options.show)
        score_captions(options.data, bool(options.show))
        score_lifelog(options.data, bool(options.show))


if __name__ == "__main__":
    main()
