"""Church's check on Good-Turing: its counts against held-out ones, for two ways to halve a text."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Flags, Floats, Ints
from firth.engine.index.sorted_text import gathered
from firth.engine.language.columns import blank_where_undefined
from firth.engine.language.counts import counts_of_counts, whole_words
from firth.engine.language.good_turing import church_t_scores, good_turing, held_out, t_scores
from firth.engine.language.models import indexed_text
from firth.engine.language.options import EntropyOptions
from firth.engine.language.training import IndexedText
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values
from firth.engine.work import report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

SPLIT = Column("split", str, "how the bigrams were dealt into two halves")
R = Column("r", int, "a count in the first half")
N_R = Column("n_r", int, "how many bigrams have that count")
HELD_OUT = Column("held_out", float, "their mean count in the second half")
GOOD_TURING = Column("good_turing", float, "what Good-Turing expects that to be, from the first half alone")
T = Column("t", float, "how surely the two differ. Beyond 2 either way is hardly chance")
T_CHURCH = Column("t_church", float, "t as Church has it, which takes Good-Turing's estimate to be exact")

_ROWS = 7
_SPLITS = ("random", "sequential")


def split_counts(corpus: "Corpus", options: EntropyOptions) -> ArrayTable:
    text = indexed_text(corpus, options.case)
    words = len(np.flatnonzero(corpus.counts(text.attribute, np.arange(text.boundary))))
    report("Halving the text", 0)
    is_early = np.zeros(text.size, np.bool_)
    is_early[: _middle(corpus)] = True
    halves = (np.random.default_rng(options.seed).integers(2, size=text.size, dtype=np.bool_), is_early)
    tables = [_compared(text, in_first, words) for in_first in halves]
    n, observed, expected, t, t_church = np.concatenate(tables, axis=1)
    data: dict[Column, Values] = {
        SPLIT: Labels.of([name for name in _SPLITS for _ in range(_ROWS)]),
        R: np.tile(np.arange(_ROWS), len(_SPLITS)),
        N_R: n.astype(np.int64),
        HELD_OUT: blank_where_undefined(observed),
        GOOD_TURING: blank_where_undefined(expected),
        T: blank_where_undefined(t),
        T_CHURCH: blank_where_undefined(t_church),
    }
    return ArrayTable(data, Origin("entropy", corpus, options.but(n=None), facts={"n": 2}))


def _middle(corpus: "Corpus") -> int:
    """The position that has half the tokens in view before it."""
    starts, stops = corpus.index.documents.extent(corpus.document_ids)
    ahead = (stops - starts).cumsum() - corpus.tokens // 2
    document = ahead.searchsorted(0, "right")
    return int(stops[document] - ahead[document])


def _compared(text: IndexedText, in_first: Flags, words: int) -> Floats:
    """N(r), the two estimates of r*, and the two t scores. A bigram goes with its first word."""
    n, c = np.zeros((2, _ROWS + 2))
    seen = 0
    for block in whole_words(text.sorted.short_lcp):
        report("Counting the halves", block.start / len(text.sorted.positions))
        first, second = _bigram_counts(text, block, in_first)
        n += counts_of_counts(first, _ROWS + 1)
        c += np.bincount(np.minimum(first, _ROWS + 2), second, _ROWS + 3)[:-1]
        seen += int(np.count_nonzero(first))
    n[0] = words**2 - seen
    expected, observed = good_turing(n)[:_ROWS], held_out(c, n)[:_ROWS]
    return np.array([n[:_ROWS], observed, expected, t_scores(observed, n), church_t_scores(observed, n)])


def _bigram_counts(text: IndexedText, block: slice, in_first: Flags) -> tuple[Ints, Ints]:
    """Each bigram's count in the two halves."""
    positions = text.sorted.positions[block]
    starts = np.flatnonzero(text.sorted.short_lcp[block] < 2)
    first = np.add.reduceat(gathered(in_first, positions), starts, dtype=np.int64)
    second = np.diff(starts, append=len(positions)) - first
    is_whole = text.at(positions[starts].astype(np.int64) + 1) != text.boundary
    return first[is_whole], second[is_whole]
