"""The options of `predict` and `entropy`. Every command loads these, so they stand apart from the models."""

from firth.engine.options import Options, option, whole_number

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
)
LONGEST_NGRAM = 5


def _order(text: str) -> int:
    if not 1 <= whole_number(text) <= LONGEST_NGRAM:
        raise ValueError(f"choose from 1 to {LONGEST_NGRAM}; --model variable has longer n-grams")
    return int(text)


def _models(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip() for name in text.split(",")))
    if not set(names) <= set(MODELS):
        raise ValueError(f"choose from {', '.join(MODELS)}")
    return names


class ModelOptions(Options):
    n: int = option(3, f"words in each n-gram, up to {LONGEST_NGRAM}", _order, metavar="N")
    case: bool = option(False, "tell words apart by their capitals")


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
