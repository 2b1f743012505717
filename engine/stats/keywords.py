"""Keywords: the words that some texts use more, or less, than a reference does."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.errors import InputError, UsageError
from firth.engine.index.attributes import Attribute
from firth.engine.options import option
from firth.engine.spelling import in_bulk, is_punctuation, lower
from firth.engine.stats.counting import WORD, ListOptions
from firth.engine.stats.measures import log_likelihood, log_ratio
from firth.engine.stats.units import unit_frequencies
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

F = Column("f", int, "how often it occurs in these texts")
F_REF = Column("f_ref", int, "how often it occurs in the reference")
DF = Column("df", int, "how many of these texts have it; a few mark a topic, not a style")
LL = Column("ll", float, "the evidence of a difference; beyond 10.8 is strong, below 0 is rarer here")
LOG_RATIO = Column("log_ratio", float, "the size of the difference: 1 is twice as common, 2 four times")


class KeywordOptions(ListOptions):
    against: str | None = option(
        None, "another corpus or a frequency list (default: the texts left out)", metavar="REFERENCE"
    )
    against_where: str | None = option(
        None, "use only these texts as the reference, such as year<1900", metavar="CONDITION"
    )
    without: str | None = option(
        None, "leave these texts out of both sides: names or patterns, with | between", metavar="NAMES"
    )
    negative: bool = option(False, "start with the words that these texts use less")
    sort: str = option("ll", "the column to sort by", metavar="COLUMN")


class _Reference(NamedTuple):
    words: list[str] | None  # None if they are those of the texts in focus
    counts: Ints
    size: int
    corpus: "Corpus | None"


def _of_corpus(corpus: "Corpus", focus: Attribute, options: KeywordOptions) -> _Reference:
    corpus = _without(corpus.where(options.against_where) if options.against_where else corpus, options)
    attribute = corpus.attribute(options.by, options.case)
    counts = corpus.counts(attribute, np.arange(attribute.boundary))
    return _Reference(
        None if attribute is focus else list(attribute.lexicon.strings), counts, corpus.tokens, corpus
    )


def _without(corpus: "Corpus", options: KeywordOptions) -> "Corpus":
    return corpus.where(f"doc!={options.without}") if options.without else corpus


def _reference(corpus: "Corpus", attribute: Attribute, options: KeywordOptions) -> _Reference:
    from firth.engine.catalog import open_reference
    from firth.engine.readers.word_lists import read_frequency_list

    if options.against_where and not options.against:
        return _of_corpus(corpus.whole(), attribute, options)
    if not options.against:
        if corpus.tokens == corpus.whole().tokens:
            raise UsageError("keywords need a reference; choose some texts with --where, or give --against")
        ids, rest = np.arange(attribute.boundary), corpus.rest()
        if options.without:
            return _of_corpus(rest, attribute, options)
        return _Reference(None, attribute.counts(ids) - corpus.counts(attribute, ids), rest.tokens, rest)
    listed = read_frequency_list(options.against)
    if listed is None:
        return _of_corpus(open_reference(options.against, corpus), attribute, options)
    if options.against_where:
        raise UsageError(f"{options.against} is a frequency list, which has no texts to choose from")
    if not listed.total():
        raise InputError(f"{options.against}: every count is 0")
    words = list(listed)
    if attribute is corpus.index.words:
        words = in_bulk(partial(lower, language=attribute.lexicon.language), words)
    return _Reference(words, np.array(list(listed.values())), listed.total(), None)


def keywords(chosen: "Corpus", options: KeywordOptions, other: "Corpus | None" = None) -> ArrayTable:
    corpus, attribute = _without(chosen, options), chosen.attribute(options.by, options.case)
    reference = _of_corpus(other, attribute, options) if other else _reference(chosen, attribute, options)
    if options.without and not any(
        side.meeting(f"doc={options.without}").any() for side in (corpus, reference.corpus) if side
    ):
        raise UsageError(f"no text is called {options.without}")
    lexicon, size = attribute.lexicon, corpus.tokens
    f, f_ref = corpus.counts(attribute, np.arange(len(lexicon))), reference.counts
    df = unit_frequencies(attribute, *corpus.index.documents.extent(corpus.document_ids))
    if reference.words is not None:
        from firth.engine.index.vocabulary import merged

        if not reference.corpus and not any(map(is_punctuation, reference.words)):
            # Like must be compared with like, and most lists leave punctuation out.
            f[: lexicon.first_word] = 0
            size = max(int(f.sum()), 1)
        lexicon, ours, theirs = merged(list(lexicon.strings), reference.words)
        pairs = (ours, f), (ours, df), (theirs, f_ref)
        f, df, f_ref = (np.bincount(ids, counts, len(lexicon)).astype(np.int64) for ids, counts in pairs)
    ids = np.flatnonzero(options.lists(lexicon, np.arange(len(f)), np.maximum(f, f_ref)))
    f, f_ref = f[ids], f_ref[ids]
    data: dict[Column, Values] = {
        WORD: Labels(ids, lexicon.strings.take),
        F: f,
        F_REF: f_ref,
        DF: df[ids],
        LL: log_likelihood(f, size, f + f_ref, size + reference.size),
        LOG_RATIO: log_ratio(f, size, f_ref, reference.size),
    }

    def open_row(row: int, column: str | None) -> "Hits":
        side = reference.corpus if column == "f_ref" or (column != "f" and not f[row]) else corpus
        if side is None:
            raise UsageError("a frequency list has no lines to show")
        counted, word = side.attribute(options.by, options.case), lexicon[int(ids[row])]
        if (number := counted.lexicon.find(word)) is None:
            raise UsageError(f"'{word}' does not occur there")
        return side.hits_of(counted, number)

    origin = Origin(
        None if other else "keywords", chosen, options, None, {"n": size, "n_ref": reference.size}
    )
    table = ArrayTable(data, origin, open_row).sort(options.sort, reverse=options.negative)
    table.is_two_sided = table.sorted_by in (LL, LOG_RATIO)
    return table
