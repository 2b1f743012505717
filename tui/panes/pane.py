"""What a pane is, and where the browser has got to."""

from abc import abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from firth.engine import Corpus, Hits, Table, UsageError
from firth.engine.export import FORMATS, export
from firth.engine.options import Options
from firth.tui.actions import Action
from firth.tui.layout import Line, counted, wrap
from firth.tui.widgets.rows import Sheet

if TYPE_CHECKING:
    from firth.tui.app import Browser


class Pane(Sheet):
    """A view of a place. It is made off the screen's thread, so its constructor may take time."""

    title: ClassVar[str]
    needs_hits: ClassVar[bool] = True
    has_detail = True

    def actions(self, browser: "Browser") -> list[Action]:
        return []

    def open(self, browser: "Browser") -> object:
        """Enter, on the current row. It may return a dialog."""
        return None

    def arrive(self, browser: "Browser") -> None:
        """The pane is about to be shown."""

    def detail_height(self, screen_height: int) -> int:
        """Every line of it may change with the cursor, so it is kept short for a slow link's sake."""
        if not self.has_detail or screen_height < 15:
            return 0
        return min(screen_height // 5, 4 if screen_height < 50 else 8)

    def detail(self, width: int, height: int) -> list[Line]:
        """More about the current row."""
        return []

    def caption(self) -> str:
        """A few words to head the detail."""
        return ""

    def settings(self) -> str:
        """What the trail does not say about this view."""
        return ""

    def whereabouts(self) -> str:
        return f"{self.cursor + 1:,} of {len(self):,}" if len(self) else ""

    def warm_up(self) -> None:
        """Work that may be wanted soon, done once the first screen is up."""


class Analysis(Pane):
    """A pane in the pane bar."""

    key: ClassVar[str]
    default_options: ClassVar[Options]
    hidden_options: ClassVar[tuple[str, ...]] = ()  # those that keys of the pane set
    view: ClassVar[str] = ""  # tells apart the panes that share a key
    is_returned_to: ClassVar[bool] = True  # whether its key shows it again after another pane
    export_formats: ClassVar[tuple[str, ...]] = ("csv", *(format for format in FORMATS if format != "csv"))

    def __init__(self, corpus: Corpus, hits: Any, options: Any) -> None:
        self.corpus = corpus
        self.hits: Hits | None = hits
        self.options: Options = options

    @property
    def follows_query(self) -> bool:
        return self.needs_hits

    def lines_to_label(self) -> Hits:
        assert self.hits is not None
        return self.hits

    def table(self) -> Table | None:
        """What an export holds."""
        return None

    def export(self, path: Path, overwrite: bool) -> str:
        """Write the file, and say what went into it."""
        if (table := self.table()) is None:
            raise UsageError("there is nothing to export yet")
        export(table, path, overwrite=overwrite)
        return counted(len(table), "row")


class Typed(Pane):
    """A pane that takes every key but help and the palette, for as long as it `is_typing`."""

    is_typing = False
    typing_hints: ClassVar[tuple[str, ...]]

    @abstractmethod
    def is_ready_for(self, browser: "Browser", key: str) -> bool:
        """If not, the key and all after it wait until the pane calls `Browser.resume`."""

    @abstractmethod
    def press(self, browser: "Browser", key: str, text: str) -> object:
        """`text` is what was typed or pasted, if anything. It may return a dialog."""


@dataclass
class Place:
    """One stop on the way. Backspace returns to the one before, as it was left."""

    corpus: Corpus
    hits: Hits | None
    pane: Pane
    others: dict[type[Pane], Pane] = field(default_factory=dict)  # panes of the same hits, to return to
    texts: int | None = None  # counted after the first screen is up


def paragraph(text: str, width: int, style: str = "") -> list[Line]:
    return [line for _, line in wrap([(text, style)], width)]
