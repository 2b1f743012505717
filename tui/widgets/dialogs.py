"""The two dialogs: a form to fill in, and a list to choose from."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen

from firth.engine.errors import FirthError, explain
from firth.tui.actions import footer
from firth.tui.layout import Line, fit, padded, shown, width_of, wrap
from firth.tui.widgets.drawing import Bar
from firth.tui.widgets.entry import Entry, key_name
from firth.tui.widgets.rows import Rows, Sheet

_FRAME = 4  # rows of a dialog for its title, its remark and its keys


class Dialog(ModalScreen[None]):
    """Rises from the bottom, so that the table above stays in view."""

    DEFAULT_CSS = """
    Dialog, Dialog:ansi { background: transparent; align-vertical: bottom; overflow: hidden; }
    Dialog > Vertical { height: auto; max-height: 100%; background: ansi_default; }
    Dialog Horizontal { height: 1; }
    Dialog .choices { width: 1fr; }
    Dialog .remark { height: 2; }
    """
    hints: Sequence[str]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.problem = ""

    @abstractmethod
    def body(self) -> ComposeResult: ...

    @abstractmethod
    def remark(self) -> str: ...

    @abstractmethod
    async def press(self, event: events.Key | events.Paste) -> None: ...

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Bar(
                lambda width: [[("─ ", "muted"), (self._title, "strong"), (" " + "─" * width, "muted")]]
            )
            yield from self.body()
            yield Bar(self._remark_lines, classes="remark")
            yield Bar(lambda width: [footer("TYPE", self.hints, width)])

    def _remark_lines(self, width: int) -> list[Line]:
        text = (self.problem, "error") if self.problem else (self.remark(), "muted")
        return [[(" ", ""), *line] for _, line in wrap([text], width - 2)]

    def redraw(self) -> None:
        for bar in self.query(Bar):
            bar.redraw()

    async def conclude(self, act: Callable[[], object]) -> None:
        """Close if `act` works, and otherwise stay to show why not."""
        try:
            follow_up = act()
        except (FirthError, OSError) as error:
            self.problem = explain(error)
            self.redraw()
            return
        await self.app.pop_screen()
        if isinstance(follow_up, Dialog):
            await self.app.push_screen(follow_up)


class Field(NamedTuple):
    name: str
    value: str
    help: str
    choices: Sequence[str] = ()


class Form(Dialog):
    hints: Sequence[str] = ("enter apply", "↑↓ field", "←→ choice", "esc cancel")

    def __init__(
        self, title: str, fields: Sequence[Field], submit: Callable[[dict[str, str]], object]
    ) -> None:
        super().__init__(title)
        self._fields = fields
        self._submit = submit
        self._entries = {field.name: Entry(field.value) for field in fields if not field.choices}
        self._chosen = {field.name: field.value for field in fields if field.choices}
        self._current = 0
        if not self._chosen:
            self.hints = [hint for hint in self.hints if "choice" not in hint]

    def body(self) -> ComposeResult:
        label_width = max(len(field.name) for field in self._fields) + 4
        for field in self._fields:
            with Horizontal():
                label = Bar(partial(self._label, field))
                label.styles.width = label_width
                yield label
                yield (
                    Bar(partial(self._choices, field), "choices")
                    if field.choices
                    else self._entries[field.name]
                )

    def _label(self, field: Field, _: int) -> list[Line]:
        is_current = field is self._fields[self._current]
        return [[("▌" if is_current else " ", "key"), (field.name, "strong" if is_current else "")]]

    def _choices(self, field: Field, width: int) -> list[Line]:
        chosen = self._chosen[field.name]
        line: Line = [(f"[{c}]", "key") if c == chosen else (f" {c} ", "muted") for c in field.choices]
        so_far = line[: field.choices.index(chosen) + 1]
        return [line if width_of(so_far) <= width else fit(so_far, width, keep_end=True)]

    def remark(self) -> str:
        return self._fields[self._current].help

    def on_mount(self) -> None:
        self._go_to(0)

    def on_resize(self) -> None:
        self._show_fields()

    def _show_fields(self) -> None:
        """On a short screen, only those around the current one."""
        room = max(self.app.size.height - _FRAME, 1)
        top = max(0, min(self._current - room // 2, len(self._fields) - room))
        for row, widget in enumerate(self.query(Horizontal)):
            widget.display = top <= row < top + room

    def _go_to(self, number: int) -> None:
        self._current = number % len(self._fields)
        self._show_fields()
        for entry in self._entries.values():
            entry.cursor_position = len(entry.value)
        current = self._entries.get(self._fields[self._current].name)
        self.set_focus(current)
        if current:
            current.select_all()

    def on_click(self, event: events.Click) -> None:
        for number, row in enumerate(self.query(Horizontal)):
            if row.display and row.region.y == event.screen_y:
                self._go_to(number)
                self._cycle(1)
                self.redraw()

    def _cycle(self, distance: int) -> None:
        name, _, _, choices = self._fields[self._current]
        if choices:
            self._chosen[name] = choices[(choices.index(self._chosen[name]) + distance) % len(choices)]

    async def press(self, event: events.Key | events.Paste) -> None:
        key = key_name(event) if isinstance(event, events.Key) else ""
        field = self._fields[self._current]
        self.problem = ""
        if key == "enter":
            values = {name: entry.value.strip() for name, entry in self._entries.items()}
            await self.conclude(partial(self._submit, values | self._chosen))
            return
        if key in ("down", "tab", "up", "shift+tab"):
            self._go_to(self._current + (1 if key in ("down", "tab") else -1))
        elif not field.choices:
            await self._entries[field.name].press(event)
        elif key in ("left", "right", "space"):
            self._cycle(-1 if key == "left" else 1)
        elif key:
            self._chosen[field.name] = next(
                (c for c in field.choices if c[0] == key), self._chosen[field.name]
            )
        self.redraw()


class Item(NamedTuple):
    label: str
    note: str
    choose: Callable[[], object] | None  # Without one, Enter completes as Tab does.
    completion: str | None = None  # what Tab types


def containing(text: str, items: Sequence[Item]) -> list[Item]:
    """The items whose labels have every typed word."""
    return [item for item in items if all(word in item.label.lower() for word in text.lower().split())]


class _Items(Sheet):
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self._label_width = max((cell_len(shown(item.label)) for item in items[:500]), default=0)

    def __len__(self) -> int:
        return len(self.items)

    def row(self, number: int, width: int) -> Line:
        label, note, *_ = self.items[number]
        size = min(self._label_width, max(width - 2 - cell_len(note), width * 3 // 5))
        return [(padded(shown(label), size), ""), (f"  {shown(note)}", "muted")]

    def empty(self, width: int) -> list[Line]:
        return [[("Nothing matches.", "muted")]]


class Chooser(Dialog):
    DEFAULT_CSS = "Chooser Rows { height: 40vh; min-height: 3; } Chooser .prompt { width: 3; }"
    hints = ("enter choose", "↑↓ move", "tab complete", "esc cancel")

    def __init__(
        self, title: str, remark: str, offer: Callable[[str], Sequence[Item]], text: str = ""
    ) -> None:
        """`offer` gives the items for what has been typed."""
        super().__init__(title)
        self._remark = remark
        self._offer = offer
        self._entry = Entry(text)
        self._items = _Items([])
        self._rows = Rows(self._items, lambda: None, lambda: self.app.call_later(self._choose))

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Bar(lambda _: [[(" >", "key")]], classes="prompt")
            yield self._entry
        yield self._rows

    def remark(self) -> str:
        return self._remark

    def on_mount(self) -> None:
        self.set_focus(self._entry)
        self._entry.put(self._entry.value)
        self._refill()

    def _refill(self) -> None:
        try:
            self._items, self.problem = _Items(self._offer(self._entry.value)), ""
        except (FirthError, OSError) as error:
            self._items, self.problem = _Items([]), explain(error)
        self._rows.show(self._items)
        self.redraw()

    async def _choose(self, completing: bool = False) -> None:
        for item in self._items.items[self._items.cursor :][:1]:
            if item.choose and not completing:
                await self.conclude(item.choose)
            elif item.completion is not None:
                self._entry.put(item.completion)
                self._refill()

    async def press(self, event: events.Key | events.Paste) -> None:
        key = event.key if isinstance(event, events.Key) else ""
        moves = {"down": 1, "up": -1, "pagedown": self._rows.page, "pageup": -self._rows.page}
        if key in moves:
            self._rows.move(moves[key])
        elif key in ("enter", "tab"):
            await self._choose(completing=key == "tab")
        elif await self._entry.press(event):
            self._refill()
