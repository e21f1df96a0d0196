"""The camera's main move in each labelled clip, by its longest shot. The odd lines of the labels were tuned on."""

import argparse
import csv
from pathlib import Path

from hereabouts.vision.shots import watch


def main_move(path: Path) -> str | None:
    return max(watch(path), key=lambda shot: shot.end_s - shot.start_s).motion.camera


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / "video"
    with (folder / "camera" / "labels.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    right = []
    for row in rows:
        found = main_move(folder / row["file"])
        right.append(found == row["motion"])
        if not right[-1]:
            print(f"{row['file']}: {found}, labelled {row['motion']}")
    for name, part in (("tuned on", right[::2]), ("held out", right[1::2]), ("all", right)):
        print(f"{name:9}{sum(part)} of {len(part)}, {sum(part) / len(part):.1%}")


if __name__ == "__main__":
    main()
