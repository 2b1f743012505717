"""A corpus: an index, seen whole or through a mask of documents."""

from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from firth.engine.annotation import COMPUTED, computed_layer
from firth.engine.arrays import Flags, Ints, regions_of
from firth.engine.contexts.options import ChanceOptions, ClassOptions, SimilarOptions
from firth.engine.errors import UsageError
from firth.engine.hits import Hits
from firth.engine.index.attributes import Attribute
from firth.engine.index.index import Index
from firth.engine.index.sorted_text import SortedText
from firth.engine.language.options import EntropyOptions, PredictOptions
from firth.engine.options import flagged
from firth.engine.query.cql import to_cql
from firth.engine.query.evaluate import evaluate
from firth.engine.query.matches import Spans
from firth.engine.query.parse import parse_query
from firth.engine.query.tree import ANY_TOKEN, Query, SearchOptions, Value, series
from firth.engine.readers.options import MULTIWORD
from firth.engine.stats.dotplot import Dotplot, DotplotOptions
from firth.engine.stats.keywords import KeywordOptions, keywords
from firth.engine.stats.repeats import RepeatOptions, repeats
from firth.engine.stats.words import WordOptions, words
from firth.engine.study.senses import LabelOptions, labels
from firth.engine.table import ArrayTable, Table
from firth.engine.tagging.tables import TagOptions, Tokens, TripleOptions, TripleTable
from firth.engine.work import on_all_cores

if TYPE_CHECKING:
    from collections.abc import Iterator

    from firth.engine.tagging.model import Model

_BLOCK = 1 << 22
_LONGEST_QUERY = 60  # tokens
_ALIASES = {"pos": "tag", "xpos": "tag"}


