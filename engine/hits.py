"""The matches of a query, and the steps that narrowed and ordered them."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.contexts.options import ContextOptions, NearestOptions, TreeOptions
from firth.engine.errors import UsageError
from firth.engine.index.attributes import Attribute
from firth.engine.lines import LineOptions, Lines
from firth.engine.narrowing import kept_by
from firth.engine.options import as_text
from firth.engine.query.advice import advice
from firth.engine.query.cql import to_cql
from firth.engine.query.evaluate import in_text_order
from firth.engine.query.matches import Spans, SuffixRanges
from firth.engine.query.ordering import ALPHABETICAL, Key, Ordering, parse_keys
from firth.engine.query.parse import parse_query
from firth.engine.query.positions import parse_window
from firth.engine.query.steps import (
    UNITS,
    Headword,
    Inside,
    Near,
    Sample,
    Sort,
    Step,
    Unique,
    parse_step,
)
from firth.engine.query.tree import Query, SearchOptions, Test, Value
from firth.engine.stats.collocates import CollocateOptions, collocates
from firth.engine.stats.contrast import ContrastOptions, contrast
from firth.engine.stats.examples import ExampleOptions, Examples
from firth.engine.stats.forms import FormOptions, forms
from firth.engine.stats.spread import SpreadOptions, spread
from firth.engine.study.senses import senses
from firth.engine.table import ArrayTable, Row, Table
from firth.engine.tagging.profile import ProfileOptions, profile
from firth.engine.work import checkpoint

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.study.labels import Study

_HEAD = 500  # lines that are put in order without sorting the rest
_BLOCK = 1 << 20  # hits


class Hits:
    """Immutable: each step returns new hits. Until sorted, they run alphabetically from the node on."""

    def __init__(
        self,
        corpus: "Corpus",
        query: Query,
        options: SearchOptions,
        matches: Spans | SuffixRanges,
        steps: tuple[Step, ...] = (),
        unnarrowed: "Hits | None" = None,
    ) -> None:
        self.corpus = corpus
        self.query = query
        self.options = options
        self.steps = steps
        self._matches = matches
        self._unnarrowed = unnarrowed

    def __len__(self) -> int:
        return len(self._matches)

    def __repr__(self) -> str:
        return f"<Hits {' › '.join(self.trail)}: {len(self):,}>"

    @property
    def unnarrowed(self) -> "Hits":
        """The query's own hits, before any step."""
        return self if self._unnarrowed is None else self._unnarrowed

    @property
    def per_million(self) -> float:
        return 1e6 * len(self) / self.corpus.tokens

    @cached_property
    def texts(self) -> int:
        """How many documents have a hit."""
        if isinstance(self._matches, Spans):
            return int(np.count_nonzero(self.corpus.count_by_document(self._matches.starts)))
        has_hit = np.zeros(len(self.corpus.index.documents), np.bool_)
        for positions in self._matches.blocks(_BLOCK):  # A look-up's memory must not grow with its hits.
            checkpoint()
            positions.sort()
            has_hit |= self.corpus.count_by_document(positions) > 0
            if has_hit.all():
                break
        return int(has_hit.sum())

    def fullest_text(self) -> tuple[str, int]:
        """The name of the document with the most hits, and their number."""
        counts = self.corpus.count_by_document(self.spans.starts)
        return self.corpus.index.documents.names[int(counts.argmax())], int(counts.max())

    @property
    def marked(self) -> int | None:
        """How many occurrences the last filter marked, if any did."""
        marks = self._matches.marks if isinstance(self._matches, Spans) else None
        return len(marks.rows) if marks else None

    @property
    def trail(self) -> list[str]:
        return [self.query.text, *map(str, self.steps)]

    @property
    def cql(self) -> str:
        """The query in CQL."""
        return to_cql(self.query) if self.query.syntax == "simple" else self.query.text

    @cached_property
    def advice(self) -> str | None:
        """Why a query may have found nothing, if there is a likely reason."""
        if len(self) or self.steps:
            return None
        return advice(self.query, self.corpus, self.options)

    @property
    def is_sample(self) -> bool:
        """If so, the number of hits says nothing of the query's frequency."""
        return any(isinstance(step, Sample) for step in self.steps)

    @cached_property
    def spans(self) -> Spans:
        """The matches in text order."""
        return in_text_order(self._matches)

    def limits(self) -> tuple[Ints, Ints]:
        """For each of `spans`, where a window around it must start and stop."""
        return self.extents("sentence" if self.query.within_sentence else "document")

    def extents(self, unit: str) -> tuple[Ints, Ints]:
        """For each of `spans`, where its node, its sentences or its document start and stop."""
        starts, ends = self.spans.starts, self.spans.ends
        if unit == "sentence":
            return self.corpus.sentence_limits(starts)[0], self.corpus.sentence_limits(ends - 1)[1]
        return (starts, ends) if unit == "node" else self.corpus.limits(starts)

    def attribute(self, name: str = "word") -> Attribute:
        return self.corpus.attribute(name, self.options.case)

    # Order

    @property
    def sort_keys(self) -> tuple[Key, ...] | None:
        return next((step.keys for step in self.steps if isinstance(step, Sort)), None)

    @cached_property
    def _ordering(self) -> Ordering:
        return Ordering(self.corpus, self.attribute(), self.sort_keys or ALPHABETICAL)

    @cached_property
    def _head(self) -> Ints:
        return self._ordering.first_rows(self.spans, _HEAD)

    @cached_property
    def _order(self) -> Ints:
        return self._ordering.all_rows(self.spans)

    def page(self, start: int, stop: int) -> Spans:
        """Some of the matches, as they are ordered."""
        rows = range(len(self))[start:stop]
        if isinstance(self._matches, SuffixRanges) and not self.sort_keys:
            return self._matches.take(np.arange(rows.start, rows.stop))
        order = self._head if rows.stop <= _HEAD < len(self) else self._order
        return self.spans.take(order[rows.start : rows.stop])

    # Steps

    def then(self, step: Step | str) -> "Hits":
        """Take a step, given as it stands in a trail: `R1 economy`, `sample 100 seed 7`."""
        if isinstance(step, str):
            step = parse_step(step, list(self.corpus.index.documents.fields))
        matches = kept_by(step, self)
        # Only the latest sort matters, and it orders whatever the other steps leave.
        sorts = [taken for taken in (*self.steps, step) if isinstance(taken, Sort)]
        steps = [taken for taken in (*self.steps, step) if not isinstance(taken, Sort)]
        return Hits(self.corpus, self.query, self.options, matches, (*steps, *sorts[-1:]), self.unnarrowed)

    def parse_filter(self, text: str) -> Query:
        exact = re.fullmatch(r"([\w/]+)=(.*)", text, re.DOTALL)
        if exact and exact[1] in (*self.corpus.searchable_names, "word/tag"):
            return Query(text, Value(exact[1], exact[2], self.options.case))
        return parse_query(text, self.corpus, self.options)

    def filter_for(self, attribute: str, value: str) -> str:
        """A filter's query for exactly this counted value, however the tokeniser would cut it."""
        is_plain = (
            attribute == "word" and value.isascii() and value.isalpha() and not self.options.ignore_accents
        )
        if is_plain and isinstance(parse_query(value, self.corpus, self.options).node, Test):
            return value
        return f"{self.attribute(attribute).name}={value}"

    def sort(self, keys: str) -> "Hits":
        """Order by positions such as `L1,L2`, by `node`, by `doc` or by a metadata field."""
        return self.then(Sort(parse_keys(keys, list(self.corpus.index.documents.fields))))

    def filter(self, query: str, window: tuple[int, int] = (5, 5), absent: bool = False) -> "Hits":
        """The lines that have the query within the window, or with `absent` those that lack it."""
        try:
            offsets = parse_window(as_text(window)).offsets
        except ValueError as error:
            raise UsageError(f"window {window}: {error}") from None
        return self.then(Near(query, offsets[0], offsets[-1], absent))

    def narrow(self, query: str, unit: str = "sentence", absent: bool = False) -> "Hits":
        """The lines that have another query in their sentence, or in their node."""
        if unit not in UNITS:
            raise UsageError(f"a query is narrowed within the {' or the '.join(UNITS)}, not '{unit}'")
        return self.then(Inside(query, unit, absent))

    def sample(self, size: int, seed: int = 0) -> "Hits":
        """A random sample. A larger one with the same seed includes it."""
        if size < 0 or not 0 <= seed < 10**18:
            raise UsageError("a sample's size and seed are whole numbers, 0 or more")
        return self.then(Sample(size, seed))

    def unique(self) -> "Hits":
        """Without the lines that repeat an earlier one."""
        return self.then(Unique())

    def retaking(self, kind: type, step: Step | None = None) -> "Hits":
        """The lines that the same steps give, with the last of a kind replaced or left out."""
        places = [place for place, taken in enumerate(self.steps) if isinstance(taken, kind)]
        if not places:
            return self if step is None else self.then(step)
        steps = (*self.steps[: places[-1]], *([] if step is None else [step]), *self.steps[places[-1] + 1 :])
        hits = self.unnarrowed
        for taken in steps:
            hits = hits.then(taken)
        return hits

    def again(self, corpus: "Corpus | None" = None, query: str | None = None, **options: Any) -> "Hits":
        """The same steps, in another corpus, for another query or with other search options."""
        if query is None and self.query.syntax == "fixed":
            raise UsageError(
                "these lines came from a table, and no query would find them again; go back first"
            )
        hits = (corpus or self.corpus).search(
            query or self.query.text, **self.options.but(**options).settings()
        )
        for step in self.steps:
            hits = hits.then(step)
        return hits

    # Sense labels

    @property
    def headword(self) -> str:
        """The word whose labels these lines have."""
        from firth.engine.study.headwords import headword_for, headword_of

        given = [step.word for step in self.steps if isinstance(step, Headword)]
        return headword_of(given[-1]) if given else headword_for(self.query)

    def study(self) -> "Study":
        from firth.engine.study.labels import study_of

        return study_of(self.corpus.index, self.headword)

    def label(self, label: int | str | None) -> None:
        """Give all these lines a label, by its digit or name. None takes their labels off."""
        study = self.study()
        study.put(self.spans, -1 if label is None else study.find(str(label)))

    def senses(self) -> ArrayTable:
        """How many of the lines have each label."""
        return senses(self)

    # Analyses

    def examples(self, **options: Any) -> ArrayTable:
        """Whole sentences, the best for a dictionary first."""
        chosen = ExampleOptions(**options)
        return Examples(self, chosen).sort(chosen.sort)

    def concordance(self, **options: Any) -> Table:
        return Lines(self, LineOptions(**options))

    def lines(self, start: int = 0, stop: int | None = None, **options: Any) -> list[Row]:
        """Concordance lines, with `doc`, `position`, `left`, `node` and `right`."""
        return self.concordance(**options).rows(start, stop)

    def forms(self, **options: Any) -> ArrayTable:
        """How many of the hits have each form."""
        return forms(self, FormOptions(**options))

    def collocates(self, **options: Any) -> ArrayTable:
        """The words near the hits, scored. `CollocateOptions` has the options."""
        return collocates(self, CollocateOptions(**options))

    def profile(self, **options: Any) -> ArrayTable:
        """The hits' company by grammatical relation: their subjects, modifiers and so on."""
        return profile(self, ProfileOptions(**options))

    def contrast(self, against: "str | Hits | None" = None, **options: Any) -> ArrayTable:
        """The company of these hits against that of another query, or of other hits."""
        if isinstance(against, Hits):
            return contrast(self, ContrastOptions(**options), against)
        return contrast(self, ContrastOptions(against=against, **options))

    def contexts(self, **options: Any) -> Table:
        """The lines, each with its class of similar contexts."""
        from firth.engine.contexts.tables import contexts

        return contexts(self, ContextOptions(**options))

    def nearest(self, **options: Any) -> Table:
        """The lines, by their distance from one of them."""
        from firth.engine.contexts.tables import nearest

        return nearest(self, NearestOptions(**options))

    def tree(self, **options: Any) -> Table:
        """What precedes and follows, with each position conditioned on those nearer the node."""
        from firth.engine.contexts.tree import Tree

        return Tree(self, TreeOptions(**options))

    def spread(self, **options: Any) -> ArrayTable:
        """Burstiness and dispersion; with `field`, frequencies by metadata; with `fit`, three models."""
        return spread(self, SpreadOptions(**options))
