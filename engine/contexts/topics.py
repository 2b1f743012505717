"""What the passage around a hit is about: its words, weighted by their rarity and their nearness."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, offsets_of, ranges
from firth.engine.contexts.sparse import Sparse
from firth.engine.kernel import kernel

if TYPE_CHECKING:
    from firth.engine.contexts.windows import Windows

REACH = 50  # tokens on each side
_NEARNESS = (np.arange(1, REACH + 1) ** -0.2).astype(np.float32)
_COMMONEST = 0.5  # A word in a larger share of the passages is no topic.


@kernel
def _bags(words: Ints, cuts: Ints, rarity: Ints, nearness: Ints, out: tuple[Ints, Ints, Ints]) -> None:
    """A vector of length 1 for each row of `cuts`: a passage's start, the node's start and end, its end."""
    offsets, columns, values = out
    entry_of, count = np.full(len(rarity), -1), 0
    for line in range(len(cuts)):
        first, start, end, stop = cuts[line, 0], cuts[line, 1], cuts[line, 2], cuts[line, 3]
        for n in range(start - first + stop - end):
            away = n if n < start - first else n - (start - first)
            word = words[start - 1 - away if n < start - first else end + away]
            if word < 0:
                continue
            if entry_of[word] < offsets[line]:
                entry_of[word], columns[count], values[count] = count, word, 0
                count += 1
            values[entry_of[word]] = min(values[entry_of[word]] + nearness[away], 1)
        squares = 1e-12
        for entry in range(offsets[line], count):
            values[entry] *= rarity[columns[entry]]
            squares += values[entry] ** 2
        scale = squares**-0.5
        for entry in range(offsets[line], count):
            values[entry] *= scale
        offsets[line + 1] = count


class Topics:
    """The words and their weights come from a sample of the hits, so no pass over the corpus is needed."""

    def __init__(self, windows: "Windows", sample: Ints) -> None:
        self._windows = windows
        self._attribute = attribute = windows.hits.corpus.attribute()
        self._column_of = np.arange(attribute.boundary + 1, dtype=np.int32)
        self._rarity = np.ones(attribute.boundary + 1, np.float32)
        passages = np.bincount(self.of(sample).columns)
        self.words = np.flatnonzero((passages > 1) & (passages <= _COMMONEST * len(sample)))
        self._rarity = np.log(len(sample) / passages[self.words]).astype(np.float32)
        self._column_of.fill(-1)
        self._column_of[self.words] = np.arange(len(self.words))

    def of(self, rows: Ints) -> Sparse:
        """A vector for each of some rows, which are in order."""
        first, starts, ends, stop = self._windows.extents(rows)
        first, stop = np.maximum(first, starts - REACH), np.minimum(stop, ends + REACH)
        fresh = np.maximum(first, np.append(0, stop[:-1]))  # Where passages overlap, the text is read once.
        words = self._column_of.take(self._attribute.at(ranges(fresh, stop)))
        cuts = np.stack([first, starts, ends, stop], axis=1) + (offsets_of(stop - fresh)[1:] - stop)[:, None]
        room = 2 * REACH * len(rows)
        out = np.zeros(len(rows) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
        _bags(words, cuts, self._rarity, _NEARNESS, out)
        offsets, columns, values = out
        return Sparse(offsets, columns[: offsets[-1]], values[: offsets[-1]], len(self._rarity))
