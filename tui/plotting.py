"""A dotplot as characters, for both the command and the pane."""

import numpy as np

from firth.engine.stats.dotplot import Axis, Dotplot, Picture
from firth.tui.layout import Line

_SHADES = np.array(list(" ·░▒▓█"))
_THRESHOLDS = [0.06, 0.2, 0.4, 0.6, 0.85]


def plotted(plot: Dotplot, picture: Picture, width: int, height: int) -> list[list[str]]:
    """Rows of characters, below a rule and right of another, whose ticks mark where documents start."""
    cells = _SHADES[np.searchsorted(_THRESHOLDS, picture.shades(width, height))]
    columns, rows = plot.boundaries(picture, width, height)
    is_blank = cells == " "
    for cell in plot.diagonal(picture, width, height):
        if cells[cell] in " ·":
            cells[cell], is_blank[cell] = "╲", False
    if len(rows) <= height // 3:  # More lines would hide the marks.
        cells[rows] = np.where(is_blank[rows], "┈", cells[rows])
    if len(columns) <= width // 6:
        cells[:, columns] = np.where(is_blank[:, columns], "┊", cells[:, columns])
    top, side = np.full(width, "─"), np.full(height, "│")
    top[columns], side[rows] = "┬", "├"
    return [["┌", *top], *([edge, *row] for edge, row in zip(side.tolist(), cells.tolist(), strict=True))]


def styled(row: list[str], cursor: int | None = None) -> Line:
    return [
        (cell, "node cursor" if n == cursor else "" if cell in "░▒▓█" else "muted")
        for n, cell in enumerate(row)
    ]


def axis_name(axis: Axis) -> str:
    return " ".join([axis.corpus.name, *axis.corpus.conditions])
