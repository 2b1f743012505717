"""The query bar, with its history and completions."""

import re
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal

from firth.engine import Corpus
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
    QueryBar > .prompt { width: 3; }
    QueryBar > .status { width: 1; }
    """

    def __init__(self, status: Callable[[int], Line]) -> None:
        super().__init__()
        self.entry = Entry(placeholder="a word or phrase")
        self.completions: list[tuple[str, int]] = []
        self._status = status
        self._status_line: Line = []
        self._status_bar = Bar(lambda _: [self._status_line], classes="status")
        self._history: list[str] = []
        self._recalled = 0

    def compose(self) -> ComposeResult:
        yield Bar(lambda _: [[(" /", "key")]], classes="prompt")
        yield self.entry
        yield self._status_bar

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        room = self.size.width - 5 - max(width_of([(self.entry.value, "")]), 16)
        self._status_line = self._status(room)
        self._status_bar.styles.width = width_of(self._status_line) + 1
        self._status_bar.redraw()

    def begin(self) -> None:
        """Typing replaces the old query, and an arrow key keeps it for editing."""
        self._history, self.completions = [], []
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
