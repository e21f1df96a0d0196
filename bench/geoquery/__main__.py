"""How many GeoQuery questions the product's parser answers exactly, before and after training on answers alone.

It trains on the 600 training questions and scores the 280 test questions. Tune with `--cross-validate`, which does
not open the test file. The augmented lexicon has a prototype word for each predicate, and the basic one has none.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from bench.geoquery.experiment import Answerer, Pair, read_pairs, train
from bench.geoquery.lexicon import PROTOTYPES, Lexicon
from bench.geoquery.world import World

FOLDS = 4
LEXICONS = {"augmented": PROTOTYPES, "basic": {}}


def folds(pairs: Sequence[Pair]) -> list[tuple[list[Pair], list[Pair]]]:
    """Pairs to train on and pairs to score, with each pair scored once."""
    return [
        ([pair for at, pair in enumerate(pairs) if at % FOLDS != fold], list(pairs[fold::FOLDS]))
        for fold in range(FOLDS)
    ]


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.geoquery", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds language/geoquery")
    parser.add_argument("--cross-validate", action="store_true", help=f"score {FOLDS} folds of the training questions")
    parser.add_argument("--lexicon", choices=LEXICONS, help="only this one")
    options = parser.parse_args(argv)
    folder = options.data / "language" / "geoquery"
    try:
        world = World.read(folder / "world.tsv")
        pairs = read_pairs(folder / "train.jsonl")
        splits = folds(pairs) if options.cross_validate else [(pairs, read_pairs(folder / "test.jsonl"))]
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing: --data must be the folder that holds language/geoquery")

    total = sum(len(scored) for _, scored in splits)
    for name in [options.lexicon] if options.lexicon else LEXICONS:
        lexicon = Lexicon(world, LEXICONS[name])
        for stage in ("untrained", "trained"):
            start_s = time.process_time()
            right = sum(
                Answerer(world, lexicon, train(world, lexicon, taught) if stage == "trained" else {}).right(scored)
                for taught, scored in splits
            )
            cpu_s = time.process_time() - start_s
            print(f"{name} lexicon, {stage}: {right} of {total} ({right / total:.1%}) in {cpu_s:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
