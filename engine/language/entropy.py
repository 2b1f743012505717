"""How well each model predicts text that it has not seen."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.arrays import Floats
from firth.engine.errors import InputError
from firth.engine.language.columns import blank_where_undefined
from firth.engine.language.counts import NgramCounts
from firth.engine.language.held_out import Split, split
from firth.engine.language.models import indexed_text, trained
from firth.engine.language.options import MODELS, EntropyOptions
from firth.engine.language.predictor import LanguageModel
from firth.engine.language.split_counts import split_counts
from firth.engine.language.yardsticks import Yardsticks
from firth.engine.room import require_memory
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values
from firth.engine.work import report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

MODEL = Column("model", str, "a yardstick or a language model")
PERPLEXITY = Column("perplexity", float, "as hard as choosing among this many equally likely words")
BITS_PER_CHAR = Column("bits_per_char", float, "the size of the held-out text, were it coded by this model")
ZEROS = Column("zeros", int, "held-out words that it called impossible; one makes the other two infinite")

_FEWEST_TOKENS = 10  # A tenth of them is held out.
_BLOCK = 20_000


class _Score(NamedTuple):
    model: str
    perplexity: float
    bits: float
    zeros: float


def entropy(corpus: "Corpus", options: EntropyOptions) -> ArrayTable:
    if corpus.tokens < _FEWEST_TOKENS:
        raise InputError(f"too little text to hold some out; give {_FEWEST_TOKENS} tokens or more")
    if options.counts:
        return split_counts(corpus, options)
    require_memory(20 * corpus.tokens, "test the language models")
    report("Holding text out", 0)
    text = indexed_text(corpus, options.case)
    parts = split(text, at_end=options.split == "end")
    words = parts.words
    unigrams = NgramCounts.of(parts.training, options.n).levels[0]
    counts = np.zeros(text.boundary, np.int64)
    counts[unigrams.keys] = unigrams.counts

    report("Coding the held-out text", 0)
    yardsticks = Yardsticks(text.lexicon.strings, counts, words)
    scores = [_Score(name, np.nan, bits, np.nan) for name, bits in yardsticks.bits().items()]
    for name in options.model or MODELS:
        p = held_out_probabilities(trained(name, parts.training, options.n, options.classes), parts, name)
        bits = -np.log2(p).sum() if p.all() else np.inf
        zeros = int(np.count_nonzero(p == 0))
        scores.append(_Score(name, 2 ** (bits / len(p)), bits + yardsticks.unknown_spellings, zeros))

    names, *numbers = zip(*scores, strict=True)
    perplexities, sizes, zero_counts = np.array(numbers)
    data: dict[Column, Values] = {
        MODEL: Labels.of(names),
        PERPLEXITY: blank_where_undefined(perplexities),
        BITS_PER_CHAR: blank_where_undefined(sizes / yardsticks.characters),
        ZEROS: blank_where_undefined(zero_counts, int),
    }
    facts = {
        "training_tokens": int(counts.sum()),
        "held_out_tokens": len(words),
        "held_out_characters": yardsticks.characters,
        "unknown_tokens": int(np.count_nonzero(counts[words] == 0)),
    }
    return ArrayTable(data, Origin("entropy", corpus, options, facts=facts))


def held_out_probabilities(model: LanguageModel, parts: Split, name: str) -> Floats:
    histories, words = parts.histories(model.reach), parts.words
    p = np.empty(len(words))
    for start in range(0, len(words), _BLOCK):
        report(f"Testing {name}", start / len(words))
        rows = slice(start, start + _BLOCK)
        p[rows] = model.probabilities(histories[rows], words[rows])
    return p
