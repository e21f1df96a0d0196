"""Says in words what a set of weights has learned."""

from hereabouts.core.context import FRAMES, Context
from hereabouts.core.lessons import Learned
from hereabouts.language import habits
from hereabouts.language.grammar import Weights
from hereabouts.language.lexicon import lexicon
from hereabouts.language.triggers.guesses import TRUSTED_WEIGHT, coined_words
from hereabouts.learning.parsers import Parsers
from hereabouts.search.evidence import Evidence
from hereabouts.store.judgments import count_judgments


def new_words(weights: Weights) -> dict[str, str]:
    """Each learned word, with its likeliest relation."""
    coined = coined_words(weights, lexicon())
    return {phrase: rule.template.predicate.replace("_", " ") for phrase, (rule,) in coined.items()}


def learned(parsers: Parsers, context: Context) -> Learned:
    """The asker's habits."""
    parser, own, world = (
        parsers.of(context.user),
        parsers.habits(context.user),
        Evidence(parsers.searcher.open(context)),
    )
    favoured = (
        world.place(name.removeprefix(habits.MEANS))
        for name, weight in own.items()
        if name.startswith(habits.MEANS) and weight >= TRUSTED_WEIGHT
    )
    return Learned(
        user=context.user,
        judgments=count_judgments(parsers.catalog, context.user),
        frame=parser.likeliest(habits.frame_options(FRAMES)).value,
        near=parser.likeliest(habits.reach_options()).value or 1.0,
        places=tuple(", ".join(filter(None, (place.name or place.kind, place.address))) for place in favoured if place),
        words=new_words(own),
    )
