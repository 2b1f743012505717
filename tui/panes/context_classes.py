"""The views that group and rank lines: the classes, one class aligned, and the lines like one line."""

from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

from rich.cells import cell_len

from firth.engine import Corpus, Hits, Table
from firth.engine.contexts.options import MOST_CLASSES, ContextOptions, GroupingOptions, NearestOptions
from firth.engine.options import Options
from firth.tui.actions import Action
from firth.tui.layout import Line, abridged, counted, fit, padded, percent, shown
from firth.tui.panes.context_grid import Grid
from firth.tui.panes.context_view import ContextView, measure_actions, measure_label
from firth.tui.panes.lines import LinesPane, LinesView, extra_columns
from firth.tui.panes.pane import Analysis
from firth.tui.panes.passages import document_label, highlights_of
from firth.tui.panes.text import TextPane
from firth.tui.widgets.dialogs import Chooser, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser

_NUMBERS = 18  # cells for a class's number, size and share
_WIDEST_SIDE = 36  # of a pattern
_MOST_WORDS = 2_000


def show_view(browser: "Browser", view: type[Analysis], hits: Hits, options: Options, **changes: Any) -> None:
    """Another view, with those of these options that it has. Backspace returns."""
    shared = {name: value for name, value in vars(options).items() if name in vars(view.default_options)}
    chosen = view.default_options.but(**shared | changes)
    browser.route.show_pane(lambda: view(hits.corpus, hits, chosen))


