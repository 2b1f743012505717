"""The tokens around hits, and what the options say about comparing them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, slices
from firth.engine.contexts.measures import Contexts, Measure
from firth.engine.contexts.options import MeasureOptions
from firth.engine.errors import UsageError
from firth.engine.query.positions import Window
from firth.engine.work import report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

BLOCK = 20_000  # lines


def blocks(count: int, stage: str, size: int = BLOCK) -> Iterator[slice]:
    """A long job in short stretches, with its progress."""
    for block in slices(count, size):
        report(stage, block.start / count)
        yield block


def measure_of(corpus: "Corpus", options: MeasureOptions, case: bool = False) -> Measure:
    costs = None
    if options.costs == "classes":
        from firth.engine.contexts.word_classes import word_classes

        if options.by != "word" or case:
            raise UsageError("--costs classes is for words in any case; leave out --by and --case")
        costs = word_classes(corpus.index).costs
    return Measure(options.measure, options.weights, options.half_weight, costs)


class Windows:
    """Rows are those of `hits.spans`. Beyond its text's edge a line has the attribute's boundary."""

    def __init__(self, hits: "Hits", window: Window, by: str = "word") -> None:
        self.hits = hits
        self.window = window
        self.attribute = hits.attribute(by)
        self._first, self._stop = hits.limits()

    def extents(self, rows: Ints | slice) -> tuple[Ints, Ints, Ints, Ints]:
        """Where each line's text starts, where its node starts and ends, and where its text stops."""
        spans = self.hits.spans
        return self._first[rows], spans.starts[rows], spans.ends[rows], self._stop[rows]

    def positions(self, rows: Ints | slice) -> Contexts:
        """Position 0, which is a boundary, stands for any that is out of reach."""
        first, starts, ends, stop = self.extents(rows)
        left = starts - 1 - np.arange(self.window.left)[:, None]
        right = ends + np.arange(self.window.right)[:, None]
        return Contexts(left * (left >= first), right * (right < stop))

    def of(self, rows: Ints | slice) -> Contexts:
        return Contexts(*(self.attribute.at(side).astype(np.int32) for side in self.positions(rows)))
