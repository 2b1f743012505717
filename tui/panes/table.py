"""A pane for any table: sorted by a column, with Enter opening a row's lines."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from firth.engine import Hits
from firth.engine.options import Options
from firth.engine.table import ArrayTable, Column, Row
from firth.tui.actions import Action
from firth.tui.layout import Line, cell_text, padded
from firth.tui.panes.pane import Analysis
from firth.tui.widgets.dialogs import Chooser, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser

_PAGE = 100
_LABELS = {"mi": "MI", "logdice": "logDice", "ll": "LL"}


def label_of(column: Column) -> str:
    return _LABELS.get(column.name, column.name)


class TablePane(Analysis):
    def __init__(self, hits: Hits, options: Options, table: ArrayTable, names: Sequence[str]) -> None:
        """`names` are the columns to show, the most wanted first: a narrow screen drops the last."""
        super().__init__(hits, options)
        self._table = table
        by_name = {column.name: column for column in table.columns}
        self._wanted = [by_name[name] for name in names]
        self._sorted_by = table.sorted_by
        self._page = lru_cache(8)(lambda page: table.rows(page * _PAGE, (page + 1) * _PAGE))
        self._widths = {column: len(label_of(column)) + 1 for column in table.columns}
        self._shown: dict[Column, int] = {}

    def __len__(self) -> int:
        return len(self._table)

    def cells(self, number: int) -> Row:
        return self._page(number // _PAGE)[number % _PAGE]

    def lay_out(self, width: int, height: int) -> None:
        for cells in map(self.cells, range(len(self))[self.top : self.top + height]):
            for column in self._wanted:
                size = cell_len(cell_text(column, cells[column.name]))
                self._widths[column] = max(self._widths[column], size)
        room = width
        chosen: dict[Column, int] = {}
        for column in dict.fromkeys([self._wanted[0], self._sorted_by, *self._wanted]):
            size = self._widths[column] + 1
            size = min(max(size, 13), max(width // 3, 10)) if column.kind is str else size
            if size > room and chosen:
                break
            chosen[column], room = size, room - size
        slack = min(room // len(chosen), 2)
        self._shown = {column: chosen[column] + slack for column in self._table.columns if column in chosen}

    def heading(self, width: int) -> Line | None:
        def span(column: Column, size: int) -> tuple[str, str]:
            arrow = "" if column is not self._sorted_by else "▴" if column.kind is str else "▾"
            label = label_of(column) + arrow if column.kind is str else arrow + label_of(column)
            return padded(label, size, right=column.kind is not str), "key" if arrow else "strong"

        return [span(column, size) for column, size in self._shown.items()] if len(self) else None

    def row(self, number: int, width: int) -> Line:
        cells = self.cells(number)
        return [
            (
                padded(cell_text(column, cells[column.name]), size, right=column.kind is not str),
                "node" if column is self._sorted_by else "muted" if cells[column.name] == 0 else "",
            )
            for column, size in self._shown.items()
        ]

    def detail(self, width: int, height: int) -> list[Line]:
        others = [column for column in self._shown if column is not self._sorted_by and column.kind is float]
        explained = [self._sorted_by, *others][:height] if len(self) else []
        return [[(f"{label_of(column)}: ", "strong"), (column.explanation, "")] for column in explained]

    def actions(self, browser: "Browser") -> list[Action]:
        return [
            Action("left", "Sort by the column to the left", partial(self._shift, browser, -1), "←→ sort"),
            Action("right", "Sort by the column to the right", partial(self._shift, browser, 1)),
            Action("s", "Sort by any column", partial(self._ask, browser)),
            Action(
                "enter", "Open the lines that this row counts", partial(self.open, browser), "enter lines"
            ),
        ]

    def open(self, browser: "Browser") -> None:
        if len(self):
            browser.open_lines(partial(self._table.hits, self.cursor, self._sorted_by.name))

    def _shift(self, browser: "Browser", distance: int) -> None:
        columns = [
            column for column in self._table.columns if column in self._shown or column is self._sorted_by
        ]
        browser.configure(sort=columns[(columns.index(self._sorted_by) + distance) % len(columns)].name)

    def _ask(self, browser: "Browser") -> Chooser:
        columns = [column for column in self._table.columns if column in self._wanted]
        items = [Item(label_of(c), c.explanation, partial(browser.configure, sort=c.name)) for c in columns]
        return Chooser("Sort the table", "Numbers descend.", lambda text: containing(text, items))
