"""The Contrast pane: more like A, shared, and more like B, side by side."""

from functools import lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from firth.engine import Corpus, Hits, Table
from firth.engine.options import option
from firth.engine.stats.contrast import ContrastOptions, T
from firth.engine.table import Row
from firth.tui.actions import Action, window_actions
from firth.tui.layout import Line, cell_text, counted, padded, shown
from firth.tui.panes.pane import Analysis, paragraph
from firth.tui.widgets.dialogs import Chooser, Form, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser

_STRETCHES = {"window": "slot", "sentence": "sentence", "document": "document"}  # with what each counts
_RELATIONS = {
    "modifies": "the words that each modifies",
    "modifiers": "their modifiers",
    "subject": "verbs, as their subject",
    "object": "verbs, as their object",
    "subjects": "their subjects",
    "objects": "their objects",
    "and/or": "words joined to them by and/or",
}
_SHARED_BELOW = 1.65  # the t under which a word that both queries have counts as shared


class ContrastView(ContrastOptions):
    church: bool = option(False, "rank by Church's t instead of the pooled test")


class ContrastPane(Analysis):
    title = "Contrast"
    key = "3"
    default_options = ContrastView()
    hidden_options = ("sort", "church")
    options: ContrastView
    hits: Hits
    has_cursor_bar = False

    def __init__(self, corpus: Corpus, hits: Hits, options: ContrastView) -> None:
        super().__init__(corpus, hits, options)
        self._side = 0
        self._lists = []
        self._score = "t_church" if options.church else "t"
        if options.against or options.where_a or options.where_b or options.label_a or options.label_b:
            settings = {name: value for name, value in options.settings().items() if name != "church"}
            self._table = table = hits.contrast(**settings | {"sort": self._score})
            t, f_a, f_b = (table.numbers(name) for name in (self._score, "f_a", "f_b"))
            is_shared = (np.abs(t) < _SHARED_BELOW) & (f_a > 0) & (f_b > 0)
            shared = np.flatnonzero(is_shared)
            shared = shared[np.argsort(-np.minimum(f_a, f_b)[shared], kind="stable")]
            rows = np.flatnonzero(~is_shared & (t >= 0)), shared, np.flatnonzero(~is_shared & (t < 0))[::-1]
            self._lists = [table.subset(side) for side in rows]
        labels = filter(None, [options.label_a, options.label_b])
        self._senses = [shown((study := hits.study()).name_of(study.find(label))) for label in labels]
        self._cells = lru_cache(512)(self._load)
        self._digits = max(
            (len(f"{side.numbers(f).max(initial=0):,}") for side in self._lists for f in ("f_a", "f_b")),
            default=0,
        )

    def __len__(self) -> int:
        return max(map(len, self._lists), default=0)

    def _load(self, side: int, number: int) -> Row | None:
        return next(iter(self._lists[side].rows(number, number + 1)), None)

    def table(self) -> Table | None:
        return self._table if self._lists else None

    def _names(self) -> tuple[str, str]:
        options, query = self.options, self.hits.query.text
        if options.label_a and options.label_b:
            return self._senses[0], self._senses[1]
        a, b = options.where_a, options.where_b
        first, second = ((a or "the rest"), (b or "the rest")) if a or b else ("", "")
        if not options.against:
            return shown(first), shown(second)
        return shown(f"{query} {first}".strip()), shown(f"{options.against} {second}".strip())

    def settings(self) -> str:
        options = self.options
        unit = options.window.label if options.unit == "window" else f"by {options.unit}"
        unit = _RELATIONS.get(options.unit, unit)
        return " · ".join([unit, f"f≥{options.min_freq}", *[f"by {options.by}"] * (options.by != "word")])

    def whereabouts(self) -> str:
        size = len(self._lists[self._side]) if self._lists else 0
        return f"{self.cursor + 1:,} of {size:,}" if self.cursor < size else ""

    def _columns(self, width: int) -> list[int]:
        """The lists that fit: all three, or just the one with the cursor."""
        return [0, 1, 2] if width >= 66 else [self._side]

    def _entry(self, side: int, word: str, a: str, b: str, t: str, width: int) -> str:
        digits = max(self._digits, 2) + 1
        numbers = f"{a:>{digits}}{b:>{digits}}" + ("" if side == 1 and width < 30 else f"{t:>7}")
        return padded(word, min(width - len(numbers), 28)) + numbers

    def _widths(self, width: int) -> list[int]:
        if len(self._columns(width)) == 1:
            return [width] * 3
        each = min((width - 6) // 3, 50)
        return [each + 2, each - 4, each + 2] if each < 30 else [each] * 3

    def heading(self, width: int) -> Line | None:
        if not len(self):
            return None
        first, second = self._names()
        titles, line = (f"more like {first}", "shared", f"more like {second}"), []
        for side in self._columns(width):
            size = self._widths(width)[side]
            text = padded(titles[side], size)
            line += [(text, "key" if side == self._side else "strong"), (" │ ", "muted")]
        return line[:-1]

    def row(self, number: int, width: int) -> Line:
        line: Line = []
        for side in self._columns(width):
            size, cells = self._widths(width)[side], self._cells(side, number)
            text = ""
            if cells:
                t = cell_text(T, cells[self._score])
                text = self._entry(side, shown(cells.word), f"{cells.f_a:,}", f"{cells.f_b:,}", t, size)
            line += [
                (padded(text, size), "cursor" * ((side, number) == (self._side, self.cursor))),
                (" │ ", "muted"),
            ]
        return line[:-1]

    def caption(self) -> str:
        score = "Church's t" if self.options.church else "t"
        return f"the numbers are: with A, with B, {score}" if len(self) else ""

    def detail(self, width: int, height: int) -> list[Line]:
        if not self._lists:
            return []
        meta, names = self._table.origin.facts if self._table.origin else {}, self._names()
        noun = _STRETCHES.get(self.options.unit, "link")
        sizes: Line = []
        for label, name in zip("ab", names, strict=True):
            hits, size = counted(meta[f"hits_{label}"], "hit"), counted(meta[f"n_{label}"], noun)
            sizes += [(f"{label.upper()} ", "key"), (f"{name}: {hits}, {size}   ", "")]
        lines = [sizes, [("t: ", "strong"), (T.explanation, "")]]
        if cells := self._cells(self._side, self.cursor):
            scores = f"  {cells.f_a:,} with A, {cells.f_b:,} with B"
            scores += f" · t {cells.t:z.2f} · Church's t {cells.t_church:z.2f}"
            lines.insert(0, [(shown(cells.word), "mark"), (scores, "")])
        return lines

    def empty(self, width: int) -> list[Line]:
        if self._lists:
            return [
                [],
                *paragraph("No word is frequent enough. Press - to ask for less, or o for options.", width),
            ]
        advice = (
            f"Press Enter and type a query to set against {shown(self.hits.query.text)}."
            "\n\nTo contrast one query in two sets of texts, fill in `where a` instead, such as year<1900."
            " To contrast two senses, fill in their labels."
        )
        return [[], *paragraph(advice, width)]

    def actions(self, browser: "Browser") -> list[Action]:
        if not self._lists:
            return [
                Action("enter", "Choose what to contrast with", partial(self.open, browser), "enter choose")
            ]
        options, change = self.options, browser.route.configure
        following = dict(pairwise(_STRETCHES)).get(options.unit, "window")
        return [
            Action("left", "Go to the list on the left", partial(self._shift, browser, -1), "←→ list"),
            Action("right", "Go to the list on the right", partial(self._shift, browser, 1)),
            Action("enter", "Open this word's lines", partial(self.open, browser), "enter lines"),
            Action(
                "a", "Open its lines with the first query", partial(self._open, browser, "f_a"), "a,b sides"
            ),
            Action("b", "Open its lines with the second query", partial(self._open, browser, "f_b")),
            Action("v", "Compare by window, sentence or document", partial(change, unit=following), "v unit"),
            Action(
                "R", "Compare by a grammatical relation", partial(self._ask_relation, browser), "R relation"
            ),
            Action("s", "Rank by the pooled t, or by Church's", partial(change, church=not options.church)),
            *window_actions(change, options),
        ]

    def _ask_relation(self, browser: "Browser") -> Chooser:
        items = [
            Item(unit, note, partial(browser.route.configure, unit=unit)) for unit, note in _RELATIONS.items()
        ]
        return Chooser(
            "Compare by relation", "Press v to go back to windows.", lambda text: containing(text, items)
        )

    def _shift(self, browser: "Browser", distance: int) -> None:
        self._side = (self._side + distance) % 3
        self.cursor = min(self.cursor, max(len(self._lists[self._side]) - 1, 0))
        browser.rows.show(self)

    def open(self, browser: "Browser") -> Form | None:
        if not self._lists:
            return browser.options_form("against", "where_a", "where_b", "label_a", "label_b", "unit")
        self._open(browser, "f_b" if self._side == 2 else "f_a")
        return None

    def _open(self, browser: "Browser", column: str) -> None:
        if self.cursor < len(side := self._lists[self._side]):
            browser.route.open_lines(partial(side.hits, self.cursor, column))
