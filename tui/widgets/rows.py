"""The virtual table: only the rows in view exist."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from firth.tui.actions import Action
from firth.tui.layout import Line, fit
from firth.tui.widgets.drawing import strip_of

_MARGINS = 2  # the cursor's mark, and the scroll bar


class Sheet(ABC):
    """Rows, and a place among them."""

    cursor = 0
    top = 0
    has_cursor = True
    has_cursor_bar = True  # False if the sheet marks a part of the row itself

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def row(self, number: int, width: int) -> Line: ...

    def heading(self, width: int) -> Line | None:
        return None

    def empty(self, width: int) -> list[Line]:
        """What to say when there are no rows."""
        return []

    def lay_out(self, width: int, height: int) -> None:  # noqa: B027
        """Get ready to show the rows from `top` in this much room."""

    def move(self, distance: int, height: int) -> None:
        if not self.has_cursor:
            self.cursor = self.top = max(0, min(self.top + distance, len(self) - height))
            return
        self.cursor = max(0, min(self.cursor + distance, len(self) - 1))
        if abs(distance) > 1:
            self.top += distance
        if not self.top <= self.cursor < self.top + height:
            self.top = self.cursor - height // 2  # Half a page at once costs a slow link far less.
        self.top = max(0, min(self.top, len(self) - height))

    def point_at(self, row: int, x: int) -> None:
        """A click."""
        self.cursor = row

    def jump(self, fraction: float, height: int) -> None:
        self.move(round(fraction * (len(self) - 1)) - self.cursor, height)


class Rows(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Rows { height: 1fr; }"

    def __init__(self, sheet: Sheet, on_move: Callable[[], object], on_open: Callable[[], object]) -> None:
        super().__init__()
        self.sheet = sheet
        self._on_move, self._on_open = on_move, on_open
        self._heading: Line | None = None
        self._lines: dict[int, Line] = {}  # as they were last sent, from the top

    @property
    def _width(self) -> int:
        return max(self.size.width - _MARGINS, 1)

    @property
    def _first_y(self) -> int:
        return int(self._heading is not None)

    @property
    def page(self) -> int:
        return max(self.size.height - self._first_y, 1)

    def movements(self) -> list[Action]:
        return [
            Action("down j", "Next row", partial(self.move, 1)),
            Action("up k", "Previous row", partial(self.move, -1)),
            Action("pagedown space", "Next page", lambda: self.move(self.page)),
            Action("pageup", "Previous page", lambda: self.move(-self.page)),
            Action("g home", "First row", partial(self.jump, 0)),
            Action("G end", "Last row", partial(self.jump, 1)),
        ]

    def show(self, sheet: Sheet) -> None:
        self.sheet = sheet
        if self.size.width:
            self._heading = sheet.heading(self._width)
            sheet.lay_out(self._width, self.page)
            sheet.move(0, self.page)
            self._heading = sheet.heading(self._width)
        self.repaint()

    def on_resize(self) -> None:
        self._lines = {}
        self.show(self.sheet)
        self._on_move()

    def move(self, distance: int) -> None:
        self._change(partial(self.sheet.move, distance, self.page))

    def jump(self, fraction: float) -> None:
        self._change(partial(self.sheet.jump, fraction, self.page))

    def _change(self, change: Callable[[], None]) -> None:
        sheet = self.sheet
        top, cursor = sheet.top, sheet.cursor
        change()
        if sheet.top != top or not sheet.has_cursor:
            self.show(sheet)
        else:
            self.repaint([cursor, sheet.cursor] if sheet.has_cursor_bar else None)
        self._on_move()

    def repaint(self, rows: Sequence[int] | None = None) -> None:
        """Of some rows or all, send only those that have changed, which spares a slow link."""
        first = self._first_y - self.sheet.top
        for y in range(self.size.height) if rows is None else (first + row for row in rows):
            if self._lines.get(y) != (line := self._line_at(y)):
                self._lines[y] = line
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        return strip_of(self._lines.get(y, []), self.size.width)

    def _line_at(self, y: int) -> Line:
        sheet, width = self.sheet, self._width
        y -= self._first_y
        number = sheet.top + y
        if y < 0:
            line = [(" ", ""), *(self._heading or [])]
        elif not len(sheet):
            message = sheet.empty(width)
            line = [(" ", ""), *message[y]] if y < len(message) else []
        elif number >= len(sheet):
            line = []
        elif number == sheet.cursor and sheet.has_cursor and sheet.has_cursor_bar:
            row = [(text, f"{style} cursor") for text, style in fit(sheet.row(number, width), width)]
            line = [("▌", "key"), *row, self._scroll_bar(y)]
        else:
            line = [(" ", ""), *fit(sheet.row(number, width), width), self._scroll_bar(y)]
        return line

    def _scroll_bar(self, y: int) -> tuple[str, str]:
        hidden = len(self.sheet) - self.page
        size = max(self.page**2 // len(self.sheet), 1)
        is_thumb = hidden > 0 and 0 <= y - round(self.sheet.top / hidden * (self.page - size)) < size
        return ("▐", "muted") if is_thumb else (" ", "")

    def on_mouse_scroll_down(self) -> None:
        self.move(3)

    def on_mouse_scroll_up(self) -> None:
        self.move(-3)

    def on_click(self, event: events.Click) -> None:
        y = event.y - self._first_y
        if y >= 0 and event.x == self.size.width - 1:
            self.jump(y / max(self.page - 1, 1))
        elif y >= 0 and self.sheet.has_cursor and (row := self.sheet.top + y) < len(self.sheet):
            self.sheet.point_at(row, event.x - 1)
            self.show(self.sheet)
            self._on_move()
            if event.chain == 2:
                self._on_open()
