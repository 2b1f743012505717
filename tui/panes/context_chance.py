"""The histogram of distances between real contexts and between random ones."""

from math import log1p
from typing import TYPE_CHECKING

from firth.engine import Corpus, Hits
from firth.engine.contexts.options import ChanceOptions
from firth.engine.table import Column
from firth.tui.actions import Action
from firth.tui.layout import Line, percent
from firth.tui.panes.chart import ChartPane, bar
from firth.tui.panes.context_view import ContextView, measure_actions, measure_label

if TYPE_CHECKING:
    from firth.tui.app import Browser


class ChancePane(ContextView, ChartPane):
    view = "real contexts against chance"
    needs_hits = False
    default_options = ChanceOptions()
    options: ChanceOptions

    def __init__(self, corpus: Corpus, hits: Hits | None, options: ChanceOptions) -> None:
        table = corpus.chance(**options.settings())
        names = sorted(table.names, key=lambda name: name == "cumulative")
        super().__init__(corpus, hits, options, table, "real", names, is_logarithmic=True)
        self.greatest = max(self.greatest, log1p(table.numbers("random").max(initial=0)))
        self._threshold = table.meta["threshold"]

    def settings(self) -> str:
        return f"chance from {self._threshold:g} on · " + measure_label(self.options)

    def caption(self) -> str:
        return f"bars: real pairs, on a log scale · R: random pairs ({self.options.baseline})"

    def text_of(self, column: Column, value: object) -> str:
        if column.name == "excess" and isinstance(value, float):
            return percent(value)
        return super().text_of(column, value)

    def drawing(self, number: int, width: int) -> Line:
        cells = self.cells(number)
        style = "plot" if cells.distance < self._threshold else "muted"
        line = [(mark, style) for mark in bar(log1p(cells.real) / self.greatest, width - 1).ljust(width)]
        if cells.random:
            line[round(log1p(cells.random) / self.greatest * (width - 1))] = ("R", "mark")
        return line

    def actions(self, browser: "Browser") -> list[Action]:
        return [*super().actions(browser), *measure_actions(browser.route.configure, self.options)]
