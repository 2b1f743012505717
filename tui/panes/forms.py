"""The view of Lines that counts the forms of the node."""

from functools import partial
from typing import TYPE_CHECKING

from firth.engine import Corpus, Hits
from firth.engine.stats.forms import FormOptions
from firth.tui.actions import Action
from firth.tui.layout import Line
from firth.tui.panes.pane import paragraph
from firth.tui.panes.table import TablePane

if TYPE_CHECKING:
    from firth.tui.app import Browser


class FormsPane(TablePane):
    title = "Lines"
    key = "1"
    view = "forms"
    is_returned_to = False
    default_options = FormOptions()
    hidden_options = ("sort",)
    options: FormOptions

    def __init__(self, corpus: Corpus, hits: Hits, options: FormOptions) -> None:
        table = hits.forms(**options.settings())
        super().__init__(corpus, hits, options, table, table.names)

    def settings(self) -> str:
        return "forms" + f" by {self.options.by}" * (self.options.by != "word")

    def empty(self, width: int) -> list[Line]:
        return [[], *paragraph("No lines, so no forms. Press / for a query, or Backspace.", width)]

    def actions(self, browser: "Browser") -> list[Action]:
        tagged = partial(browser.route.configure, by="word/tag" if self.options.by == "word" else "word")
        return [*super().actions(browser), Action("t", "Count with or without tags", tagged, "t tags")]
