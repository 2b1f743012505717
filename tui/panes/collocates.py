"""The Collocates pane."""

from functools import partial
from typing import TYPE_CHECKING, Any

from firth.engine import Corpus, Hits, Table
from firth.engine.query.positions import parse_position, position_name
from firth.engine.stats.collocates import CollocateOptions
from firth.tui.actions import Action, window_actions
from firth.tui.layout import Line, shown
from firth.tui.panes.chart import sparkline
from firth.tui.panes.pane import paragraph
from firth.tui.panes.table import TablePane

if TYPE_CHECKING:
    from firth.tui.app import Browser

_SCORES = ["t", "mi", "logdice", "ll", "f_word", "expected", "mean", "variance"]
_SORT_KEYS = {
    "M": ("mi", "mutual information (MI)"),
    "T": ("t", "t-score"),
    "D": ("logdice", "logDice"),
    "L": ("ll", "log-likelihood (LL)"),
    "F": ("f", "frequency"),
}


class CollocatesPane(TablePane):
    title = "Collocates"
    key = "2"
    default_options = CollocateOptions()
    hidden_options = ("sort", "positions")
    options: CollocateOptions
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: CollocateOptions) -> None:
        self._positions = [position_name(offset) for offset in options.window.offsets]
        if parse_position(options.sort) and options.sort not in self._positions:
            options = options.but(sort="t")
        table = hits.collocates(**options.but(positions=True).settings())
        nearest_first = sorted(self._positions, key=lambda name: int(name[1:]))
        rest = [*nearest_first, *_SCORES[:2]] if options.positions else [*_SCORES, *nearest_first]
        super().__init__(
            corpus, hits, options, table, list(dict.fromkeys(["word", "f", *rest, options.sort]))
        )

    def table(self) -> Table:
        has_positions = self.options.positions or self.options.sort in self._positions
        return self.hits.collocates(**self.options.but(positions=has_positions).settings())

    def settings(self) -> str:
        window, least = self.options.window, self.options.min_freq
        extras = [f"by {self.options.by}"] * (self.options.by != "word")
        extras += ["Sketch Engine's MI and t"] * (self.options.expected != "slots")
        return " · ".join([window.label, f"f≥{least}", *extras])

    def detail(self, width: int, height: int) -> list[Line]:
        if not len(self):
            return []
        cells, left = self.cells(self.cursor), self.options.window.left
        counts = [cells[name] for name in self._positions]
        bars = sparkline(counts)
        usual = self._positions[counts.index(max(counts))]
        profile: Line = [
            (shown(cells.word), "mark"),
            (f"  {bars[:left]}", ""),
            (" node ", "node"),
            (f"{bars[left:]}  ", ""),
            (f"most often at {usual}: {max(counts):,} of {cells.f:,}", "muted"),
        ]
        return [profile, *super().detail(width, height - 1)]

    def empty(self, width: int) -> list[Line]:
        if not len(self.hits):
            return [
                [],
                [("No lines, so no collocates.", "strong")],
                [("Press / for a query, or Backspace.", "")],
            ]
        advice = (
            f"No word is in the window {self.options.min_freq} times. Press - for fewer, or ] to widen it."
        )
        return [[], *paragraph(advice, width)]

    def actions(self, browser: "Browser") -> list[Action]:
        options, change = self.options, browser.route.configure
        by_position: dict[str, Any] = {
            "positions": not options.positions,
            "sort": "t" if options.positions else "f",
        }
        return [
            *super().actions(browser),
            *(
                Action(
                    key,
                    f"Sort by {label}",
                    partial(change, sort=name),
                    "M MI" * (key == "M" and name != options.sort),
                )
                for key, (name, label) in _SORT_KEYS.items()
            ),
            *window_actions(change, options),
            Action(
                "v", "Switch between scores and counts by position", partial(change, **by_position), "v view"
            ),
        ]
