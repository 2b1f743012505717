"""Sentences ranked for use in a dictionary, in the manner of GDEX."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Floats, Ints, distinct, offsets_of, ranges, run_starts, tally
from firth.engine.lines import ExtraColumns, Extras
from firth.engine.options import option
from firth.engine.query import selection
from firth.engine.query.steps import Sample
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values
from firth.engine.work import checkpoint

if TYPE_CHECKING:
    from firth.engine.hits import Hits

_MOST_HITS = 20_000
_LONGEST = 120  # tokens
_IDEAL = (9, 22)  # tokens
_REACH = 3  # of a collocate
_COMMON = 5e-5  # A word is wholly common from this rate, and wholly rare at a hundredth of it.
_ALIKE = 0.45  # the share of its trigrams that makes a sentence a near-duplicate of a better one
_ENDS, _CLOSERS = tuple(".!?。！？।؟۔"), "\"'”’»“)_ "
_PAIRS = (("(", ")"), ("[", "]"), ("«", "»"))
# A sentence that opens so leans on the one before it.
_LEANING = {"and", "but", "or", "so", "yet", "then", "however", "thus", "therefore", "also", "nor", "for"}
_LEANING |= {"this", "that", "these", "those", "such", "it", "they"}

SCORE = Column("score", float, "how well it would serve as an example, from 0 to 1")


def _completeness(sentence: str) -> float:
    opening = sentence.lstrip("\"'“‘„«_ ")[:1]
    is_whole = opening.isalpha() and not opening.islower() and sentence.rstrip(_CLOSERS).endswith(_ENDS)
    is_balanced = all(sentence.count(left) == sentence.count(right) for left, right in _PAIRS)
    is_balanced &= sum(map(sentence.count, '"“”„')) % 2 == 0
    return (1 if is_whole else 0.2) * (1 if is_balanced else 0.5) * (0.5 if sentence.isupper() else 1)


def _awkwardness(word: str) -> float:
    """Of a token that does not open its sentence."""
    if word[0].isalpha():
        return 0.5 * (word[0].isupper() and len(word) > 1) + (
            not word.replace("-", "").replace("'", "").isalpha()
        )
    return 0 if word in (".", "?", "!") or word[0] == "'" else 0.3 if word in (",", '"', "“", "”") else 1


def _typicality(hits: "Hits", at: Ints, rows: Ints, distances: Ints, size: int) -> tuple[Floats, Ints]:
    """For each sentence, the strength of its best collocate from 0 to 1, and that word's id."""
    words = hits.attribute()
    table = hits.collocates(window=(_REACH, _REACH), min_freq=2, sort="logdice")
    best = table.subset(np.flatnonzero(table.numbers("mi") >= 2)[:200])
    strengths, scores, ids = np.zeros(words.boundary + 1), best.numbers("logdice"), words.at(at)
    strengths[best.numbers("word")] = 2 ** ((scores - scores[:1]) / 3)
    near = strengths[ids] * ((distances > 0) & (distances <= _REACH))
    strongest = np.lexsort((-near, rows))[offsets_of(np.bincount(rows, minlength=size))[:-1]]
    return near[strongest], np.where(near[strongest] > 0, ids[strongest], -1)


def _is_fresh(ids: Ints, rows: Ints, ranks: Ints) -> Ints:
    """Whether each sentence is unlike every better one."""
    padded, size = np.append(ids, [0, 0]).astype(np.uint64), len(ranks)
    has_two_more = np.append(rows[2:] == rows[:-2], [False, False])[: len(rows)]
    is_gram = has_two_more | run_starts(rows)  # A sentence of a word or two is its own gram.
    second, third = (
        padded[n : n + len(ids)] * np.append(rows[n:] == rows[:-n], [False] * n)[: len(ids)] for n in (1, 2)
    )
    grams = ((padded[:-2] * 1_000_003 + second) * 998_244_353 + third)[is_gram]
    own = ranks[rows[is_gram]]
    order = np.lexsort((own, grams))
    is_new = run_starts(grams[order])
    firsts = own[order][is_new][is_new.cumsum() - 1]  # the best sentence that has the gram
    pairs, shared = tally((own[order] << 32 | firsts)[firsts < own[order]])
    is_copy = np.zeros(size, np.bool_)
    is_copy[(pairs >> 32)[shared >= _ALIKE * np.bincount(own, minlength=size)[pairs >> 32]]] = True
    return np.asarray(~is_copy[ranks])


