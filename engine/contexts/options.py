"""The settings of the analyses of contexts. Every command loads these, so they stand apart."""

from firth.engine.lines import ExtraColumns
from firth.engine.options import Options, count_between, number_between, option, whole_number
from firth.engine.query.positions import Window, parse_window
from firth.engine.readers.options import TOKENIZERS

MEASURES = ("edit", "pairwise", "jaccard", "set")
WEIGHTS = ("geometric", "linear", "none")
MOST_CLASSES = 200
WIDEST = 12
HALF_WEIGHTS = (0.5, 100)


def _window(text: str) -> Window:
    if max(window := parse_window(text)) > WIDEST:
        raise ValueError(f"a context reaches at most {WIDEST} tokens from the node")
    return window


def _window_option(side: int) -> Window:
    return option(Window(side, side), "tokens compared to the left and right", _window, metavar="L,R")


def _half_weight_option(default: float) -> float:
    explanation = "the distance from the node at which a token's weight is a half"
    return option(default, explanation, number_between(*HALF_WEIGHTS), metavar="P")


class _Weighted(Options):
    weights: str = option("geometric", "how weight falls with distance from the node", choices=WEIGHTS)


class MeasureOptions(_Weighted):
    measure: str = option("edit", "how two contexts are compared", choices=MEASURES)
    window: Window = _window_option(4)
    half_weight: float = _half_weight_option(3)
    by: str = option("word", "what to compare: word, lemma, tag or class", metavar="WHAT")
    costs: str = option(
        "usual", "with classes, putting a word for a similar one costs less", choices=("usual", "classes")
    )


class LikenessOptions(MeasureOptions):
    topic: float = option(
        0.75,
        "how much the words of the wider passage count; 0 leaves the measure pure",
        number_between(0, 10),
        metavar="WEIGHT",
    )


class GroupingOptions(LikenessOptions):
    """All that decides a line's class."""

    classes: int | None = option(
        None,
        "the most classes to make (default: the square root of the hits, up to 30)",
        count_between(1, MOST_CLASSES),
        metavar="K",
    )


class ContextOptions(GroupingOptions, ExtraColumns):
    summary: bool = option(False, "a row for each class, with its pattern, instead of each line")
    aligned: int | None = option(
        None, "print this class as an aligned table", count_between(1, MOST_CLASSES), metavar="CLASS"
    )


class NearestOptions(LikenessOptions, ExtraColumns):
    line: int = option(
        1, "the line to compare with, counted in text order", count_between(1, 2**31), metavar="N"
    )


class TreeOptions(Options):
    window: Window = _window_option(3)
    order: int = option(
        2, "how many of the nearest words a position depends on", count_between(0, WIDEST), metavar="N"
    )
    branches: int = option(5, "the most words to list at each fork", count_between(1, 1000), metavar="N")
    min_freq: int = option(2, "list only words seen this often", whole_number, metavar="N")
    by: str = option("word", "what to count: word, lemma, tag or class", metavar="WHAT")


class ChanceOptions(MeasureOptions):
    window: Window = _window_option(7)
    half_weight: float = _half_weight_option(6)
    sample: int = option(5000, "contexts to draw", count_between(2, 20_000), metavar="N")
    seed: int = option(0, "the same seed draws the same contexts", whole_number, metavar="S")
    baseline: str = option(
        "zipf",
        "random words follow Zipf's law, or the corpus's own frequencies",
        choices=("zipf", "shuffled"),
    )
    bins: int = option(40, "the most bars in the histogram", count_between(2, 3000), metavar="N")


class AlignOptions(_Weighted):
    half_weight: float = _half_weight_option(6)
    local: bool = option(False, "align by the local edit distance, not the plain one")
    costs: str | None = option(
        None, "costs of substitutions and insertions, such as 'went:drove=0.5 tall=0.2'", metavar="COSTS"
    )
    distributions: bool = option(False, "print the words of each column, with their shares")
    edit_table: bool = option(False, "print the table of edit distances between the first two's beginnings")
    tokenizer: str = option("words", "how text is cut into tokens", choices=TOKENIZERS)
    case: bool = option(False, "compare words with their capitals")


class InductionOptions(Options):
    """All that decides a word's class."""

    classes: int = option(45, "the most classes to make", count_between(2, MOST_CLASSES), metavar="K")
    method: str = option(
        "neighbours",
        "contexts are classed by the classes of the two neighbours, or by edit distance",
        choices=("neighbours", "edit"),
    )


class ClassOptions(InductionOptions):
    summary: bool = option(False, "a row for each class, instead of each word")
    rounds: bool = option(False, "print how far each round changed the classes")
    members: int | None = option(
        None, "list only the words of this class", count_between(1, MOST_CLASSES), metavar="CLASS"
    )
    min_freq: int = option(1, "list only words that occur this often", whole_number, metavar="N")
    sort: str | None = option(None, "the column to sort by", metavar="COLUMN")


class SimilarOptions(Options):
    min_freq: int = option(1, "list only words that occur this often", whole_number, metavar="N")
    punctuation: bool = option(False, "list punctuation too")
    sort: str = option("similarity", "the column to sort by", metavar="COLUMN")
