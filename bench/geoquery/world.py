"""The facts. A thing is an id such as `state:texas` or `city:austin, tx`, and its kind is what precedes the colon."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Ids = frozenset[str]


def kind_of(thing: str) -> str:
    return thing.partition(":")[0]


def inverse(relation: str) -> str:
    """The name of a relation read backwards: `~loc` is "contains"."""
    return relation[1:] if relation.startswith("~") else f"~{relation}"


@dataclass(frozen=True)
class World:
    classes: Mapping[str, Ids]
    relations: Mapping[str, Mapping[str, Ids]]
    """For each relation and its inverse, the objects of each subject."""
    measures: Mapping[str, Mapping[str, float]]
    _subjects: dict[tuple[str, Ids], Ids] = field(default_factory=dict)

    @classmethod
    def of(cls, facts: Iterable[Sequence[str]]) -> "World":
        """From rows of a predicate and one thing, two things, or a thing and a number."""
        classes: dict[str, set[str]] = defaultdict(set)
        relations: dict[str, dict[str, Ids]] = defaultdict(dict)
        measures: dict[str, dict[str, float]] = defaultdict(dict)
        for predicate, thing, *rest in facts:
            if not rest:
                classes[predicate].add(thing)
            elif ":" in rest[0]:
                for name, subject, other in ((predicate, thing, rest[0]), (inverse(predicate), rest[0], thing)):
                    relations[name][subject] = relations[name].get(subject, frozenset()) | {other}
            else:
                measures[predicate][thing] = float(rest[0])
        return cls({name: frozenset(things) for name, things in classes.items()}, dict(relations), dict(measures))

    @classmethod
    def read(cls, path: Path) -> "World":
        with path.open(encoding="utf-8", newline="") as file:
            return cls.of(csv.reader(file, delimiter="\t"))

    def subjects(self, relation: str, objects: Ids) -> Ids:
        """Everything that bears the relation to one of `objects`."""
        if (found := self._subjects.get((relation, objects))) is None:
            backwards = self.relations[inverse(relation)]
            found = frozenset[str]().union(*[backwards[thing] for thing in objects if thing in backwards])
            self._subjects[relation, objects] = found
        return found

    def signature(self, relation: str) -> dict[str, set[str]]:
        """For each kind of subject, the kinds of its objects."""
        kinds: dict[str, set[str]] = defaultdict(set)
        for subject, objects in self.relations.get(relation, {}).items():
            kinds[kind_of(subject)].update(map(kind_of, objects))
        return dict(sorted(kinds.items()))
