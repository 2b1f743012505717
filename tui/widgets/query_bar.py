"""The query bar, with its history and completions."""

import re
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal

from firth.engine import Corpus, Hits
from firth.engine.query.completion import completions
from firth.tui import memory
from firth.tui.layout import Line, width_of
from firth.tui.widgets.drawing import Bar
from firth.tui.widgets.entry import Entry

_LAST_WORD = re.compile(r"(?:^|(?<=[\s|]))\w[\w'’-]*$")


def completions_of(text: str, corpus: Corpus, case: bool) -> list[tuple[str, int]]:
    """The commonest words that the query's last word could become."""
    word = _LAST_WORD.search(text)
    return completions(corpus, word[0], case) if word else []


class QueryBar(Horizontal):
    DEFAULT_CSS = """
    QueryBar { height: 1; }
    QueryBar > .status { width: 1; }
    """

    def __init__(self, status: Callable[[int], Line]) -> None:
        super().__init__()
        self.entry = Entry(placeholder="a word or phrase")
        self.completions: list[tuple[str, int]] = []
        self.within: Hits | None = None  # the lines that the query being typed narrows
        self._prompt = Bar(lambda _: [[(" /" if self.within is None else " › within these lines:", "key")]])
        self._status = status
        self._status_line: Line = []
        self._status_bar = Bar(lambda _: [self._status_line], classes="status")
        self._history: list[str] = []
        self._recalled = 0

    def compose(self) -> ComposeResult:
        yield self._prompt
        yield self.entry
        yield self._status_bar

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._prompt.styles.width = prompt = 3 if self.within is None else 23
        self._prompt.redraw()
        room = self.size.width - prompt - 2 - max(width_of([(self.entry.value, "")]), 16)
        self._status_line = self._status(room)
        self._status_bar.styles.width = width_of(self._status_line) + 1
        self._status_bar.redraw()

    def begin(self, within: Hits | None) -> None:
        """Typing replaces the old query, and an arrow key keeps it for editing."""
        self._history, self.completions, self.within = [], [], within
        if within is not None:
            self.entry.put("")
        self.entry.select_all()

    def recall(self, distance: int) -> None:
        """Go back through earlier queries, or forward to what was being typed."""
        if not self._history:
            earlier = [query for query in memory.recent_queries() if query != self.entry.value]
            self._history, self._recalled = [self.entry.value, *earlier], 0
        self._recalled = max(0, min(self._recalled + distance, len(self._history) - 1))
        self.entry.put(self._history[self._recalled])

    def complete(self, corpus: Corpus, case: bool) -> None:
        for word, _ in completions_of(self.entry.value, corpus, case)[:1]:
            self.entry.put(_LAST_WORD.sub(lambda _: word, self.entry.value))  # noqa: B023
