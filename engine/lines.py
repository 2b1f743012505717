"""Concordance lines as a table."""

from collections.abc import Container, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.index.index import Index
from firth.engine.options import Options, option, whole_number
from firth.engine.query.matches import Spans
from firth.engine.table import Column, Origin, Table

if TYPE_CHECKING:
    from firth.engine.hits import Hits

COLUMNS = (
    Column("doc", str),
    Column("position", int),
    Column("left", str),
    Column("node", str),
    Column("right", str),
)


class ExtraColumns(Options):
    metadata: bool = option(False, "add a column for each metadata field")
    labels: bool = option(False, "add a column of sense labels")


class LineOptions(ExtraColumns):
    context: int = option(12, "tokens of context on each side", whole_number, metavar="N")


def field_column(name: str, taken: Container[str]) -> Column:
    return Column(f"doc_{name}" if name in taken else name, str)


class Extras:
    """The labels and metadata that follow a table's own columns."""

    def __init__(self, hits: "Hits", options: ExtraColumns, own: Iterable[Column]) -> None:
        self._documents = hits.corpus.index.documents
        self._fields = self._documents.fields if options.metadata else {}
        self._study = hits.study() if options.labels else None
        label = [Column("label", str)] * options.labels
        taken = {column.name for column in (*own, *label)}
        self.columns = [*label, *(field_column(name, taken) for name in self._fields)]

    def cells(self, positions: Ints) -> list[list[str]]:
        if not self.columns:
            return []
        documents, study = self._documents.at(positions), self._study
        labels = [] if study is None else [[study.name_of(study.at(at)) for at in positions.tolist()]]
        return [*labels, *(field.values.take(field.ids[documents]) for field in self._fields.values())]


def line_texts(index: Index, spans: Spans, context: int) -> tuple[list[str], list[str], list[str]]:
    """What stands to the left of each match, the match, and what stands to its right."""
    first, last = index.documents.extent(index.documents.at(spans.starts))
    starts, ends = index.text.whole_forms(spans.starts, spans.ends)
    # A document's opening characters are the gap after the boundary before it.
    left = np.maximum(2 * (starts - context), 2 * first - 1)
    cuts = np.array([left, 2 * starts, 2 * ends - 1, 2 * np.minimum(ends + context, last)])
    texts, count = index.text.passages(cuts[:-1].ravel(), cuts[1:].ravel()), len(spans)
    return (
        list(map(str.strip, texts[:count])),
        texts[count : 2 * count],
        list(map(str.strip, texts[2 * count :])),
    )


class Lines(Table):
    def __init__(self, hits: "Hits", options: LineOptions, before: Iterable[Column] = ()) -> None:
        self._hits = hits
        self._context = options.context
        self._extras = Extras(hits, options, own := [*before, *COLUMNS])
        super().__init__([*own, *self._extras.columns], Origin("kwic", hits.corpus, options, hits))

    def __len__(self) -> int:
        return len(self._hits)

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        index = self._hits.corpus.index
        spans = self._hits.page(start, stop)
        documents = index.documents.at(spans.starts)
        return [
            index.documents.names.take(documents),
            (spans.starts - index.documents.extent(documents)[0]).tolist(),
            *line_texts(index, spans, self._context),
            *self._extras.cells(spans.starts),
        ]
