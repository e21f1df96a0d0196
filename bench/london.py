"""Precision and recall of "what does X look like?" on street photos of Fitzrovia, London.

    python -m bench.london --data DIR

The labels in `london_labels.jsonl` are model-labelled from the pictures. A picture `shows` a place when a recognisable
part of it is in the frame, and is `unsure` for a sliver, a distant view or a doubtful identity.
"""

import argparse
import json
from pathlib import Path

from bench.sight_methods import Score, find, report

LABELS = Path(__file__).with_name("london_labels.jsonl")


def measure(data: Path) -> dict[str, dict[str, Score]]:
    """Prints and returns the scores of each method, under each way of counting."""
    labels = [json.loads(line) for line in LABELS.read_text("utf-8").splitlines()]
    shows, unsure = ({row["place"]: row[key] for row in labels} for key in ("shows", "unsure"))
    folder = data / "places" / "london-fitzrovia"
    found = find(folder / "photos", folder / "map.osm", list(shows))
    countings = {
        "All": (shows, unsure),
        "Tuning half": ({row["place"]: row["shows"] for row in labels if row["half"] == "tuning"}, unsure),
        "Held-out half": ({row["place"]: row["shows"] for row in labels if row["half"] == "held out"}, unsure),
        "Unsure counted as shown": ({name: shows[name] + unsure[name] for name in shows}, {}),
        "Unsure counted as not shown": (shows, {}),
    }
    return {title: report(title, found, *counting) for title, counting in countings.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    measure(parser.parse_args().data)


if __name__ == "__main__":
    main()
