"""The Spread pane's views: by text, by metadata, the fitted models and the measures."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from firth.engine import Corpus, Hits, Table
from firth.engine.stats.spread import MEASURES, SpreadOptions, strip
from firth.engine.table import Column
from firth.tui.actions import Action
from firth.tui.layout import Line, cell_text, shown, wrap
from firth.tui.panes.chart import ChartPane, bar, sparkline
from firth.tui.panes.pane import Analysis
from firth.tui.panes.passages import document_label
from firth.tui.panes.table import label_of

if TYPE_CHECKING:
    from firth.tui.app import Browser

_MODELS = {"binomial": "B", "poisson": "P", "negative_binomial": "N"}


def _measure_text(column: Column, value: float | None) -> str:
    return cell_text(column, value) or "–"


class _SpreadView(Analysis):
    title = "Spread"
    key = "6"
    default_options = SpreadOptions()
    hidden_options = ("field", "fit")
    hits: Hits
    options: SpreadOptions

    def summarise(self) -> None:
        self._summary = self.hits.spread()
        self._measures = self._summary.rows()[0]

    def settings(self) -> str:
        return self.view

    def detail(self, width: int, height: int) -> list[Line]:
        note = self._summary.origin and self._summary.origin.facts["note"]
        line: Line = [(f"{shown(note)}\n", "mark")] if note else []
        for column in MEASURES[1:]:
            line += [
                (label_of(column), "strong"),
                (f"={_measure_text(column, self._measures[column.name])}  ", ""),
            ]
        return [line for _, line in wrap(line, width)]


class TextStripsPane(_SpreadView, ChartPane):
    view = "by text"

    def __init__(self, corpus: Corpus, hits: Hits, options: SpreadOptions) -> None:
        super().__init__(corpus, hits, options, hits.spread(field="doc"), "f", ["value", "f", "per_million"])
        self._documents = corpus.document_ids[corpus.index.documents.lengths[corpus.document_ids] > 0]
        self.labels = {"value": "text"}
        self.summarise()

    def text_of(self, column: Column, value: object) -> str:
        return document_label(str(value)) if column.kind is str else super().text_of(column, value)

    def actions(self, browser: "Browser") -> list[Action]:
        without = partial(self.corpus.where, f"doc!={self.cells(self.cursor).value}")
        leave_out = Action(
            "x", "Leave out this text", partial(browser.route.choose_texts, without), "x exclude"
        )
        return [*super().actions(browser), leave_out]

    def drawing(self, number: int, width: int) -> Line:
        counts = strip(self.hits, int(self._documents[number]), width).tolist()
        marks = sparkline(counts) if max(counts) > 3 else "".join("·│┃█"[count] for count in counts)
        return [(marks, "plot")]


class FieldBarsPane(_SpreadView, ChartPane):
    view = "by metadata"

    def __init__(self, corpus: Corpus, hits: Hits, options: SpreadOptions) -> None:
        self._fields = [*corpus.index.documents.fields, "doc"]
        field = (
            options.field
            if options.field in self._fields
            else "year"
            if "year" in self._fields
            else self._fields[0]
        )
        table = hits.spread(field=field)
        super().__init__(
            corpus, hits, options.but(field=field), table, "per_million", ["value", "per_million", "f"]
        )
        self.labels = {"value": shown(str(field))}
        self.summarise()

    def actions(self, browser: "Browser") -> list[Action]:
        at = self._fields.index(str(self.options.field))
        before, after = (
            partial(browser.route.configure, field=self._fields[(at + n) % len(self._fields)])
            for n in (-1, 1)
        )
        return [
            Action("left", "The field before", before, "←→ field"),
            Action("right", "The next field", after),
            *super().actions(browser),
        ]


class FitPane(_SpreadView, ChartPane):
    view = "texts by their number of hits"

    def __init__(self, corpus: Corpus, hits: Hits, options: SpreadOptions) -> None:
        super().__init__(corpus, hits, options, table := hits.spread(fit=True), "observed")
        expected = [row[name] or 0 for row in table.rows() for name in _MODELS]
        self.greatest = max(self.greatest, *expected)
        self.labels = {"count": "hits", "binomial": "B", "poisson": "P", "negative_binomial": "N"}
        self.summarise()

    def drawing(self, number: int, width: int) -> Line:
        cells = self.cells(number)
        line = [(mark, "plot") for mark in bar(cells.observed / self.greatest, width - 1).ljust(width)]
        for name, letter in _MODELS.items():
            if cells[name] is not None:
                line[int(np.rint(cells[name] / self.greatest * (width - 1)))] = (letter, "mark")
        return line

    def caption(self) -> str:
        return "bars: observed · B binomial · P Poisson · N negative binomial"


class MeasuresPane(_SpreadView):
    view = "measures"

    def __init__(self, corpus: Corpus, hits: Hits, options: SpreadOptions) -> None:
        super().__init__(corpus, hits, options)
        self.summarise()

    def __len__(self) -> int:
        return len(MEASURES)

    def row(self, number: int, width: int) -> Line:
        column = MEASURES[number]
        value = _measure_text(column, self._measures[column.name])
        return [(f"{label_of(column):9}", "strong"), (f"{value:>10}  ", "node"), (column.explanation, "")]

    def table(self) -> Table:
        return self._summary

    def open(self, browser: "Browser") -> None:
        by_text = MEASURES[self.cursor].name == "df"
        browser.route.open_lines(lambda: self.hits.then("one per document") if by_text else self.hits)

    def actions(self, browser: "Browser") -> list[Action]:
        return [
            Action(
                "enter",
                "Open the lines; for df, one of each text",
                partial(self.open, browser),
                "enter lines",
            )
        ]

    def detail(self, width: int, height: int) -> list[Line]:
        note = self._summary.origin and self._summary.origin.facts["note"]
        return [line for _, line in wrap([(shown(note or ""), "mark")], width)]
