"""An aligned table on the screen: the node in a fixed column, and as many columns around it as fit."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from rich.cells import cell_len

from firth.engine import Hits
from firth.tui.layout import Line, fit, padded, percent, shown
from firth.tui.panes.passages import passages

if TYPE_CHECKING:
    from firth.engine.contexts.aligned import Aligned

_MEASURED_LINES = 60
_WIDEST_NODE = 16
_AGREEMENT = 0.1  # A word is marked if this share of the lines have it in its column.
_GAP = "·"


def _cell(word: str | None) -> str:
    return _GAP if word is None else "␣" if word == " " else shown(word)


class Grid:
    def __init__(self, hits: Hits, aligned: "Aligned") -> None:
        self._hits, self._aligned = hits, aligned
        self._words = lru_cache(256)(lambda line: aligned.words(line, line + 1)[0])
        self._agreeing = [
            set(ids[counts >= max(_AGREEMENT * len(aligned), 2)].tolist())
            for ids, counts in aligned.distributions
        ]
        lines = aligned.words(0, _MEASURED_LINES)
        self._wishes = [max(cell_len(_cell(word)) for word in column) for column in zip(*lines, strict=True)]
        for column in range(len(self._wishes)):
            self._wishes[column] = max(self._wishes[column], 2, *map(cell_len, self._commonest(column)))
        nodes = (self._text(*self._node(line)) for line in range(len(lines)))
        self._node_width = min(max(map(cell_len, nodes)), _WIDEST_NODE)
        self._room = 0
        self.widths: dict[int, int] = {}  # of the columns in view

    def _node(self, line: int) -> tuple[int, int]:
        row = self._aligned.rows[line]
        return int(self._hits.spans.starts[row]), int(self._hits.spans.ends[row])

    def _text(self, start: int, end: int) -> str:
        starts, ends = self._hits.corpus.index.text.whole_forms(np.array([start]), np.array([end]))
        cuts = [2 * int(starts[0]), 2 * min(int(ends[0]), start + 2 * _WIDEST_NODE) - 1]
        return "".join(text for text, _ in passages(self._hits.corpus, cuts, [])[0])

    def _commonest(self, column: int, count: int = 3) -> list[str]:
        ids, counts = (values[:count].tolist() for values in self._aligned.distributions[column])
        lexicon, size = self._aligned.attribute.lexicon, len(self._aligned)
        return [f"{_cell(lexicon[n])} {percent(f / size)}" for n, f in zip(ids, counts, strict=True)]

    def lay_out(self, width: int) -> None:
        self._room, self.widths = (width - self._node_width - 2) // 2, {}
        middle, widest = self._aligned.left_columns, max(self._room // 3, 11)
        for outward in (range(middle)[::-1], range(middle, len(self._wishes))):
            room = self._room
            for column in outward:
                size = min(self._wishes[column], widest, room - 1)
                if size < min(self._wishes[column], 5):
                    break
                self.widths[column], room = size, room - size - 1

    def _around(self, cells: dict[int, tuple[str, str]], node: tuple[str, str]) -> Line:
        left: Line = []
        right: Line = []
        for column, size in sorted(self.widths.items()):
            (text, style), is_left = cells.get(column, ("", "")), column < self._aligned.left_columns
            text = padded(text, min(size, cell_len(text)))
            if is_left:
                left += [(" " * (size - cell_len(text) + 1), ""), (text, style)]
            else:
                right += [(text, style), (" " * (size - cell_len(text) + 1), "")]
        middle = (f" {padded(node[0], self._node_width)} ", node[1])
        return [*fit(left, self._room, keep_end=True), middle, *right]

    def heading(self, chosen: int) -> Line:
        names = self._aligned.names
        return self._around(
            {n: (names[n], "sorted key" if n == chosen else "strong") for n in self.widths}, ("", "")
        )

    def row(self, line: int) -> Line:
        ids = self._aligned.cells[line].tolist()
        cells = {
            column: (
                _cell(word),
                "muted" if word is None else "mark" * (ids[column] in self._agreeing[column]),
            )
            for column, word in enumerate(self._words(line))
        }
        return self._around(cells, (self._text(*self._node(line)), "node"))

    def distributions(self, height: int) -> list[Line]:
        """The commonest words of each column, under it."""
        rows: list[dict[int, tuple[str, str]]] = [{} for _ in range(height)]
        for column, size in self.widths.items():
            for rank, (cells, entry) in enumerate(zip(rows, self._commonest(column, height), strict=False)):
                word, _, share = entry.rpartition(" ")
                is_agreed = rank < len(self._agreeing[column])
                word = padded(word, min(cell_len(word), size - len(share) - 1))
                cells[column] = (f"{word} {share}", "strong" if is_agreed else "muted")
        return [self._around(cells, ("", "")) for cells in rows]
