"""A pane for any table: sorted by a column, with Enter opening a row's lines."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from firth.engine import Corpus, Hits, Table
from firth.engine.arrays import NOTHING
from firth.engine.options import Options
from firth.engine.table import ArrayTable, Column, Row
from firth.tui.actions import Action
from firth.tui.layout import Line, cell_text, padded
from firth.tui.panes.pane import Analysis
from firth.tui.widgets.dialogs import Chooser, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser

_PAGE = 100
_LABELS = {
    "mi": "MI",
    "logdice": "logDice",
    "ll": "LL",
    "idf": "IDF",
    "ridf": "RIDF",
    "dp": "DP",
    "arf": "ARF",
}
_LABELS |= {"p21": "P21", "juilland": "Juilland", "per_million": "/million"}
_LONGEST_CELL = 300


def label_of(column: Column) -> str:
    return _LABELS.get(column.name, column.name)


class TablePane(Analysis):
    def __init__(
        self,
        corpus: Corpus,
        hits: Hits | None,
        options: Options,
        table: ArrayTable | None,
        names: Sequence[str],
    ) -> None:
        """`names` are the columns to show, the most wanted first: a narrow screen drops the last."""
        super().__init__(corpus, hits, options)
        if table is None:
            table, names = ArrayTable({Column("", int): NOTHING}), [""]
        self._table = table
        by_name = {column.name: column for column in table.columns}
        self._wanted = [by_name[name] for name in names]
        self.sorted_by: Column | None = table.sorted_by
        self.labels: dict[str, str] = {}
        self._page = lru_cache(8)(lambda page: self._table.rows(page * _PAGE, (page + 1) * _PAGE))
        self._widths: dict[Column, int] = {}
        self._shown: dict[Column, int] = {}
        self._page(0)  # Columns that are computed on demand are, off the screen's thread.

    def __len__(self) -> int:
        return len(self._table)

    def table(self) -> Table | None:
        return self._table if self._table.origin else None

    def cells(self, number: int) -> Row:
        return self._page(number // _PAGE)[number % _PAGE]

    def text_of(self, column: Column, value: object) -> str:
        return cell_text(column, value[:_LONGEST_CELL] if isinstance(value, str) else value)

    def _label(self, column: Column) -> str:
        return self.labels.get(column.name) or label_of(column)

    def lay_out(self, width: int, height: int) -> None:
        """The columns only ever widen, so that they stay put while scrolling."""
        rows = list(map(self.cells, range(len(self))[self.top : self.top + height]))
        for column in self._wanted:
            sizes = (cell_len(self.text_of(column, cells[column.name])) for cells in rows)
            self._widths[column] = max(self._widths.get(column, 0), cell_len(self._label(column)) + 1, *sizes)
        first, *others = dict.fromkeys([self._wanted[0], self.sorted_by or self._wanted[0], *self._wanted])
        wish = self._widths[first] + 1
        chosen = {first: min(max(wish, 13 * bool(self.sorted_by)), max(width // 3, 10))}
        for column in others:
            if sum(chosen.values()) + self._widths[column] + 1 > width:
                break
            chosen[column] = self._widths[column] + 1
        chosen[first] = max(chosen[first], min(wish, chosen[first] + width - sum(chosen.values())))
        slack = min((width - sum(chosen.values())) // len(chosen), 2 if self.sorted_by else 1)
        self._shown = {column: chosen[column] + slack for column in self._table.columns if column in chosen}

    def heading(self, width: int) -> Line | None:
        def span(column: Column, size: int) -> tuple[str, str]:
            is_reversed = getattr(self.options, "negative", False)
            arrow = (
                "" if column is not self.sorted_by else "▴" if (column.kind is str) != is_reversed else "▾"
            )
            label = self._label(column) + arrow if column.kind is str else arrow + self._label(column)
            return padded(label, size, right=column.kind is not str), "key" if arrow else "strong"

        return [span(column, size) for column, size in self._shown.items()] if len(self) else None

    def row(self, number: int, width: int) -> Line:
        cells = self.cells(number)
        return [
            (
                padded(self.text_of(column, cells[column.name]), size, right=column.kind is not str),
                "node" if column is self.sorted_by else "muted" if cells[column.name] == 0 else "",
            )
            for column, size in self._shown.items()
        ]

    def detail(self, width: int, height: int) -> list[Line]:
        """What the columns mean: the one that is sorted by, then the scores, then the counts."""
        columns = sorted(
            self._shown, key=lambda c: (c is not self.sorted_by, c.kind is not float, c.kind is str)
        )
        explained = [column for column in columns if column.explanation][:height] if len(self) else []
        return [[(f"{self._label(column)}: ", "strong"), (column.explanation, "")] for column in explained]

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
        self.open_column(browser, self.sorted_by.name if self.sorted_by else None)

    def open_column(self, browser: "Browser", name: str | None) -> None:
        if len(self):
            browser.route.open_lines(partial(self._table.hits, self.cursor, name))

    def _shift(self, browser: "Browser", distance: int) -> None:
        if self.sorted_by and len(self):
            columns = [c for c in self._table.columns if c in self._shown or c is self.sorted_by]
            browser.route.configure(
                sort=columns[(columns.index(self.sorted_by) + distance) % len(columns)].name
            )

    def _ask(self, browser: "Browser") -> Chooser:
        columns = [column for column in self._table.columns if column in self._wanted and len(self)]
        items = [
            Item(label_of(c), c.explanation, partial(browser.route.configure, sort=c.name)) for c in columns
        ]
        return Chooser("Sort the table", "Numbers descend.", lambda text: containing(text, items))
