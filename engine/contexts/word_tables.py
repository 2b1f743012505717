"""Word classes and similar words, as tables."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.contexts.options import ClassOptions, InductionOptions, SimilarOptions
from firth.engine.contexts.word_classes import WordClasses, word_classes
from firth.engine.errors import UsageError
from firth.engine.spelling import lower, standard
from firth.engine.stats.counting import WORD
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

_EXAMPLES = 40

CLASS = Column("class", int, 'its number, by size; search for it with [class="7"]')
F = Column("f", int, "how often it occurs in these texts")
TYPES = Column("types", int, "how many different words it has")
WORDS = Column("words", str, "its commonest words")
SIMILARITY = Column("similarity", float, "how alike their company is, from 0 to 1, corrected for rarity")
COSINE = Column("cosine", float, "the same before correction; rare words score by accident")
SHARED = Column("shared", str, "the neighbours that both words favour")


def classes(corpus: "Corpus", options: ClassOptions) -> ArrayTable:
    if options.summary + options.rounds + bool(options.members) > 1:
        raise UsageError("choose one of --summary, --rounds and --members")
    induced, words = word_classes(corpus.index, options), corpus.index.words
    if (options.members or 0) > induced.count:
        raise UsageError(f"there is no class {options.members}; the words fall into {induced.count}")
    rounds = _rounds(corpus, induced)
    note = None if corpus.mask is None else "the classes are those of the whole corpus"
    origin = Origin("classes", corpus, options, facts={"changes": ArrayTable(rounds).rows(), "note": note})
    f, labels = corpus.counts(words, np.arange(words.boundary)), induced.labels.astype(np.int64)
    ids = np.lexsort([-f, labels])
    ids = ids[f[ids] > 0]
    if options.rounds:
        table = ArrayTable(rounds, origin)
    elif options.summary:
        table = _summary(origin, options, ids, labels[ids], f[ids])
    else:
        ids = ids[(f[ids] >= options.min_freq) & (labels[ids] + 1 == (options.members or labels[ids] + 1))]
        data: dict[Column, Values] = {
            WORD: Labels(ids, words.lexicon.strings.take),
            CLASS: labels[ids] + 1,
            F: f[ids],
        }
        table = ArrayTable(data, origin, lambda row, _: corpus.hits_of(words, int(ids[row])))
    return table.sort(options.sort) if options.sort else table


def _rounds(corpus: "Corpus", induced: WordClasses) -> dict[Column, Values]:
    count, words, tokens = induced.history.T
    return {
        Column("round", int): np.arange(len(count)) + 1,
        Column("classes", int, "how many there were after the round"): count,
        Column("words_moved", int, "words that changed their class"): words,
        Column("tokens_moved", float, "those words' share of the text"): tokens / corpus.whole().tokens,
    }


def _summary(origin: Origin, options: InductionOptions, ids: Ints, labels: Ints, f: Ints) -> ArrayTable:
    corpus, words = origin.corpus, origin.corpus.index.words
    present, starts = np.unique(labels, return_index=True)
    groups = np.split(ids, starts[1:])
    data: dict[Column, Values] = {
        CLASS: present + 1,
        F: np.add.reduceat(f, starts),
        TYPES: np.array([len(group) for group in groups]),
        WORDS: Labels.of([" ".join(words.lexicon.strings.take(group[:_EXAMPLES])) for group in groups]),
    }

    def open_row(row: int, _column: str | None) -> "Hits":
        if is_attribute(corpus, options):
            return corpus.search(f'[class="{present[row] + 1}"]')
        positions = words.candidates(groups[row])
        label = f"class {present[row] + 1} of {options.classes}"
        return corpus.fixed_hits(label, positions[corpus.in_view()[positions]], 1)

    return ArrayTable(data, origin, open_row)


def is_attribute(corpus: "Corpus", options: InductionOptions) -> bool:
    """Whether these are the classes that a query's `class` means."""
    return "class" not in corpus.index.layers and not {"classes", "method"} & options.changes().keys()


def similar(corpus: "Corpus", word: str, options: SimilarOptions) -> ArrayTable:
    from firth.engine.contexts.similarity import Similarity

    words = corpus.index.words
    number = words.lexicon.find(lower(standard(word), words.lexicon.language))
    if number is None or not corpus.counts(words, np.array([number]))[0]:
        raise UsageError(f"'{word}' is not a word of these texts; give one word, as `firth words` lists it")
    to_word = Similarity(corpus, number)
    cosines = to_word.cosines()
    is_listed = (cosines > 0) & (to_word.f >= max(options.min_freq, 1))
    is_listed[number] = False
    is_listed[: 0 if options.punctuation else words.lexicon.first_word] = False
    ids = np.flatnonzero(is_listed)
    data: dict[Column, Values] = {
        WORD: Labels(ids, words.lexicon.strings.take),
        SIMILARITY: to_word.reestimated(cosines)[ids],
        F: to_word.f[ids],
        COSINE: cosines[ids],
        CLASS: word_classes(corpus.index).labels[ids].astype(np.int64) + 1,
        SHARED: Labels(ids, to_word.shared),
    }
    origin = Origin("similar", corpus, options, facts={"word": words.lexicon[number]}, operands=(word,))
    return ArrayTable(data, origin, lambda row, _: corpus.hits_of(words, int(ids[row]))).sort(options.sort)