def _count_actions(browser: "Browser", options: GroupingOptions, count: int) -> list[Action]:
    change, step = browser.route.configure, max(count // 5, 1)
    return [
        Action("+ =", "More classes", partial(change, classes=min(count + step, MOST_CLASSES)), "-+ classes"),
        Action("-", "Fewer classes", partial(change, classes=max(count - step, 1))),
        *measure_actions(change, options),
    ]


class ClassesPane(ContextView):
    view = "classes"
    default_options = ContextOptions()
    hidden_options: ClassVar[tuple[str, ...]] = ("summary", "aligned", "metadata", "labels")
    options: ContextOptions
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: ContextOptions) -> None:
        from firth.engine.contexts.tables import ClassList

        super().__init__(corpus, hits, options)
        self._list = ClassList(hits, options.but(summary=True))
        self._rows = self._list.rows()
        self._sides = [tuple(map(shown, aligned.pattern())) for aligned in self._list.previews]
        self._grid = cache(lambda number: Grid(hits, self._list.previews[number]))
        self._left = self._right = 0

    def __len__(self) -> int:
        return len(self._rows)

    def table(self) -> Table:
        return self.hits.contexts(**self.options.settings() | extra_columns(self.hits))

    def settings(self) -> str:
        clustered = len(self._list.classes.likeness.sample)
        sampled = f" from a sample of {clustered:,}" * (clustered < len(self.hits))
        return f"classes{sampled} · {measure_label(self.options)}"

    def lay_out(self, width: int, height: int) -> None:
        left, right = (max([7, *(cell_len(sides[n]) for sides in self._sides)]) for n in (0, 1))
        room = width - _NUMBERS - 3 - (min(width // 4, 45) if self.options.topic and width >= 60 else 0)
        self._left = min(left, max(room - right, room // 2), _WIDEST_SIDE)
        self._right = min(right, room - self._left, _WIDEST_SIDE)

    def _line(self, numbers: str, left: str, node: str, right: str, topic: Line) -> Line:
        before = fit([(left, "")], self._left, keep_end=True)
        if cell_len(left) > self._left:
            before = [("…", ""), *fit(before, self._left - 1, keep_end=True)]
        return [(numbers, ""), *before, (f" {node} ", "node"), (padded(right, self._right), ""), *topic]

    def heading(self, width: int) -> Line | None:
        topic: Line = [("  topic" * bool(self.options.topic), "")]
        line = self._line(f"{'#':>3}{'lines':>9}{'%':>5} ", "pattern", " ", "", topic)
        return [(text, "strong") for text, _ in line] if len(self) else None

    def row(self, number: int, width: int) -> Line:
        cells, (left, right) = self._rows[number], self._sides[number]
        room, words = width - _NUMBERS - self._left - self._right - 5, shown(cells.topic).split(", ")
        while len(words) > 1 and cell_len(" ".join(words)) > room:
            words.pop()
        numbers = f"{number + 1:3}{cells.f:9,}{percent(cells.share):>5} "
        return self._line(
            numbers, left, "~", right or "(mixed)" * (not left), [("  " + " ".join(words), "muted")]
        )

    def caption(self) -> str:
        return f"typical lines of class {self.cursor + 1}" if len(self) else ""

    def detail(self, width: int, height: int) -> list[Line]:
        if not len(self):
            return []
        (grid := self._grid(self.cursor)).lay_out(width)
        lines = map(grid.row, range(min(height, len(self._list.previews[self.cursor]))))
        # The pattern names the words that agree, and marking them too would double a move's bytes.
        return [[(text, style * (style == "node")) for text, style in line] for line in lines]

    def lines_to_label(self) -> Hits:
        return self._list.hits(self.cursor) if len(self) else self.hits

    def open(self, browser: "Browser") -> None:
        if len(self):
            browser.route.open_lines(partial(self._list.hits, self.cursor))

    def actions(self, browser: "Browser") -> list[Action]:
        align = partial(show_view, browser, AlignedPane, self.hits, self.options, aligned=self.cursor + 1)
        return [
            Action("enter", "Open the lines of this class", partial(self.open, browser), "enter lines"),
            Action("right v", "Show this class as an aligned table", align, "→ align"),
            *_count_actions(browser, self.options, self._list.classes.wanted),
        ]


class AlignedPane(ContextView):
    view = "aligned table"
    default_options = ContextOptions(aligned=1)
    hidden_options = ClassesPane.hidden_options
    options: ContextOptions
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: ContextOptions) -> None:
        from firth.engine.contexts.context_classes import context_classes
        from firth.engine.contexts.tables import AlignedTable

        self._classes = context_classes(hits, options)
        self._number = min(options.aligned or 1, max(len(self._classes), 1))
        super().__init__(corpus, hits, options.but(aligned=self._number))
        self._label_width = 0
        if len(hits):
            self._table = AlignedTable(hits, self.options)
            self._aligned = aligned = self._table.aligned
            self._grid, self._pattern = Grid(hits, aligned), shown(self._table.pattern)
            self._column = min(aligned.left_columns, len(aligned.names) - 1)

    def __len__(self) -> int:
        return len(self._aligned) if len(self.hits) else 0

    def table(self) -> Table | None:
        return self.hits.contexts(**self.options.settings() | extra_columns(self.hits)) if len(self) else None

    def settings(self) -> str:
        return (
            f"class {self._number} of {len(self._classes)} · {measure_label(self.options)}"
            if len(self)
            else ""
        )

    def caption(self) -> str:
        return f"{self._pattern} · the commonest words of each column" if len(self) else ""

    def lay_out(self, width: int, height: int) -> None:
        if len(self):
            self._label_width = 22 if width >= 130 else 0
            self._grid.lay_out(width - self._label_width)
            self._column = min(self._grid.widths, key=lambda n: abs(n - self._column), default=self._column)

    def _indented(self, line: Line) -> Line:
        return [(" " * self._label_width, ""), *line]

    def heading(self, width: int) -> Line | None:
        return self._indented(self._grid.heading(self._column)) if len(self) else None

    def _document(self, number: int) -> int:
        return int(self.corpus.index.documents.at(self._table.lines.page(number, number + 1).starts)[0])

    def row(self, number: int, width: int) -> Line:
        name = document_label(self.corpus.index.documents.names[self._document(number)])
        return [(abridged(name, self._label_width), "muted"), *self._grid.row(number)]

    def detail(self, width: int, height: int) -> list[Line]:
        return list(map(self._indented, self._grid.distributions(height))) if len(self) else []

    def open(self, browser: "Browser") -> None:
        highlights = highlights_of(self.corpus, self._table.lines.page(self.cursor, self.cursor + 1), 0)
        browser.route.visit(TextPane(self.corpus, self._document(self.cursor), highlights))

    def lines_to_label(self) -> Hits:
        return self._table.class_hits() if len(self) else self.hits

    def _shift(self, browser: "Browser", distance: int) -> None:
        self._column += distance * (self._column + distance in self._grid.widths)
        browser.rows.show(self)

    def _ask(self, browser: "Browser") -> Chooser:
        name, lexicon = self._aligned.names[self._column], self._aligned.attribute.lexicon
        ids, counts = (values[:_MOST_WORDS] for values in self._aligned.distributions[self._column])

        def item(word: str, f: int) -> Item:
            find = partial(self._table.class_hits, name, word)
            note = f"{counted(f, 'line')}, {percent(f / len(self))}"
            return Item(word, note, partial(browser.route.open_lines, find))

        items = list(map(item, lexicon.strings.take(ids), counts.tolist()))
        return Chooser(f"Column {name}", "Enter opens a word's lines.", lambda text: containing(text, items))

    def actions(self, browser: "Browser") -> list[Action]:
        if not len(self):
            return []
        change, line = browser.route.configure, int(self._aligned.rows[self.cursor]) + 1
        after, before = ((self._number + n - 1) % len(self._classes) + 1 for n in (1, -1))
        return [
            Action("tab", "The next class", partial(change, aligned=after), "tab class"),
            Action("shift+tab", "The class before", partial(change, aligned=before)),
            Action("left", "The column to the left", partial(self._shift, browser, -1), "←→ column"),
            Action("right", "The column to the right", partial(self._shift, browser, 1)),
            Action("d", "All the words of the column, to open", partial(self._ask, browser), "d words"),
            Action(
                "L v",
                "Lines like this one",
                partial(show_view, browser, NearestPane, self.hits, self.options, line=line),
                "L like",
            ),
            Action(
                "a",
                "Open all the class's lines",
                partial(browser.route.open_lines, self._table.class_hits),
                "a lines",
            ),
            Action("enter", "Read the text at this line", partial(self.open, browser), "enter text"),
            *_count_actions(browser, self.options, self._classes.wanted),
        ]


class NearestPane(ContextView):
    """It draws its lines through a Lines pane, with each one's distance before it."""

    view = "nearest lines"
    default_options = NearestOptions()
    hidden_options = ("line", "metadata", "labels")
    options: NearestOptions
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: NearestOptions) -> None:
        from firth.engine.contexts.tables import nearest

        super().__init__(corpus, hits, options if options.line <= len(hits) else options.but(line=1))
        self._table = nearest(hits, self.options)
        self._lines = LinesPane(corpus, self._table.lines, LinesView())

    def __len__(self) -> int:
        return len(self.hits)

    def table(self) -> Table:
        return self.hits.nearest(**self.options.settings() | extra_columns(self.hits))

    def settings(self) -> str:
        return f"like the first line · {measure_label(self.options)}"

    @property
    def _in_step(self) -> LinesPane:
        self._lines.top, self._lines.cursor = self.top, self.cursor
        return self._lines

    def lay_out(self, width: int, height: int) -> None:
        self._in_step.lay_out(width, height)

    def row(self, number: int, width: int) -> Line:
        return [(f"{self._table.numbers[number]:5.2f} ", "plot"), *self._lines.row(number, width - 6)]

    def caption(self) -> str:
        return self._in_step.caption()

    def detail(self, width: int, height: int) -> list[Line]:
        return self._in_step.detail(width, height)

    def open(self, browser: "Browser") -> None:
        self._in_step.open(browser)

    def actions(self, browser: "Browser") -> list[Action]:
        if not len(self):
            return []
        line = int(self._table.lines.rows[self.cursor]) + 1
        like = partial(show_view, browser, NearestPane, self.hits, self.options, line=line)
        return [
            Action("L", "Lines like this one", like, "L like"),
            Action("enter", "Read the text at this line", partial(self.open, browser), "enter text"),
            *measure_actions(browser.route.configure, self.options),
        ]
