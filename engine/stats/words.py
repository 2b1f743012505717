"""Frequency lists of words and n-grams."""

from collections.abc import Callable
from functools import cache, reduce
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.arrays import NOTHING, Flags, Ints, offsets_of, ranges, slices
from firth.engine.errors import UsageError
from firth.engine.index.attributes import Attribute, IdSet
from firth.engine.index.sorted_text import SortedText, gathered
from firth.engine.options import option, whole_number
from firth.engine.query.patterns import matching_ids, wildcard_pattern
from firth.engine.stats.counting import WORD, ListOptions, T
from firth.engine.stats.dispersion import residual_idf
from firth.engine.stats.measures import mutual_information, t_score
from firth.engine.stats.units import document_counts, unit_frequencies
from firth.engine.table import ArrayTable, Column, Computed, Labels, Origin, Values
from firth.engine.work import on_all_cores

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

_BLOCK = 1 << 14  # n-grams, whose words stay in the cache from one offset to the next
LONGEST_TEXT = 100_000  # tokens that are spelt out. A text of one word has a repeat of every length.

F = Column("f", int, "how often it occurs")
DF = Column("df", int, "how many texts have it")
MI = Column("mi", float, "how exclusive the pair is; favours rare words. 3 is 8 times chance")
RIDF = Column("ridf", float, "burstiness: terms keep to a few texts and score high, clichés near 0")


def ngram_length(text: str) -> int:
    if not whole_number(text):
        raise ValueError("an n-gram has 1 word or more")
    return int(text)


class WordOptions(ListOptions):
    n: int = option(1, "words in each n-gram", ngram_length, metavar="N")
    pattern: str | None = option(
        None, "wildcards for any one word, or for each: '*ness', 'of *'", metavar="TEXT"
    )
    stop: str | None = option(None, "a file of words to leave out, with their n-grams", metavar="FILE")
    containing: str | None = option(None, "only n-grams that hold a match of this query", metavar="QUERY")
    sort: str = option("f", "the column to sort by; ridf ranks by burstiness", metavar="COLUMN")