def _ranks(scores: Floats) -> Ints:
    ranks = np.empty(len(scores), np.int64)
    ranks[np.argsort(-scores, kind="stable")] = np.arange(len(scores))
    return ranks


class ExampleOptions(ExtraColumns):
    sort: str = option("score", "the column to sort by", metavar="COLUMN")


class Examples(ArrayTable):
    """`spans` has each row's node, the best first."""

    def __init__(self, hits: "Hits", options: ExampleOptions) -> None:
        corpus, index = hits.corpus, hits.corpus.index
        spans = selection.sample(hits.spans, Sample(_MOST_HITS, 0), corpus)
        starts, stops = corpus.sentence_limits(spans.starts)[0], corpus.sentence_limits(spans.ends - 1)[1]
        kept = np.flatnonzero(run_starts(starts) & (stops - starts <= _LONGEST))
        spans, starts, stops = spans.take(kept), starts[kept].astype(np.int64), stops[kept].astype(np.int64)
        sentences = [" ".join(text.split()) for text in index.text.passages(2 * starts, 2 * stops)]
        lengths, at = stops - starts, ranges(starts, stops)
        rows = np.arange(len(kept)).repeat(lengths)
        distances = np.maximum(spans.starts[rows] - at, at + 1 - spans.ends[rows]).clip(0)
        checkpoint()

        def judged(attribute_is_cased: bool, judge: Callable[[str], float], positions: Ints) -> Floats:
            attribute = corpus.attribute("word", attribute_is_cased)
            present = distinct(ids := attribute.at(positions))
            return np.array(list(map(judge, attribute.lexicon.strings.take(present))), float)[
                present.searchsorted(ids)
            ]

        ids = index.words.at(at)
        common = max(_COMMON * len(index.text), 4)
        rarity = (np.log(common / index.words.counts(ids)) / np.log(min(common, 100))).clip(0, 1)
        faults = (rarity + judged(True, _awkwardness, at) * (at != starts[rows])) * (distances > 0)
        scores = np.array(list(map(_completeness, sentences))) * 0.85 ** np.bincount(rows, faults, len(kept))
        scores *= np.minimum(lengths / _IDEAL[0], 1) ** 2 * np.minimum(_IDEAL[1] / lengths, 1) ** 2
        scores *= 1 - 0.25 * judged(False, _LEANING.__contains__, starts)
        strengths, collocates = _typicality(hits, at, rows, distances, len(kept))
        # A collocate counts for less each time that a better sentence has shown it.
        order = np.lexsort((-scores, collocates))
        earlier = np.empty(len(kept), np.int64)
        earlier[order] = np.arange(len(kept)) - collocates[order].searchsorted(collocates[order])
        scores *= 0.6 + 0.4 * strengths * 0.7**earlier
        checkpoint()

        fresh = np.flatnonzero(_is_fresh(ids, rows, _ranks(scores)))
        best = fresh[np.argsort(-scores[fresh], kind="stable")]
        self.spans = spans.take(best)
        documents = index.documents.at(self.spans.starts)
        data: dict[Column, Values] = {
            Column("doc", str): Labels(documents, index.documents.names.take),
            Column("position", int): self.spans.starts - index.documents.extent(documents)[0],
            Column("sentence", str): Labels.of([sentences[row] for row in best.tolist()]),
            SCORE: scores[best],
        }
        extras = Extras(hits, options, data)
        data.update(zip(extras.columns, map(Labels.of, extras.cells(self.spans.starts)), strict=True))
        facts = {"note": f"ranked from a sample of {_MOST_HITS:,} hits"} if len(hits) > _MOST_HITS else {}
        super().__init__(data, Origin("examples", corpus, options, hits, facts))
