"""Concordance lines as a table."""

from typing import TYPE_CHECKING, Any

import numpy as np

from firth.engine.options import Options, option, whole_number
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


class LineOptions(Options):
    context: int = option(12, "tokens of context on each side", whole_number, metavar="N")
    metadata: bool = option(False, "add a column for each metadata field")


class Lines(Table):
    def __init__(self, hits: "Hits", options: LineOptions) -> None:
        self._hits = hits
        self._context = options.context
        self._fields = hits.corpus.index.documents.fields if options.metadata else {}
        taken = {column.name for column in COLUMNS}
        extra = [Column(f"doc_{name}" if name in taken else name, str) for name in self._fields]
        super().__init__([*COLUMNS, *extra], Origin("kwic", hits.corpus, options, hits))

    def __len__(self) -> int:
        return len(self._hits)

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        index = self._hits.corpus.index
        spans = self._hits.page(start, stop)
        documents = index.documents.at(spans.starts)
        first, last = index.documents.extent(documents)
        starts, ends = index.text.whole_forms(spans.starts, spans.ends)
        # A document's opening characters are the gap after the boundary before it.
        left = np.maximum(2 * (starts - self._context), 2 * first - 1)
        right = 2 * np.minimum(ends + self._context, last)
        cuts = np.array([left, 2 * starts, 2 * ends - 1, right])
        texts = index.text.passages(cuts[:-1].ravel(), cuts[1:].ravel())
        count = len(spans)
        return [
            index.documents.names.take(documents),
            (spans.starts - first).tolist(),
            list(map(str.strip, texts[:count])),
            texts[count : 2 * count],
            list(map(str.strip, texts[2 * count :])),
            *(field.values.take(field.ids[documents]) for field in self._fields.values()),
        ]