class Passages(NamedTuple):
    """Sequences of tokens, each with its occurrences as a range of a sorted text."""

    corpus: "Corpus"
    attribute: Attribute
    text: SortedText
    starts: Ints
    stops: Ints
    lengths: Ints

    def words(self, rows: Ints) -> list[list[str]]:
        firsts = self.text.positions[self.starts[rows]].astype(np.int64)
        lengths = np.minimum(self.lengths[rows], LONGEST_TEXT)
        words = self.attribute.lexicon.strings.take(self.attribute.at(ranges(firsts, firsts + lengths)))
        edges = offsets_of(lengths).tolist()
        return [words[start:stop] for start, stop in pairwise(edges)]

    def labels(self) -> Labels:
        def texts(rows: Ints) -> list[str]:
            lengths = self.lengths[rows]
            cuts = np.flatnonzero(np.diff(lengths.cumsum(dtype=np.int64) // LONGEST_TEXT)) + 1
            joined = (" ".join(words) for some in np.split(rows, cuts) for words in self.words(some))
            return [
                text + " …" * (n > LONGEST_TEXT) for text, n in zip(joined, lengths.tolist(), strict=True)
            ]

        return Labels(np.arange(len(self.starts)), texts)

    def document_counts(self, rows: Ints) -> Ints:
        boundaries = self.corpus.index.documents.boundaries
        return document_counts(self.text.positions, self.starts[rows], self.stops[rows], boundaries)

    def hits(self, row: int, _: str | None = None) -> "Hits":
        positions = self.text.positions[self.starts[row] : self.stops[row]]
        return self.corpus.hits_at(
            positions, self.attribute, self.words(np.array([row]))[0], int(self.lengths[row])
        )


def words(corpus: "Corpus", options: WordOptions) -> ArrayTable:
    attribute = corpus.attribute(options.by, options.case)
    labels, f, df, opener, ids_at = (_single_words if options.n == 1 else _ngrams)(corpus, attribute, options)
    data: dict[Column, Values] = {WORD: labels, F: f, DF: Computed(df)}
    if options.n == 2:
        expected = corpus.counts(attribute, ids_at(0)) / corpus.tokens * corpus.counts(attribute, ids_at(1))
        data |= {MI: mutual_information(f, expected), T: t_score(f, expected)}
    lengths = corpus.index.documents.lengths[corpus.document_ids]
    data[RIDF] = Computed(lambda rows: residual_idf(f[rows], df(rows), lengths))
    return ArrayTable(data, Origin("words", corpus, options), opener).sort(options.sort)


class _Listed(NamedTuple):
    labels: Labels
    f: Ints
    df: Callable[[Ints], Ints]
    opener: Callable[[int, str | None], "Hits"]
    ids_at: Callable[[int], Ints]


def _single_words(corpus: "Corpus", attribute: Attribute, options: WordOptions) -> _Listed:
    ids = np.arange(attribute.boundary)
    ids = ids[options.lists(attribute.lexicon, ids, corpus.counts(attribute, ids))]
    if options.containing:
        spans = corpus.search(options.containing, case=options.case).spans
        ids = np.intersect1d(ids, attribute.at(spans.starts[spans.ends - spans.starts == 1]))
    ids = ids[_passes(attribute, options, lambda _: ids, len(ids))]
    df = cache(lambda: unit_frequencies(attribute, *corpus.index.documents.extent(corpus.document_ids))[ids])
    labels, f = Labels(ids, attribute.lexicon.strings.take), corpus.counts(attribute, ids)

    def open_row(row: int, _: str | None) -> "Hits":
        return corpus.hits_of(attribute, int(ids[row]))

    return _Listed(labels, f, lambda rows: df()[rows], open_row, lambda _: ids)


def _ngrams(corpus: "Corpus", attribute: Attribute, options: WordOptions) -> _Listed:
    text, n = corpus.sorted_text(attribute), min(options.n, len(corpus.index.text))
    starts, stops = text.groups(n, options.min_freq)
    if options.containing:
        spans = corpus.search(options.containing, case=options.case).spans
        holds = np.zeros(len(corpus.index.text), np.bool_)
        firsts = np.maximum(spans.ends - n, np.concatenate([[0], spans.starts[:-1] + 1]))
        holds[ranges(firsts, np.maximum(spans.starts + 1, firsts))] = True
        ranks = np.flatnonzero(gathered(holds, text.positions))
        kept = ranks.searchsorted(starts) < ranks.searchsorted(stops)
        starts, stops = starts[kept], stops[kept]
    at = text.positions[starts].astype(np.int64)

    def listed(block: slice) -> Ints:
        """Those that cross no boundary, and have no punctuation unless it is wanted."""
        rows = np.arange(block.start, block.stop)
        for offset in range(n):
            ids = attribute.at(at[rows] + offset)
            if not len(rows := rows[(ids >= options.first_id(attribute)) & (ids != attribute.boundary)]):
                break
        return rows

    rows = np.concatenate([NOTHING, *on_all_cores(listed, slices(len(at), _BLOCK))])
    rows = rows[_passes(attribute, options, lambda offset: attribute.at(at[rows] + offset), len(rows))]
    passages = Passages(corpus, attribute, text, starts[rows], stops[rows], np.broadcast_to(n, len(rows)))
    f = passages.stops - passages.starts
    return _Listed(
        passages.labels(), f, passages.document_counts, passages.hits, lambda k: attribute.at(at[rows] + k)
    )


def _passes(attribute: Attribute, options: WordOptions, ids_at: Callable[[int], Ints], size: int) -> Flags:
    """Which n-grams fit the pattern and have no stop word."""

    def among(pattern: str) -> IdSet:
        return IdSet(
            attribute, matching_ids(attribute.lexicon, wildcard_pattern(pattern), not options.case, False)
        )

    passes = np.ones(size, np.bool_)
    if options.pattern and size:
        sets = [among(word) for word in options.pattern.split()]
        if len(sets) == options.n:
            passes = reduce(np.logical_and, (wanted.contains(ids_at(n)) for n, wanted in enumerate(sets)))
        elif len(sets) == 1:
            passes = reduce(np.logical_or, (sets[0].contains(ids_at(n)) for n in range(options.n)))
        else:
            raise UsageError(f"the pattern has {len(sets)} words; give 1, or {options.n} as in the n-grams")
    if options.stop and size:
        from firth.engine.readers.word_lists import read_stop_list

        lexicon = attribute.lexicon
        found = [lexicon.in_any_case(word) for word in read_stop_list(options.stop)]
        unwanted = IdSet(attribute, np.array([n for ids in found for n in ids], np.int64))
        for n in range(options.n):
            passes &= ~unwanted.contains(ids_at(n))
    return passes
