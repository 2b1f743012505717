"""Two more views of Lines: the best examples, and the share of each sense."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from firth.engine import Corpus, Hits, Table
from firth.engine.export import export
from firth.engine.options import Options
from firth.engine.query.matches import Spans
from firth.engine.stats.examples import ExampleOptions, Examples
from firth.tui.layout import Line, counted, shown
from firth.tui.panes.lines import LinesView, SentencesPane, extra_columns
from firth.tui.panes.pane import paragraph
from firth.tui.panes.table import TablePane

if TYPE_CHECKING:
    from firth.tui.actions import Action
    from firth.tui.app import Browser


class ExamplesPane(SentencesPane):
    view = "best examples"
    width_for_names = 140  # The sentence needs the room, and the caption names its text.

    def __init__(self, corpus: Corpus, hits: Hits, options: LinesView) -> None:
        self._examples = Examples(hits, ExampleOptions())
        super().__init__(corpus, hits, options)

    def __len__(self) -> int:
        return len(self._examples)

    def span_of(self, number: int) -> Spans:
        return self._examples.spans.take(np.array([number]))

    def warm_up(self) -> None:
        """The rows are all in order already."""

    def table(self) -> Table:
        return self.hits.examples(**extra_columns(self.hits))

    def settings(self) -> str:
        return " · ".join(filter(None, ["best examples", self._examples.meta.get("note")]))

    def sorting_actions(self, browser: "Browser") -> list["Action"]:
        return []

    def empty(self, width: int) -> list[Line]:
        if len(self.hits):
            return [
                [],
                *paragraph("All these sentences are too long to be examples. Press v for the lines.", width),
            ]
        return super().empty(width)


class SensesPane(TablePane):
    title = "Lines"
    key = "1"
    view = "senses"
    is_returned_to = False
    default_options = Options()
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: Options) -> None:
        table = hits.senses()
        super().__init__(corpus, hits, options, table, table.names)
        self.sorted_by, self._facts = None, table.meta
        self._revision = hits.study().revision

    def arrive(self, browser: "Browser") -> None:
        if self._revision != self.hits.study().revision:
            browser.call_later(browser.route.configure)

    def settings(self) -> str:
        return f"senses of {self._facts['headword']} · {self._facts['unlabelled']:,} unlabelled"

    def actions(self, browser: "Browser") -> list["Action"]:
        return [action for action in super().actions(browser) if action.keys == "enter"]

    def export(self, path: Path, overwrite: bool) -> str:
        """The labelled lines themselves, sense by sense."""
        export(
            table := self.corpus.labels(headword=self.hits.headword, metadata=True), path, overwrite=overwrite
        )
        return counted(len(table), "labelled line")

    def caption(self) -> str:
        return "e exports all the labelled lines, by sense"

    def empty(self, width: int) -> list[Line]:
        advice = f"No line of {shown(self.hits.headword)} has a label here. Press m to give some."
        return [[], *paragraph(advice, width)]
