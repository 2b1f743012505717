"""The Dotplot pane, and the two passages behind one of its cells."""

from copy import copy
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from firth.engine import Corpus, Hits
from firth.engine.export import new_file
from firth.engine.stats.dotplot import Axis, DotplotOptions, Match, Range
from firth.tui.actions import Action
from firth.tui.layout import Line, counted, fit, padded, wrap
from firth.tui.panes.pane import Analysis, Pane
from firth.tui.panes.passages import Highlight, citation, document_label, passages
from firth.tui.plotting import plotted, styled

if TYPE_CHECKING:
    from firth.tui.app import Browser

_CLOSEST = 16  # tokens across the picture
_LEAD, _TAIL = 12, 150  # tokens shown before and after a match


def _around(centre: float, size: int, axis: Axis) -> Range:
    size = min(max(size, _CLOSEST), axis.size)
    start = max(0, min(round(centre - size / 2), axis.size - size))
    return start, start + size


class DotplotPane(Analysis):
    title = "Dotplot"
    key = "8"
    needs_hits = False
    default_options = DotplotOptions()
    has_cursor_bar = False
    export_formats = ("png",)
    options: DotplotOptions

    def __init__(self, corpus: Corpus, hits: Hits | None, options: DotplotOptions) -> None:
        super().__init__(corpus, hits, options)
        self._plot = corpus.dotplot(**options.settings())
        self._picture = self._plot.whole
        self._aim = [0.5, 0.5]  # where the cursor is, as shares of the width and height
        self._size = (0, 0)
        self._rows: list[list[str]] = []

    def __len__(self) -> int:
        return max(len(self._rows) - 1, 0)

    @property
    def _column(self) -> int:
        return int(self._aim[0] * self._size[0])

    def lay_out(self, width: int, height: int) -> None:
        size = max(min(width - 1, 4 * height), 1), height
        if size != self._size:
            self._size, self._rows = size, plotted(self._plot, self._picture, *size)
            self.cursor, self.top = int(self._aim[1] * height), 0

    def move(self, distance: int, height: int) -> None:
        super().move(distance, height)
        if distance:
            self._aim[1] = (self.cursor + 0.5) / max(len(self), 1)

    def heading(self, width: int) -> Line:
        return styled(self._rows[0]) if self._rows else []

    def row(self, number: int, width: int) -> Line:
        return styled(self._rows[number + 1], self._column + 1 if number == self.cursor else None)

    def _cell(self) -> tuple[Range, Range]:
        return self._picture.cell(self._column, self.cursor, *self._size)

    def settings(self) -> str:
        left, right = self._picture.across
        zoom = self._plot.across.size / (right - left)
        return " · ".join([f"{self.options.n}-grams", *[f"zoom {zoom:,.0f}×"] * (zoom > 1)])

    def whereabouts(self) -> str:
        return ""

    def detail(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        axes = {"across": self._plot.across, "down": self._plot.down}
        for (name, axis), (start, stop) in zip(axes.items(), self._cell(), strict=True) if self._rows else ():
            documents, place = axis.corpus.index.documents, (start + stop) // 2
            document = axis.document(place)
            share = (axis.position(place) - int(documents.boundaries[document])) / max(
                documents.lengths[document], 1
            )
            where = f"  {min(share, 1):.0%} through · a cell is {counted(stop - start, 'token')}"
            lines.append(
                [(f"{name:7}", "strong"), (document_label(documents.names[document]), ""), (where, "muted")]
            )
        return [*lines, [("Darker is more matches, and rarer ones. A diagonal is a shared passage.", "")]]

    def export(self, path: Path, overwrite: bool) -> str:
        with new_file(path, overwrite) as file:
            self._plot.write_png(file, self._picture)
        return "the picture"

    def actions(self, browser: "Browser") -> list[Action]:
        n, view = self.options.n, partial(self._view, browser)
        return [
            Action("left h", "Move left, or pan at the edge", partial(self._step, browser, -1, 0)),
            Action("right l", "Move right, or pan at the edge", partial(self._step, browser, 1, 0)),
            Action("up k", "Move up, or pan at the edge", partial(self._step, browser, 0, -1)),
            Action("down j", "Move down, or pan at the edge", partial(self._step, browser, 0, 1)),
            Action("enter", "Read this cell's two passages", partial(self.open, browser), "enter passages"),
            Action("+ =", "Zoom in on the cursor", partial(view, 0.5), "+- zoom"),
            Action("-", "Zoom out", partial(view, 2)),
            Action("0", "Show the whole picture", partial(view, 2.0**31)),
            Action("]", "Match longer n-grams", partial(browser.route.configure, n=n + 1), "[] n"),
            Action("[", "Match shorter n-grams", partial(browser.route.configure, n=max(n - 1, 1))),
            Action(
                "w",
                "Choose the texts across and down",
                partial(browser.options_form, "across", "down"),
                "w texts",
            ),
        ]

    def _step(self, browser: "Browser", right: int, down: int) -> None:
        (width, height), old = self._size, self.cursor
        if not (0 <= self._column + right < width and 0 <= self.cursor + down < height):
            self._view(browser, 1)
            return
        self._aim[0] = (self._column + right + 0.5) / width
        self.move(down, height)
        browser.rows.repaint([old, self.cursor])

    def _view(self, browser: "Browser", scale: float) -> None:
        """Centre on the cursor, with `scale` times as much in view."""
        centres = [sum(stretch) / 2 for stretch in self._cell()]
        old, axes = (self._picture.across, self._picture.down), (self._plot.across, self._plot.down)
        across, down = (
            _around(c, round(scale * (b - a)), x) for c, (a, b), x in zip(centres, old, axes, strict=True)
        )

        def remake() -> Pane:
            pane = copy(self)
            pane._picture, pane._size = self._plot.picture(across, down), (0, 0)
            pane._aim = [
                min((c - a) / (b - a), 0.999) for c, (a, b) in zip(centres, (across, down), strict=True)
            ]
            return pane

        if (across, down) != old:
            browser.route.show_pane(remake, replacing=True)

    def open(self, browser: "Browser") -> None:
        plot, (across, down) = self._plot, self._cell()
        starts = Match(plot.across.position(across[0]), plot.down.position(down[0]), 0)
        browser.route.show_pane(lambda: PassagesPane(self.corpus, plot.match(across, down) or starts))


class PassagesPane(Pane):
    title = "Passages"
    needs_hits = False
    has_cursor = False
    has_detail = False

    def __init__(self, corpus: Corpus, match: Match) -> None:
        self._match = match
        self._sides: list[tuple[str, Line]] = []
        for start in (match.across, match.down):
            documents = corpus.index.documents.at(np.array([start]))
            first, stop = (int(edge[0]) for edge in corpus.index.documents.extent(documents))
            cuts = [2 * max(start - _LEAD, first), 2 * min(start + match.length + _TAIL, stop)]
            text = passages(corpus, cuts, [Highlight(start, start + match.length, "node")][: match.length])[0]
            self._sides.append((citation(corpus, int(documents[0])), text))
        self._lines: list[Line] = []
        self._width = 0

    def __len__(self) -> int:
        return len(self._lines)

    def settings(self) -> str:
        return (
            f"{counted(self._match.length, 'token')} in common"
            if self._match.length
            else "no match in this cell"
        )

    def whereabouts(self) -> str:
        return ""

    def heading(self, width: int) -> Line:
        left, right = (padded(name, (width - 3) // 2) for name, _ in self._sides)
        return [(left, "strong"), (" │ ", "muted"), (right, "strong")]

    def lay_out(self, width: int, height: int) -> None:
        if width != self._width:
            self._width, half = width, (width - 3) // 2
            left, right = ([line for _, line in wrap(text, min(half, 90))] for _, text in self._sides)
            pairs = zip_longest(left, right, fillvalue=[("", "")])
            self._lines = [[*fit(a, half), (" │ ", "muted"), *b] for a, b in pairs]

    def row(self, number: int, width: int) -> Line:
        return self._lines[number]
