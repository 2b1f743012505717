"""The simply conditioned models: what stands at each position, given the words nearest the node."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.arrays import Ints, tally
from firth.engine.contexts.options import TreeOptions
from firth.engine.contexts.windows import Windows, blocks
from firth.engine.errors import UsageError
from firth.engine.query.positions import position_name
from firth.engine.query.steps import Near
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values
from firth.engine.work import checkpoint

if TYPE_CHECKING:
    from firth.engine.hits import Hits

_MOST_ROWS = 50_000

PLACE = Column("place", str, "L1 is just before the node, R1 just after")
GIVEN = Column("given", str, "the nearer words that it depends on")
WORD = Column("word", str)
F = Column("f", int, "lines that have the word there, and the given words")
P = Column("p", float, "their share of the lines that have the given words")


class Branch(NamedTuple):
    offset: int
    given: tuple[str, ...]  # outward from the node
    word: str
    f: int
    among: int


class Tree(ArrayTable):
    """Each word is followed by the rows that depend on it."""

    def __init__(self, hits: "Hits", options: TreeOptions) -> None:
        self._hits, self._options = hits, options
        windows = Windows(hits, options.window, options.by)
        self._attribute = windows.attribute
        left, right = (np.empty((width, len(hits)), np.int32) for width in options.window)
        for block in blocks(len(hits), "Reading contexts"):
            left[:, block], right[:, block] = windows.of(block)
        self.branches: list[Branch] = []
        for sign, tokens in ((-1, left), (1, right)):
            for branch in self._grow(sign, tokens, ()):
                self.branches.append(branch)
                if len(self.branches) > _MOST_ROWS:
                    raise UsageError(f"the tree has over {_MOST_ROWS:,} rows; lower --branches or --order")
        rows = self.branches
        f = np.array([row.f for row in rows], np.int64)
        data: dict[Column, Values] = {
            PLACE: Labels.of([position_name(row.offset) for row in rows]),
            GIVEN: Labels.of([" ".join(row.given[:: 1 if row.offset > 0 else -1]) for row in rows]),
            WORD: Labels.of([row.word for row in rows]),
            F: f,
            P: f / np.array([row.among for row in rows]),
        }
        super().__init__(data, Origin("tree", hits.corpus, options, hits), self._open)

    def _grow(self, sign: int, tokens: Ints, given: tuple[str, ...]) -> Iterator[Branch]:
        """`tokens` has the further positions of the lines that begin with `given`."""
        forks = len(given) < self._options.order
        for distance, column in enumerate(tokens[:1] if forks else tokens, len(given) + 1):
            checkpoint()
            ids, counts = tally(column[column != self._attribute.boundary])
            for at in np.argsort(-counts, kind="stable")[: self._options.branches]:
                if counts[at] >= self._options.min_freq:
                    word = self._attribute.lexicon[ids[at]]
                    yield Branch(sign * distance, given, word, int(counts[at]), len(column))
                    if forks:
                        yield from self._grow(sign, tokens[1:, column == ids[at]], (*given, word))

    def _open(self, row: int, _column: str | None) -> "Hits":
        offset, given, word, *_ = self.branches[row]
        hits, sign = self._hits, 1 if offset > 0 else -1
        for at, value in [*((sign * n, value) for n, value in enumerate(given, 1)), (offset, word)]:
            hits = hits.then(Near(hits.filter_for(self._options.by, value), at, at))
        return hits
