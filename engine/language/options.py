"""The options of `predict` and `entropy`. Every command loads these, so they stand apart from the models."""

from firth.engine.contexts.options import MOST_CLASSES, InductionOptions
from firth.engine.options import Options, count_between, option, whole_number

DEFAULT_MODEL = "kneser-ney"
MODELS = (
    "mle",
    "add-one",
    "good-turing",
    "held-out",
    "katz",
    "interpolated",
    DEFAULT_MODEL,
    "variable",
    "class",
    "class-interpolated",
)
LONGEST_NGRAM = 5
CLASSES = InductionOptions().classes  # so that a corpus is clustered only once


def _models(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip() for name in text.split(",")))
    if not set(names) <= set(MODELS):
        raise ValueError(f"choose from {', '.join(MODELS)}")
    return names


class ModelOptions(Options):
    n: int = option(
        3, f"words in each n-gram, up to {LONGEST_NGRAM}", count_between(1, LONGEST_NGRAM), metavar="N"
    )
    case: bool = option(False, "tell words apart by their capitals")
    classes: int = option(
        CLASSES, "word classes in the class models", count_between(2, MOST_CLASSES), metavar="K"
    )


class PredictOptions(ModelOptions):
    model: str = option(DEFAULT_MODEL, f"one of {', '.join(MODELS)}", choices=MODELS, metavar="NAME")


class EntropyOptions(ModelOptions):
    model: tuple[str, ...] | None = option(
        None, f"only these, with commas between: {', '.join(MODELS)}", _models, metavar="NAMES"
    )
    split: str = option(
        "spread", "where the held-out text lies: all through, or at the end", choices=("spread", "end")
    )
    counts: bool = option(False, "instead, compare held-out with Good-Turing counts of bigrams")
    seed: int = option(0, "with --counts, the same seed draws the same split", whole_number, metavar="S")
    sort: str | None = option(None, "the column to sort by", metavar="COLUMN")
