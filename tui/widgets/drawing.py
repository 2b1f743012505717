"""The one way by which text reaches the screen."""

from collections.abc import Callable
from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from firth.engine.visible import visible
from firth.tui.layout import Line, fit

# The terminal's own colours suit its light or dark theme. Each meaning also shows without colour.
_STYLES = {
    "node": "bold cyan",
    "sorted": "underline green",
    "mark": "bold underline magenta",
    "key": "bold cyan",
    "plot": "cyan",
    "strong": "bold",
    "muted": "dim",
    "error": "bold red",
    "cursor": "reverse not dim default",
}


@cache
def _style(names: str) -> Style:
    return Style.chain(
        Style(color="default", bgcolor="default"), *(Style.parse(_STYLES[n]) for n in names.split())
    )


def strip_of(line: Line, width: int) -> Strip:
    """Nothing here is parsed as markup, and no control character gets through."""
    spans = fit([(visible(text), names) for text, names in line], width)
    return Strip([Segment(text, _style(names)) for text, names in spans if text], width).simplify()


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
            if lines[y : y + 1] != self._lines[y : y + 1]:
                self.refresh(self.size.region.translate((0, y)).crop_size((self.size.width, 1)))
        self._lines = lines

    def render_line(self, y: int) -> Strip:
        return strip_of(self._lines[y] if y < len(self._lines) else [], self.size.width)
