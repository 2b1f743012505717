"""Named things that keys do. One declaration gives the key, the footer, the help and the palette."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from firth.engine.stats.collocates import WindowOptions
from firth.engine.stats.counting import CountOptions
from firth.tui.layout import Line, width_of

_KEY_LABELS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "esc", "backspace": "bksp"}


class Action(NamedTuple):
    keys: str  # separated by spaces: characters, or Textual's names for other keys
    help: str
    run: Callable[[], object]  # may return a dialog to show
    hint: str = ""  # for the footer, key first

    @property
    def key_labels(self) -> str:
        return " ".join(_KEY_LABELS.get(key, key) for key in self.keys.split())


def footer(mode: str, hints: Sequence[str], width: int) -> Line:
    """The mode and as many hints as fit. The last hint always does."""

    def spans(hint: str) -> Line:
        key, _, label = hint.partition(" ")
        return [(f"  {key}", "key"), (f" {label}", "")]

    line: Line = [(f" {mode} ", "cursor")]
    last = spans(hints[-1])
    for hint in hints[:-1]:
        if width_of([*line, *spans(hint), *last]) <= width:
            line += spans(hint)
    return line + last


def frequency_actions(change: Callable[..., object], options: CountOptions) -> list[Action]:
    least = options.min_freq
    return [
        Action("+ =", "Raise the minimum frequency", partial(change, min_freq=least + 1), "-+ min"),
        Action("-", "Lower the minimum frequency", partial(change, min_freq=max(least - 1, 1))),
    ]


def window_actions(change: Callable[..., object], options: WindowOptions) -> list[Action]:
    return [
        Action("]", "Widen the window", partial(change, window=options.window.resized(1)), "[] window"),
        Action("[", "Narrow the window", partial(change, window=options.window.resized(-1))),
        *frequency_actions(change, options),
    ]
