"""Word classes, a view of Words; and similar words, a view of Profile."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from firth.engine import Corpus, Hits, Table
from firth.engine.contexts.options import MOST_CLASSES, ClassOptions, SimilarOptions
from firth.tui.actions import Action
from firth.tui.layout import Line, padded, percent, shown
from firth.tui.panes.pane import paragraph
from firth.tui.panes.table import TablePane
from firth.tui.panes.words import WordsView

if TYPE_CHECKING:
    from firth.tui.app import Browser

_STEP = 5  # classes


class WordClassesPane(WordsView, TablePane):
    """The classes, or the words of one of them."""

    view = "word classes"
    default_options = ClassOptions(summary=True)
    hidden_options = ("summary", "rounds", "members", "sort")
    options: ClassOptions

    def __init__(self, corpus: Corpus, hits: Hits | None, options: ClassOptions) -> None:
        table = corpus.classes(**options.settings())
        super().__init__(corpus, hits, options, table, table.names)
        self._changes = table.meta["changes"]
        self.sorted_by = table.sorted_by if options.sort else None

    def table(self) -> Table:
        return self.corpus.classes(**self.options.but(summary=False, sort=None).settings())

    def settings(self) -> str:
        subject = f"word class {self.options.members}" if self.options.members else "word classes"
        return subject + " · by edit distance" * (self.options.method == "edit")

    def heading(self, width: int) -> Line | None:
        if self.options.members:
            return super().heading(width)
        return [(f"{'class':>5}{'f':>12}{'types':>9}  words", "strong")]

    def row(self, number: int, width: int) -> Line:
        if self.options.members:
            return super().row(number, width)
        cells = self.cells(number)
        words = padded(shown(cells.words), width - 28)
        return [(f"{cells['class']:5}", "node"), (f"{cells.f:12,}{cells.types:9,}  {words}", "")]

    def caption(self) -> str:
        return "text moved each round: " + " ".join(percent(row.tokens_moved) for row in self._changes)

    def detail(self, width: int, height: int) -> list[Line]:
        if self.options.members or not len(self):
            return super().detail(width, height)
        return paragraph(shown(self.cells(self.cursor).words), width)

    def _list_members(self, browser: "Browser") -> None:
        options = self.options.but(summary=False, members=self.cells(self.cursor)["class"], sort="f")
        browser.route.show_pane(lambda: WordClassesPane(self.corpus, self.hits, options))

    def actions(self, browser: "Browser") -> list[Action]:
        change = partial(browser.route.configure, summary=True, members=None, sort=None)
        count, shared = self.options.classes, super().actions(browser)
        if self.options.members:
            return [*shared, Action("a", "All the classes", change, "a all classes")]
        return [
            *(action for action in shared if action.keys == "enter"),
            Action("right", "List the words of this class", partial(self._list_members, browser), "→ words"),
            Action(
                "+ =", "More classes", partial(change, classes=min(count + _STEP, MOST_CLASSES)), "-+ classes"
            ),
            Action("-", "Fewer classes", partial(change, classes=max(count - _STEP, 2))),
        ]


def _commonest_word(hits: Hits) -> str | None:
    """Of the hits that are one token long."""
    words, spans = hits.corpus.index.words, hits.spans
    ids = words.at(spans.starts[spans.ends - spans.starts == 1])
    return words.lexicon[int(np.bincount(ids).argmax())] if len(ids) else None


class SimilarPane(TablePane):
    title = "Profile"
    key = "5"
    view = "similar words"
    default_options = SimilarOptions()
    hidden_options = ("sort",)
    options: SimilarOptions

    def __init__(self, corpus: Corpus, hits: Hits, options: SimilarOptions) -> None:
        self._word = _commonest_word(hits)
        table = None if self._word is None else corpus.similar(self._word, **options.settings())
        super().__init__(corpus, hits, options, table, ["word", "similarity", "f", "cosine", "class"])

    def settings(self) -> str:
        return self.view if self._word is None else f"words like “{self._word}”"

    def detail(self, width: int, height: int) -> list[Line]:
        if not len(self):
            return []
        shared: Line = [
            ("both: ", "strong"),
            (shown(self.cells(self.cursor).shared) or "only classes of words", ""),
        ]
        return [shared, *super().detail(width, height - 1)]

    def empty(self, width: int) -> list[Line]:
        advice = "Press / and search for one word." if self._word is None else "No word keeps like company."
        return [[], *paragraph(advice, width)]
