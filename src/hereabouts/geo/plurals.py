"""English plurals, as far as the names of kinds of place need them."""

_IRREGULAR = {"man": "men", "person": "people", "craftsman": "craftsmen", "tradesman": "tradesmen", "wharf": "wharves"}
_IRREGULAR |= {"volcano": "volcanoes", "chateau": "chateaux", "gymnasium": "gymnasiums", "bus": "buses"}
_SINGULAR = {many: one for one, many in _IRREGULAR.items()}
_AFTER_HEAD = (" of ", " to ", " for ", " de ")


def plural(phrase: str) -> str:
    """As in "bus stops", "places of worship" and "libraries". A phrase that is plural already stays as it is."""
    for joint in _AFTER_HEAD:
        if joint in phrase:
            head, _, rest = phrase.partition(joint)
            return phrase if head.startswith("some") else plural(head) + joint + rest
    if phrase in _IRREGULAR:
        return _IRREGULAR[phrase]
    if phrase.endswith(("ss", "us", "sh", "ch", "x")):
        return phrase + "es"
    if phrase.endswith("y") and not phrase.endswith(("ay", "ey", "oy", "uy")):
        return phrase[:-1] + "ies"
    return phrase if phrase.endswith("s") else phrase + "s"


def singular(word: str) -> str:
    """The singular of one word, or the word itself."""
    if word in _SINGULAR:
        return _SINGULAR[word]
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    if word.endswith("ies") and len(word) > len("pies"):
        return word[:-3] + "y"
    return (
        word[:-1]
        if word.endswith("s") and not word.endswith(("ss", "us", "is", "ics")) and len(word) > len("gas")
        else word
    )
