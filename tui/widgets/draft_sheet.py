"""A text to edit, wrapped into the rows of the virtual table."""

import re
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from rich.cells import cell_len, get_character_cell_size

from firth.engine.correction.draft import Draft
from firth.engine.visible import visible
from firth.tui.layout import Line
from firth.tui.widgets.rows import Rows, Sheet

Mark = tuple[int, int, str]  # a stretch of the text, and its style

_WIDEST = 110  # cells; longer lines are hard to read
_UNUSUAL = re.compile(r"[^ -~]")
_NEXT_WORD_END = re.compile(r"\W*\w*")
_LAST_WORD = re.compile(r"\w*\W*\Z")


def _displayed(text: str) -> str:
    """A character for each character, so that places in the text are places on the screen."""
    if text.isprintable():
        return text
    return _UNUSUAL.sub(lambda sign: seen if len(seen := visible(sign[0])) == 1 else "�", text)


def _fitting(text: str, cells: int) -> int:
    """How many characters fit."""
    return bisect_right(list(accumulate(map(get_character_cell_size, text))), cells)


def _breaks(line: str, width: int) -> list[int]:
    """Where each row of a line starts."""
    starts, line = [0], _displayed(line)
    while True:
        start, ahead = starts[-1], line[starts[-1] : starts[-1] + width + 1]
        size = (
            min(width, len(ahead))
            if cell_len(ahead) == len(ahead)
            else max(_fitting(ahead[:width], width), 1)
        )
        if start + size >= len(line):
            return starts
        starts.append(start + (ahead.rfind(" ", 0, size + 1) + 1 or size))


class DraftSheet(Sheet):
    """The sheet's cursor is the row of the draft's caret."""

    has_cursor_bar = False

    def __init__(self) -> None:
        self._wrapped: tuple[str, int] = ("", _WIDEST)
        self._starts = [0]
        self._breaks: dict[str, list[int]] = {}
        self._caret_row = 0
        self._column: tuple[int, int] | None = None  # a caret, and the cell that it tries to keep to
        self._height = 1

    @property
    @abstractmethod
    def draft(self) -> Draft: ...

    def marks(self) -> Sequence[Mark]:
        """In order, and not overlapping."""
        return []

    def caret_moved(self) -> None:
        """The virtual table moved it, for a key or the mouse."""

    def __len__(self) -> int:
        return len(self._starts)

    def lay_out(self, width: int, height: int) -> None:
        self._height = height
        self._wrap(max(min(width - 1, _WIDEST), 2))  # The caret may stand after a full row.

    def _wrap(self, width: int) -> None:
        if self._wrapped != (self.draft.text, width):
            known = self._breaks if self._wrapped[1] == width else {}
            lines = self.draft.text.split("\n")
            self._breaks = {line: known.get(line) or _breaks(line, width) for line in lines}
            offsets = accumulate((len(line) + 1 for line in lines), initial=0)
            self._starts = [
                at + start for line, at in zip(lines, offsets, strict=False) for start in self._breaks[line]
            ]
            self._wrapped = self.draft.text, width
        self.cursor = self._caret_row = bisect_right(self._starts, self.draft.caret) - 1

    def _extent(self, row: int) -> tuple[int, int]:
        """The first and last places for the caret."""
        return self._starts[row], self._starts[row + 1] - 1 if row + 1 < len(self) else len(self._wrapped[0])

    def move(self, distance: int, height: int) -> None:
        super().move(distance, height)
        self.follow_cursor()

    def follow_cursor(self) -> None:
        if self.cursor == self._caret_row:
            return
        draft = self.draft
        if not self._column or self._column[0] != draft.caret:
            self._column = 0, cell_len(_displayed(draft.text[self._starts[self._caret_row] : draft.caret]))
        start, last = self._extent(self.cursor)
        draft.caret = start + _fitting(_displayed(draft.text[start:last]), self._column[1])
        self._column, self._caret_row = (draft.caret, self._column[1]), self.cursor
        self.caret_moved()

    def repaint(self, rows: Rows) -> None:
        self._wrap(self._wrapped[1])
        self.move(0, self._height)
        rows.repaint()

    def row(self, number: int, width: int) -> Line:
        start, last = self._extent(number)
        text, caret = _displayed(self._wrapped[0][start : last + 1]).ljust(last + 1 - start), self.draft.caret
        marks = self.marks()
        first = bisect_right(marks, start, key=lambda mark: mark[1])
        marks = list(marks[first : bisect_left(marks, last + 1, key=lambda mark: mark[0])])
        if start <= caret <= last:
            marks.append((caret, self._step(1, caret) + (caret == len(self.draft.text)), "cursor"))
        edges = sorted(
            {start, last + 1, *(edge for mark in marks for edge in mark[:2] if start < edge <= last)}
        )
        return [
            (text[at - start : stop - start], " ".join(style for a, b, style in marks if a <= at < b))
            for at, stop in pairwise(edges)
        ]

    def _step(self, direction: int, place: int) -> int:
        """The next place for the caret. An accent stays with its letter."""
        text = self.draft.text
        place = max(0, min(place + direction, len(text)))
        while (
            0 < place < len(text) and text[place].isprintable() and not get_character_cell_size(text[place])
        ):
            place += direction
        return place

    def edit(self, key: str, text: str) -> None:
        """Type or paste some text, or else obey an editing key."""
        self._wrap(self._wrapped[1])
        draft, caret = self.draft, self.draft.caret

        def word_start() -> int:
            return next(_LAST_WORD.finditer(draft.text, max(caret - 200, 0), caret)).start()

        places: dict[str, Callable[[], int]] = {
            "left": lambda: self._step(-1, caret),
            "right": lambda: self._step(1, caret),
            "ctrl+left": word_start,
            "ctrl+right": lambda: next(_NEXT_WORD_END.finditer(draft.text, caret)).end(),
            "home": lambda: self._extent(self.cursor)[0],
            "end": lambda: self._extent(self.cursor)[1],
            "ctrl+home": lambda: 0,
            "ctrl+end": lambda: len(draft.text),
        }
        deletions = {
            "backspace": "left",
            "ctrl+h": "left",
            "delete": "right",
            "ctrl+w": "ctrl+left",
            "ctrl+u": "home",
        }
        rows = {"up": -1, "down": 1, "pageup": -self._height, "pagedown": self._height}
        key = {"ctrl+a": "home", "ctrl+e": "end", "ctrl+j": "enter"}.get(key, key)
        if text or key == "enter":
            draft.replace(
                caret, caret, re.sub("\r\n?", "\n", text or "\n").replace("\0", ""), is_key=bool(key)
            )
        elif key in places:
            draft.caret = places[key]()
        elif key in deletions:
            start, stop = sorted([caret, places[deletions[key]]()])
            draft.replace(start, stop, "")
        elif key in rows:
            self.move(rows[key], self._height)
