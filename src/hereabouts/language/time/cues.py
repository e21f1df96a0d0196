"""What speaks for and against reading some words as a time. The question's parser learns a weight for each cue."""

from collections.abc import Sequence

from hereabouts.language.time.rules.numbers import NUMBER_WORDS
from hereabouts.language.time.tokens import Figures, Token
from hereabouts.language.time.when import When


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PREPOSITIONS = _words(
    "in on at during from over throughout for within since before after until till til between by around about through"
    " back sometime up prior"
)
_DETERMINERS = _words("the a an every each any all")
_LINKS = _PREPOSITIONS | _DETERMINERS | _words("of to and or than - , / ' . ~ @ < >")
_ANCHORS = _words(
    "last this past previous current next ago yesterday today tonight tomorrow recently lately earlier every since"
)
_ORDINARY = _words(
    "may mays march mar april june august jan sun sat wed mon dec sept spring springs fall summer autumn winter"
    " morning evening night nights day daylight daytime nighttime time week month year quarter half h q w"
    " sunrise sunrises sunset sunsets dawn dusk twilight midnight golden blue hour"
    " christmas xmas easter halloween thanksgiving valentines lent epiphany holi eid diwali hanukkah corpus christi"
    " twenties thirties forties fifties sixties seventies eighties nineties early late mid middle end"
)
"""Words that also name a thing, a person or a look."""
_NOT_MODIFIED = (
    _LINKS
    | _ANCHORS
    | _words(
        "with without near but not i we was were is when where that which here there only please taken shot near by"
        " photo photos picture pictures pic pics video videos image images shots clips"
    )
)
"""Words that may follow a time without being described by it."""
_DESCRIBING = _words("a an my his her their our its some number no # $ € £ route room flight bus model page")
_NUMBERS = NUMBER_WORDS | {"DIGITS", "SUFFIXED", "DECIMAL", "TENS"}


def cues_of(
    text: str, tokens: Sequence[Token], first: int, after: int, when: When, *, partial: bool
) -> tuple[str, ...]:
    """The cues of `tokens[first:after]` read as `when`. `partial` says that a longer mention covers it."""
    own = tokens[first:after]
    content = [token for token in own if token.symbol not in _LINKS]
    preceding = tokens[first - 1].symbol if first else "."
    following = tokens[after].symbol if after < len(tokens) else "."
    number = all(map(_is_number, content))
    has_year = any(token.symbol == "DIGITS" and token.end - token.start == 4 for token in content)
    opening = tokens[first] if preceding in ".!?" else None
    cues = {
        f"kind:{when.kind}": True,
        "preposition": own[0].symbol in _PREPOSITIONS,
        "determiner": any(token.symbol in _DETERMINERS for token in own[:2]),
        "anchored": any(token.symbol in _ANCHORS for token in own) or (has_year and not number),
        "compound": len(content) > 1,
        "ordinary": bool(content) and all(token.symbol in _ORDINARY for token in content),
        "number": number,
        "capitalised": any(text[token.start].isupper() and token is not opening for token in content),
        "modifier": following.isalpha() and following.islower() and following not in _NOT_MODIFIED,
        "described": preceding in _DESCRIBING,
        "partial": partial,
        "whole": first == 0 and all(token.symbol in ".?!" for token in tokens[after : after + 3]),
        "impossible": when.impossible,
    }
    return tuple(cue for cue, holds in cues.items() if holds)


def _is_number(token: Token) -> bool:
    """A fraction such as 3/4 is; a date of three fields is not."""
    return len(token.value.fields) == 2 if isinstance(token.value, Figures) else token.symbol in _NUMBERS
