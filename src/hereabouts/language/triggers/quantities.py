"""Triggers for numbers and distances."""

import re
from collections.abc import Sequence

from hereabouts.core.form import leaf
from hereabouts.language.grammar import Rule, Trigger
from hereabouts.language.sentence import Sentence
from hereabouts.language.triggers.entries import Listed

_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: float(value) for value, word in enumerate(_COUNTING.split())} | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "hundred": 100,
    "thousand": 1000,
    "a": 1,
    "half": 0.5,
    "quarter": 0.25,
    "couple": 2,
    "few": 3,
}
_METRES = {
    **dict.fromkeys(("m", "metre", "meter"), 1.0),
    **dict.fromkeys(("km", "kilometre", "kilometer"), 1000.0),
    **dict.fromkeys(("mi", "mile"), 1609.344),
    **dict.fromkeys(("yd", "yard"), 0.9144),
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("minute", "min"), 80.0),
}
_DIGITS = r"\d{1,3}(?:,\d{3})+|\d{1,9}(?:[.,]\d{1,6})?"
_SPELT = "|".join(_NUMBERS)
_AMOUNT = rf"(?P<digits>{_DIGITS})|(?P<words>(?:(?:{_SPELT})(?: of)?[ -]){{1,3}})"
_DISTANCE = re.compile(
    rf"\b(?:{_AMOUNT})[ -]?(?P<unit>{'|'.join(_METRES)})s?\b(?P<walk>['’]? (?:walk|on foot))?", re.IGNORECASE | re.ASCII
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")


def _amount(digits: str | None, words: str | None) -> float:
    if digits:
        return float(digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else ".", -1))
    amount = 1.0
    for word in re.split(r"[ -]", (words or "").lower()):
        value = _NUMBERS.get(word, 1)
        # "Twenty five" adds; "two hundred" and "half a" multiply.
        amount = amount + value if amount >= 20 and word not in ("a", "of", "") and value < amount else amount * value
    return amount


def find(sentence: Sentence, listed: Sequence[Listed]) -> list[Trigger]:
    """Distances anywhere, and numbers where a phrase such as "more than" asks for one."""
    triggers = []
    for found in _DISTANCE.finditer(sentence.text):
        if found["unit"].lower().startswith("min") and not found["walk"]:
            continue
        if (span := sentence.span_of(*found.span())) and (found["digits"] or "").count(",") < 2:
            metres = _amount(found["digits"], found["words"]) * _METRES[found["unit"].lower()]
            triggers.append(Trigger(*span, Rule("distance", "distance", leaf("distance", metres))))
            sentence.mark(*span, "#distance")
    for position in {end for _, end, rule, _ in listed if rule.holes and "number" in rule.holes[0].accepts}:
        word = sentence.lowers[position] if position < sentence.size else ""
        value = float(word) if re.fullmatch("[0-9]{1,9}", word) else _NUMBERS.get(word)
        if value is not None and value % 1 == 0 and word != "a":
            triggers.append(Trigger(position, position + 1, Rule("number", "number", leaf("number", int(value)))))
    return triggers
