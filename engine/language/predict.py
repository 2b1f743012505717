"""The next word: each word's probability after a text, with the evidence for it."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.errors import UsageError
from firth.engine.language.columns import blank_where_undefined
from firth.engine.language.counts import NgramCounts
from firth.engine.language.models import indexed_text, language_model, text_words, word_ids
from firth.engine.language.options import PredictOptions
from firth.engine.language.ranking import RankedTable
from firth.engine.language.suffix_search import continued, narrowed
from firth.engine.language.training import IndexedText
from firth.engine.table import ArrayTable, Column, Computed, Labels, Origin, Values

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

UNKNOWN = "<unknown>"
WORD = Column("word", str, f"the next word; {UNKNOWN} is any that these texts lack")
P = Column("p", float, "the chance that it comes next")
BITS = Column("bits", float, "how surprising it would be: each bit halves the chance")
N = Column("n", int, "words in the longest n-gram that the texts have and that ends the text with it")
F = Column("f", int, "how often that n-gram occurs")


def predict(corpus: "Corpus", text: str, options: PredictOptions) -> ArrayTable:
    """A row for each word of the documents in view, and one for all others, likeliest first."""
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise UsageError("the text is not UTF-8; check the terminal's encoding")
    model = language_model(corpus, options.n, options.case, options.model, options.classes)
    written = text_words(corpus, text)
    written = written[max(len(written) - model.reach, 0) :]
    history = word_ids(corpus, written, options.case)
    ids, p = model.outcomes, model.distribution(history)
    p = p if len(ids) == len(p) else p[ids]  # A subcorpus lacks some words of the index.
    evidence = _Evidence(indexed_text(corpus, options.case), model.counts, history, model.is_known)

    def words(chosen: Ints) -> list[str]:
        texts = evidence.text.lexicon.strings.take(np.minimum(chosen, model.unknown - 1))
        for row in np.flatnonzero(chosen == model.unknown):
            texts[row] = UNKNOWN
        return texts

    data: dict[Column, Values] = {
        WORD: Labels(ids, words),
        P: p,
        BITS: Computed(lambda rows: _bits(p[rows])),
        N: Computed(lambda rows: evidence.longest(ids[rows])[0]),
        F: Computed(lambda rows: evidence.longest(ids[rows])[1]),
    }
    facts: dict[str, object] = {"text": text, "history": written}
    if strange := [word for word, known in zip(written, model.is_known[history], strict=True) if not known]:
        facts["note"] = f"these texts do not have '{strange[-1]}', so it gives no clue to the next word"
    origin = Origin("predict", corpus, options, facts=facts, operands=(text,))
    return RankedTable(data, P, p, origin, lambda row, _: evidence.hits(int(ids[row])))


def _bits(p: Floats) -> Ints:
    return blank_where_undefined(-np.log2(np.where(p > 0, p, np.nan)))


class _Evidence:
    """The n-grams that consist of the end of a history and a next word."""

    def __init__(self, text: IndexedText, counts: NgramCounts, history: Ints, is_known: Ints) -> None:
        self.text = text
        self._counts = counts
        self._history = history[np.flatnonzero(~is_known[history]).max(initial=-1) + 1 :]
        self._ranks: dict[int, tuple[Ints, Ints]] = {}

    def longest(self, words: Ints) -> tuple[Ints, Ints]:
        """For each word, the length and the count of its longest."""
        n, f = np.zeros((2, len(words)), np.int64)
        rows = np.flatnonzero(words != self.text.boundary)
        for length in range(len(self._history) + 1):
            found = self._frequencies(length, words[rows])
            if not len(rows := rows[found > 0]):
                break
            n[rows], f[rows] = length + 1, found[found > 0]
        return n, f

    def hits(self, word: int) -> "Hits":
        text = self.text
        if word == text.boundary:
            raise UsageError("no line has a word that the texts lack")
        length = int(self.longest(np.array([word]))[0][0]) - 1
        starts, stops = self._occurrences(length, np.array([word]))
        values = text.lexicon.strings.take(np.append(self._end(length), word))
        return text.corpus.hits_at(text.sorted.positions[starts[0] : stops[0]], text.attribute, values)

    def _end(self, length: int) -> Ints:
        return self._history[len(self._history) - length :]

    def _frequencies(self, length: int, words: Ints) -> Ints:
        if length < len(self._counts.levels):
            return self._counts.frequencies(
                np.column_stack([np.tile(self._end(length), (len(words), 1)), words])
            )
        starts, stops = self._occurrences(length, words)
        return np.asarray(stops - starts)

    def _occurrences(self, length: int, words: Ints) -> tuple[Ints, Ints]:
        if length not in self._ranks:
            self._ranks[length] = continued(self.text, self._end(length)[None])
        starts, stops = (ranks.repeat(len(words)) for ranks in self._ranks[length])
        return narrowed(self.text, starts, stops, length, words)
