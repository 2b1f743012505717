"""The view of Words that lists a corpus's likely typos."""

from functools import partial
from typing import TYPE_CHECKING

from firth.engine import Corpus, Hits
from firth.engine.correction.tables import TypoOptions
from firth.engine.stats.counting import CountOptions
from firth.tui.actions import Action, frequency_actions
from firth.tui.layout import Line
from firth.tui.panes.pane import paragraph
from firth.tui.panes.table import TablePane
from firth.tui.panes.words import WordsView

if TYPE_CHECKING:
    from firth.tui.app import Browser


class TyposPane(WordsView, TablePane):
    view = "typos"
    default_options = TypoOptions()
    options: TypoOptions

    def __init__(self, corpus: Corpus, hits: Hits | None, options: TypoOptions) -> None:
        table = corpus.typos(**options.settings())
        super().__init__(corpus, hits, options, table, ["word", "correction", "f", "f_correction", "bits"])

    def settings(self) -> str:
        return f"likely typos · f≥{self.options.min_freq}"

    def empty(self, width: int) -> list[Line]:
        return [[], *paragraph("No word that occurs so often looks like a slip for another.", width)]

    def open(self, browser: "Browser") -> None:
        self.open_column(browser, None)

    def actions(self, browser: "Browser") -> list[Action]:
        return [
            *super().actions(browser),
            Action("b", "Open the correction's lines", partial(self.open_column, browser, "f_correction")),
            *frequency_actions(browser.route.configure, CountOptions(min_freq=self.options.min_freq)),
        ]
