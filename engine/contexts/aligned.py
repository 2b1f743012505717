"""The lines of a class as an aligned table, and the pattern that sums them up."""

import re
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Ints, tally
from firth.engine.contexts.alignment import GAP, Template
from firth.engine.contexts.likeness import Likeness
from firth.engine.contexts.windows import blocks
from firth.engine.query.positions import position_name

_TEMPLATE_LINES = 40
_ALTERNATIVES = 3
_LEAST_LIFT = 4  # of a word's share over its rate in the corpus
_LEAST_SHARE = 0.08  # of a word in a pattern
_LEAST_COVER = 0.3  # of a column's words together
NODE, ANY_WORD, EDGE = "~", "_", "¶"
_SIGNS = re.compile(r"[{|}]|^[~_¶\\]$")  # which a backslash makes literal, as in queries


def spaced(rows: Ints, most: int) -> Ints:
    """Some rows from all through."""
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]


class Distribution(NamedTuple):
    """A column's words, the commonest first. Gaps and the edges of texts are not words."""

    ids: Ints
    counts: Ints


class Aligned:
    """Columns run as they are read, and are named outward from the node: L2 L1 R1 R2."""

    def __init__(self, likeness: Likeness, rows: Ints) -> None:
        self._windows = windows = likeness.windows
        self.attribute = windows.attribute
        drawn = windows.of(spaced(rows, _TEMPLATE_LINES))
        central = likeness.measure.distances(drawn, drawn).sum(axis=1).argsort(kind="stable")
        left, right = (Template(side.T[central], likeness.measure) for side in drawn)
        self.left_columns = left.columns
        self.names = [position_name(n) for n in range(-left.columns, right.columns + 1) if n]

        self._places = np.empty((len(rows), sum(windows.window)), np.uint8)  # the column of each token
        cells, distances = np.full((len(rows), len(self.names)), GAP, np.int32), np.empty(len(rows))
        for block in blocks(len(rows), "Aligning lines", 5_000):
            tokens = windows.of(rows[block])
            (before, far), (after, further) = left.fit(tokens.left.T), right.fit(tokens.right.T)
            self._places[block] = np.hstack([left.columns - 1 - before, left.columns + after])
            np.put_along_axis(cells[block], self._places[block], np.concatenate(tokens).T, axis=1)
            distances[block] = far + further
        order = distances.argsort(kind="stable")  # the most typical lines first
        self.rows, self.cells, self._places = rows[order], cells[order], self._places[order]
        self.distributions = [self._distribution(column) for column in self.cells.T]

    def __len__(self) -> int:
        return len(self.rows)

    def _distribution(self, column: Ints) -> Distribution:
        ids, counts = tally(column[(column != GAP) & (column != self.attribute.boundary)])
        order = np.argsort(-counts, kind="stable")
        return Distribution(ids[order], counts[order])

    def words(self, start: int, stop: int) -> list[list[str | None]]:
        """Some lines' cells with their capitals: None for a gap, and nothing beyond the text's edge."""
        cased = self._windows.hits.corpus.attribute("word", case=True)
        ids = np.full(self.cells[start:stop].shape, GAP)
        positions = np.concatenate(self._windows.positions(self.rows[start:stop])).T
        np.put_along_axis(ids, self._places[start:stop], cased.at(positions), axis=1)
        others = {GAP: None, cased.boundary: ""}
        return [[others[n] if n in others else cased.lexicon[n] for n in line] for line in ids.tolist()]

    def having(self, column: int, word: int) -> Ints:
        """The rows of `hits.spans` with a word in a column."""
        return np.sort(self.rows[self.cells[:, column] == word])

    def pattern(self) -> tuple[str, str]:
        """What stands before the node and after it, such as `a` and `{economy|defense} and`."""
        left = self._slots(range(self.left_columns)[::-1])
        right = self._slots(range(self.left_columns, len(self.names)))
        if not (left or right):  # A loose class still shows the commonest of its neighbours.
            beside = (
                range(len(self.names))[max(n, 0) : n + 1] for n in (self.left_columns - 1, self.left_columns)
            )
            left, right = ([slot for column in side for slot in self._commonest(column)] for side in beside)
        return " ".join(left[::-1]), " ".join(right)

    def _commonest(self, column: int) -> list[str]:
        ids, counts = (values[:2] for values in self.distributions[column])
        words = self._written(ids[counts > 1])
        return ["{" + "|".join([*words, "…"]) + "}"] * bool(words)

    def _written(self, ids: Ints) -> list[str]:
        words = self.attribute.lexicon.strings.take(ids)
        return [_SIGNS.sub(r"\\\g<0>", word).strip() or "␣" for word in words]

    def _slots(self, outward: range) -> list[str]:
        """Each column is read in the lines that fit those before it, so that the pattern is a real phrase.

        The further from the node, the more lines must agree for a column to be worth reading.
        """
        slots: list[str] = []
        lines = self.cells
        for column in outward:
            cells = lines[:, column]
            if (cells == self.attribute.boundary).mean() > 0.5:
                return [*slots, EDGE]
            ids, share = self._telling(cells, is_next=not slots)
            if share >= _LEAST_COVER + 0.1 * len(slots) + 0.1 * slots.count(ANY_WORD):
                words = self._written(ids) + ["…"] * bool(len(ids) == 1 and share <= 0.5)
                slots.append(words[0] if len(words) == 1 else "{" + "|".join(words) + "}")
                lines = lines[np.isin(cells, ids)]
            elif (cells == GAP).mean() < 0.5:
                slots.append(ANY_WORD)
        return slots[: max((n + 1 for n, slot in enumerate(slots) if slot != ANY_WORD), default=0)]

    def _telling(self, cells: Ints, is_next: bool) -> tuple[Ints, float]:
        """The common words of a column that are not just common everywhere, and their share of the class."""
        ids, counts = (values[: 2 * _ALTERNATIVES] for values in self._distribution(cells))
        corpus, lexicon, shares = self._windows.hits.corpus, self.attribute.lexicon, counts / len(self)
        usual = corpus.counts(self.attribute, ids.astype(np.int64)) / corpus.tokens
        is_common = (shares >= max(_LEAST_SHARE, shares.max(initial=0) / 4)) & (counts > 1)
        is_telling = (shares > _LEAST_LIFT * usual) & (is_next | (ids >= lexicon.first_word))
        kept = np.flatnonzero((shares > 0.5) | is_common & is_telling)[:_ALTERNATIVES]
        return ids[kept], shares[kept].sum()
