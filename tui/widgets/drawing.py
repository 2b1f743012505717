"""The one way by which text reaches the screen."""

from collections.abc import Callable
from functools import cache
from itertools import zip_longest

from rich.cells import split_graphemes
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from firth.engine.visible import visible
from firth.tui.layout import Line, fit

# The background is always the terminal's own. Each meaning also shows without colour.
_STYLES = {
    "node": "bold {accent}",
    "sorted": "underline {second}",
    "mark": "bold underline {third}",
    "key": "bold {accent}",
    "plot": "{accent}",
    "strong": "bold",
    "muted": "dim",
    "error": "bold {warning}",
    "cursor": "reverse not dim default",
}
_THEMES = {
    "dark": {"accent": "cyan", "second": "green", "third": "magenta", "warning": "red"},
    "light": {"accent": "blue", "second": "red", "third": "magenta", "warning": "red"},
    "plain": dict.fromkeys(["accent", "second", "third", "warning"], "default"),
}
_colours = dict(_THEMES["dark"])


def use_theme(name: str) -> None:
    _colours.update(_THEMES[name])
    _style.cache_clear()


@cache
def _style(names: str) -> Style:
    """The default colours go unsaid, which spares a slow link their codes."""
    style = Style.chain(Style(), *(Style.parse(_STYLES[name].format(**_colours)) for name in names.split()))
    is_default = style.color is None or style.color.is_default
    return style.without_color if is_default else style


def strip_of(line: Line, width: int) -> Strip:
    """Nothing here is parsed as markup, and no control character gets through."""
    spans = fit([(visible(text), names) for text, names in line], width)
    return Strip([Segment(text, _style(names)) for text, names in spans if text], width).simplify()


def _difference(old: Line, new: Line, width: int) -> tuple[int, int]:
    """The cells from the first that differs up to the last."""

    def cells(line: Line) -> list[tuple[str, str]]:
        spans = fit([(visible(text), names) for text, names in line], width)
        pieces = [
            (text[a:b], size, names) for text, names in spans for a, b, size in split_graphemes(text)[0]
        ]
        return [(text, names) for text, size, names in pieces for _ in range(size)]

    changed = [x for x, (before, after) in enumerate(zip_longest(cells(old), cells(new))) if before != after]
    return (changed[0], changed[-1] + 1) if changed else (0, 0)


class Bar(Widget):
    """A few lines, which are sent to the terminal only when they change."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(
        self, draw: Callable[[int], list[Line]], classes: str = "", click: Callable[[int], object] = str
    ) -> None:
        super().__init__(classes=classes)
        self._draw = draw
        self._click = click
        self._lines: list[Line] = []

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        self._click(event.x)

    def redraw(self) -> None:
        lines = self._draw(self.size.width) if self.size.width else []
        for y in range(max(len(lines), len(self._lines))):
            old, new = (some[y] if y < len(some) else [] for some in (self._lines, lines))
            if old != new:
                start, stop = _difference(old, new, self.size.width)
                self.refresh(Region(start, y, stop - start, 1))
        self._lines = lines

    def render_line(self, y: int) -> Strip:
        return strip_of(self._lines[y] if y < len(self._lines) else [], self.size.width)
