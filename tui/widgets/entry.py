"""A line to type in."""

from typing import cast

from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.binding import Binding
from textual.widgets import Input

from firth.engine.visible import visible

_EDITING = {
    key: binding.action
    for binding in Input.BINDINGS
    if isinstance(binding, Binding)
    for key in binding.key.split(",")
    if key != "enter"
}


def read_escape_as_a_key() -> None:
    """Textual takes Esc and a digit, b or f for what a Mac's Option key types. Here they are two keys."""
    for key in "0123456789bf":
        cast(dict[str, object], ANSI_SEQUENCES_KEYS).pop(f"\x1b{key}", None)


def key_name(event: events.Key) -> str:
    return event.character if event.is_printable and event.character not in (None, " ") else event.key


class Entry(Input):
    """Edited by `press`, at once. Textual queues letters and editing keys apart, and a burst of keys
    from a slow link would come out in the wrong order."""

    DEFAULT_CSS = """
    Entry, Entry:focus, Entry.-textual-compact, Entry.-textual-compact:focus {
        width: 1fr;
        background: ansi_default;
        background-tint: transparent;
        color: ansi_default;
        & > .input--cursor { background: ansi_default; color: ansi_default; text-style: reverse; }
        & > .input--selection { background: ansi_default; color: ansi_default; text-style: reverse; }
        & > .input--placeholder { color: ansi_default; text-style: dim; }
    }
    """

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(visible(value), placeholder, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def put(self, text: str) -> None:
        self.value = visible(text)
        self.cursor_position = len(self.value)

    async def press(self, event: events.Key | events.Paste) -> bool:
        """Edit the text, and say whether it changed."""
        before = self.value
        if isinstance(event, events.Paste):
            self.replace(visible(event.text.strip()), *self.selection)
        elif event.is_printable:
            self.replace(visible(event.character or ""), *self.selection)
        elif action := _EDITING.get("backspace" if event.key == "ctrl+h" else event.key):
            await self.run_action(action)
        return self.value != before
