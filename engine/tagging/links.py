"""The stored relations of a corpus, and those that some hits take part in."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, ranges, run_starts
from firth.engine.errors import UsageError
from firth.engine.index.attributes import Attribute
from firth.engine.index.index import Index
from firth.engine.index.lexicon import Lexicon
from firth.engine.query.matches import Marks, Spans
from firth.engine.spelling import lower
from firth.engine.tagging.layers import Annotation

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.tagging.annotating import Annotator


def lemmas_or_words(index: Index) -> Attribute:
    """A treebank in a language with no model may have dependencies and no lemmas."""
    try:
        return Annotation(index).layer("lemma")
    except UsageError:
        return index.words


def stored_relations(index: Index) -> Mapping[str, Ints]:
    def compute(annotator: "Annotator") -> Mapping[str, Ints]:
        from firth.engine.tagging.relations import relation_arrays

        return relation_arrays(annotator.parse(), lemmas_or_words(index), index.words)

    return Annotation(index).stored("relations", "parse the texts", compute)


class Relation:
    """Links from a node to a partner, in the order of the nodes. `ids` name the partners in `lexicon`."""

    def __init__(self, corpus: "Corpus", name: str) -> None:
        arrays = stored_relations(corpus.index)
        self._corpus = corpus
        self.lexicon = Lexicon.load(arrays, name, corpus.index.options.language)
        self._nodes, self._distances, self._ids, self._counts = (
            arrays[f"{name}.{part}"] for part in ("nodes", "distances", "ids", "counts")
        )

    def _between(self, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        first, last = (self._nodes.searchsorted(edges.astype(np.int32)) for edges in (starts, stops))
        return first, last

    def totals(self) -> Ints:
        """For each partner, its links in all the texts in view."""
        corpus = self._corpus
        if corpus.mask is None:
            return self._counts
        links = ranges(*self._between(*corpus.index.documents.extent(corpus.document_ids)))
        return np.bincount(self._ids[links], minlength=len(self.lexicon))

    def links(self, spans: Spans) -> tuple[Ints, Ints, Ints]:
        """For each link that leads out of a match: the match's row, the partner's position and its id."""
        first, last = self._between(spans.starts, spans.ends)
        links, rows = ranges(first, last), np.arange(len(spans)).repeat(last - first)
        partners = self._nodes[links].astype(np.int64) + self._distances[links]
        is_outside = (partners < spans.starts[rows]) | (partners >= spans.ends[rows])
        return rows[is_outside], partners[is_outside], self._ids[links[is_outside]]

    def counts(self, spans: Spans) -> Ints:
        return np.bincount(self.links(spans)[2], minlength=len(self.lexicon))

    def having(self, spans: Spans, name: str) -> Spans:
        """The matches with this partner, which is marked."""
        rows, partners, ids = self.links(spans)
        number = self.lexicon.find(lower(name, self.lexicon.language))
        is_wanted = ids == (-1 if number is None else number)
        rows, partners = rows[is_wanted], partners[is_wanted]
        is_new = run_starts(rows)
        marks = Marks(is_new.cumsum() - 1, partners, partners + 1)
        return Spans(spans.starts[rows[is_new]], spans.ends[rows[is_new]], marks)