class Corpus:
    """Every size and frequency is that of the documents in view."""

    def __init__(
        self,
        index: Index,
        name: str,
        source: str,
        conditions: tuple[str, ...] = (),
        mask: Flags | None = None,
    ) -> None:
        self.index = index
        self.name = name
        self.source = source  # what opens it again
        self.conditions = conditions
        self.mask = mask
        self._frequencies: dict[Attribute, Ints] = {}
        self._sorted: dict[Attribute, SortedText] = {}

    def __repr__(self) -> str:
        return f"<Corpus {' '.join([self.name, *self.conditions])}: {self.tokens:,} tokens>"

    @property
    def is_named(self) -> bool:
        return "name" in self.index.manifest

    def search(self, query: str, **options: Any) -> Hits:
        """The hits of a query. The options are `case`, `ignore_accents` and `within`."""
        chosen = SearchOptions(**options)
        parsed = parse_query(query, self, chosen)
        return Hits(self, parsed, chosen, evaluate(parsed, self))

    def hits_of(self, attribute: Attribute, number: int) -> Hits:
        """The tokens that have an id."""
        options = SearchOptions(case=self._has_case(attribute))
        query = self._query_for(attribute, [attribute.lexicon[number]])
        return Hits(self, query, options, evaluate(query, self))

    def hits_at(self, positions: Ints, attribute: Attribute, values: list[str], length: int = 0) -> Hits:
        """The hits of a sequence whose positions are known. `length` is given if `values` only begin it."""
        if len(values) > _LONGEST_QUERY:
            return self.fixed_hits(" ".join(values[:12]) + " …", positions, length or len(values))
        starts = np.sort(positions).astype(np.int64)
        options = SearchOptions(case=self._has_case(attribute))
        return Hits(self, self._query_for(attribute, values), options, Spans(starts, starts + len(values)))

    def fixed_hits(self, label: str, positions: Ints, length: int) -> Hits:
        """Hits that no query stands for."""
        starts = np.sort(positions).astype(np.int64)
        return Hits(self, Query(label, ANY_TOKEN, "fixed"), SearchOptions(), Spans(starts, starts + length))

    def _has_case(self, attribute: Attribute) -> bool:
        return attribute is not self.attribute(attribute.name)

    def _query_for(self, attribute: Attribute, values: list[str]) -> Query:
        """A query for exactly these values: the words themselves where that is safe, or else CQL."""
        case = self._has_case(attribute)
        node = series(
            [
                Value(attribute.name, value, case or attribute.name not in ("word", "word/tag"))
                for value in values
            ]
        )
        index = self.index
        is_plain = (
            attribute.name == "word"
            and index.options.tokenizer != "symbols"
            and MULTIWORD not in index.layers
        )
        if is_plain and all(value.isascii() and value.isalpha() for value in values):
            return Query(" ".join(values), node)
        return Query(to_cql(Query("", node)), node, "cql")

    # Analyses

    def words(self, **options: Any) -> ArrayTable:
        """A frequency list of words, or with `n` of n-grams."""
        return words(self, WordOptions(**options))

    def tag(self, **options: Any) -> Tokens:
        """A row a token, with its tag, lemma and chunk."""
        return Tokens(self, TagOptions(**options))

    def triples(self, **options: Any) -> TripleTable:
        """Each verb with its subject and object."""
        return TripleTable(self, TripleOptions(**options))

    def labels(self, **options: Any) -> ArrayTable:
        """Every line that has a sense label."""
        return labels(self, LabelOptions(**options))

    def train(self) -> "Model":
        """A tagger, learnt from this corpus's own tags."""
        from firth.engine.tagging.training import train

        return train(self)

    def repeats(self, **options: Any) -> ArrayTable:
        """The repeated passages, longest first."""
        return repeats(self, RepeatOptions(**options))

    def spell(self, text: str, **options: Any) -> Table:
        """The doubtful words of a text, with corrections that are ranked by this corpus."""
        from firth.engine.correction.tables import SpellOptions, spell

        return spell(self, text, SpellOptions(**options))

    def typos(self, **options: Any) -> ArrayTable:
        """The corpus's own likely typos."""
        from firth.engine.correction.tables import TypoOptions, typos

        return typos(self, TypoOptions(**options))

    def keywords(self, against: "str | Corpus | None" = None, **options: Any) -> ArrayTable:
        """The words that set these texts apart from the rest, another corpus or a frequency list."""
        if isinstance(against, Corpus):
            return keywords(self, KeywordOptions(**options), against)
        return keywords(self, KeywordOptions(against=against, **options))

    def classes(self, **options: Any) -> ArrayTable:
        """Classes of words that keep the same company."""
        from firth.engine.contexts.word_tables import classes

        return classes(self, ClassOptions(**options))

    def similar(self, word: str, **options: Any) -> ArrayTable:
        """The words whose company is most like this one's."""
        from firth.engine.contexts.word_tables import similar

        return similar(self, word, SimilarOptions(**options))

    def chance(self, **options: Any) -> ArrayTable:
        """Histograms of the distances between real contexts and between random ones."""
        from firth.engine.contexts.chance import chance

        return chance(self, ChanceOptions(**options))

    def dotplot(self, other: "Corpus | None" = None, **options: Any) -> Dotplot:
        return Dotplot(self, other, DotplotOptions(**options))

    def predict(self, text: str, **options: Any) -> ArrayTable:
        """The probability of each word that could follow a text."""
        from firth.engine.language.predict import predict

        return predict(self, text, PredictOptions(**options))

    def entropy(self, **options: Any) -> ArrayTable:
        """How well each language model predicts held-out text."""
        from firth.engine.language.entropy import entropy

        table = entropy(self, chosen := EntropyOptions(**options))
        return table.sort(chosen.sort) if chosen.sort else table

    # Documents in view

    def where(self, *conditions: str) -> "Corpus":
        """The documents that meet every condition, such as `year>=1945`, or `@name` for a saved subcorpus."""
        if any(condition.startswith("@") for condition in conditions):
            from firth.engine.study.saved import find

            named = (find(self, c[1:], "subcorpus").where if c.startswith("@") else [c] for c in conditions)
            conditions = tuple(condition for group in named for condition in group)
        if not conditions:
            return self
        masks = [self.meeting(condition) for condition in conditions]
        mask = np.logical_and.reduce(masks if self.mask is None else [self.mask, *masks])
        conditions = (*self.conditions, *conditions)
        if not self.index.documents.lengths[mask].any():
            raise UsageError(f"no text has {' and '.join(conditions)}; `firth info` lists the values")
        return Corpus(self.index, self.name, self.source, conditions, mask)

    def meeting(self, condition: str) -> Flags:
        """Which documents of the whole index meet a condition."""
        from firth.engine.subcorpus import select

        return select(self.index.documents, condition)

    def rest(self) -> "Corpus":
        """The documents that are not in view."""
        if self.tokens == self.whole().tokens or self.mask is None:
            raise UsageError("no text is left out; choose some with --where")
        # A negation runs to the end of its line, so those come last.
        conditions = sorted(self.conditions, key=lambda condition: condition.startswith("not "))
        return Corpus(self.index, self.name, self.source, ("not " + " and ".join(conditions),), ~self.mask)

    def in_view(self) -> Flags:
        """For each position, whether it is in a document in view or the boundary before one."""
        mask = np.ones(len(self.index.documents), np.bool_) if self.mask is None else self.mask
        return np.append(mask.repeat(self.index.documents.lengths + 1), False)

    def whole(self) -> "Corpus":
        return self if self.mask is None else Corpus(self.index, self.name, self.source)

    @cached_property
    def document_ids(self) -> Ints:
        return np.arange(len(self.index.documents)) if self.mask is None else np.flatnonzero(self.mask)

    @property
    def documents(self) -> int:
        return len(self.document_ids)

    @cached_property
    def tokens(self) -> int:
        return int(self.index.documents.lengths[self.document_ids].sum())

    def arguments(self) -> list[str]:
        """The flags that open the same view of `source`."""
        conditions = [word for condition in self.conditions for word in flagged("--where", condition)]
        return conditions if self.is_named else self.index.options.arguments() + conditions

    # Attributes

    @property
    def attribute_names(self) -> list[str]:
        """Those of the input."""
        return ["word", *self.index.layers]

    @property
    def searchable_names(self) -> list[str]:
        """Those too that are worked out on first need."""
        return list(dict.fromkeys([*self.attribute_names, *COMPUTED]))

    def attribute(self, name: str = "word", case: bool = False) -> Attribute:
        """`case` chooses words with their capitals. Other attributes always keep theirs."""
        layers = self.index.layers
        if name == "word":
            return self.index.cased_words if case else self.index.words
        if name == "word/tag":
            return self.index.pair(self.attribute("word", case), self.attribute("tag"))
        name = name if name in layers else _ALIASES.get(name, name)
        if name in COMPUTED:
            return computed_layer(self.index, name)
        if name in layers:
            return layers[name]
        raise UsageError(f"this corpus has no attribute '{name}'; it has {', '.join(self.searchable_names)}")

    def sorted_text(self, attribute: Attribute) -> SortedText:
        if attribute not in self._sorted:
            text = self.index.sorted_text(attribute)
            self._sorted[attribute] = text if self.mask is None else text.only(self.in_view())
        return self._sorted[attribute]

    def counts(self, attribute: Attribute, ids: Ints) -> Ints:
        """How often each id occurs."""
        if self.mask is None:
            return attribute.counts(ids)
        if attribute not in self._frequencies:
            # Whichever is smaller is counted: the documents in view, or the rest.
            is_most = 2 * self.tokens > len(self.index.text)
            counts = self._count(attribute, ~self.mask if is_most else self.mask)
            everywhere = attribute.counts(np.arange(attribute.boundary))
            self._frequencies[attribute] = everywhere - counts if is_most else counts
        return self._frequencies[attribute][ids]

    def _count(self, attribute: Attribute, mask: Flags) -> Ints:
        changes = np.flatnonzero(np.diff(mask, prepend=False, append=False))
        runs = self.index.documents.boundaries[changes].reshape(-1, 2).tolist()

        def batches() -> "Iterator[list[tuple[int, int]]]":
            batch, size = [], 0
            for start, stop in runs:
                for first in range(start, stop, _BLOCK):
                    batch.append((first, min(first + _BLOCK, stop)))
                    size += batch[-1][1] - first
                    if size >= _BLOCK:
                        yield batch
                        batch, size = [], 0
            yield [*batch, (0, 0)]

        total, lock = np.zeros(attribute.boundary + 1, np.int64), Lock()

        def count(batch: list[tuple[int, int]]) -> None:
            counts = np.bincount(np.concatenate([attribute.between(*run) for run in batch]))
            with lock:
                total[: len(counts)] += counts

        on_all_cores(count, batches())
        return total[:-1]

    # Structure, for positions in text order

    def documents_of(self, positions: Ints) -> Ints:
        return regions_of(self.index.documents.boundaries, positions)

    def count_by_document(self, positions: Ints) -> Ints:
        """How many of the positions each document of the whole index has."""
        return np.diff(positions.searchsorted(self.index.documents.boundaries))

    def limits(self, positions: Ints) -> tuple[Ints, Ints]:
        """The first position of each one's document, and the position after its last."""
        boundaries = self.index.documents.boundaries
        if len(positions) < len(boundaries):
            documents = self.documents_of(positions)
            return boundaries[documents] + 1, boundaries[documents + 1]
        counts = self.count_by_document(positions)
        return (boundaries[:-1] + 1).repeat(counts), boundaries[1:].repeat(counts)

    def sentence_limits(self, positions: Ints) -> tuple[Ints, Ints]:
        sentences = regions_of(self.index.sentences, positions)
        stops = np.minimum(self.index.sentences[sentences + 1], self.limits(positions)[1])
        return self.index.sentences[sentences], stops
