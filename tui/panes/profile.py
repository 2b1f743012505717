"""The Profile pane: a short ranked list for each grammatical relation, side by side."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from rich.cells import cell_len

from firth.engine import Corpus, Hits, Table
from firth.engine.arrays import run_starts
from firth.engine.table import ArrayTable
from firth.engine.tagging.profile import ProfileOptions
from firth.tui.actions import Action
from firth.tui.layout import Line, padded, shown
from firth.tui.panes.pane import Analysis, paragraph
from firth.tui.panes.table import TablePane

if TYPE_CHECKING:
    from firth.tui.app import Browser

_NARROWEST, _WIDEST = 18, 34  # cells of a list
_GAP = 2
_SHORTEST, _LONGEST = 3, 40  # rows of a list
_MINOR = 0.01  # A relation with less than this share of the links is likely a slip of the parser's.
_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they", "this", "that", "who", "whom", "which", "what"}
_RANKS = {"logdice": "logDice", "f": "frequency", "mi": "MI", "t": "t"}


def _summary(relation: ArrayTable) -> ArrayTable:
    """The head of a list, with pronouns last: they go with everything."""
    is_pronoun = [row.word in _PRONOUNS for row in relation.rows(0, _LONGEST)]
    return relation.subset(np.argsort(is_pronoun, kind="stable"))


def _advice(hits: Hits, width: int) -> list[Line]:
    text = "These lines have no grammatical relations." if len(hits) else "No lines, so no profile."
    return [[], *paragraph(f"{text} Press / for a noun, verb or adjective, such as {{take}}.", width)]


class ProfilePane(Analysis):
    title = "Profile"
    key = "5"
    view = "all relations"
    default_options = ProfileOptions()
    hidden_options = ("relation", "top")
    options: ProfileOptions
    hits: Hits
    has_cursor_bar = False
    has_detail = False

    def __init__(self, corpus: Corpus, hits: Hits, options: ProfileOptions) -> None:
        super().__init__(corpus, hits, options)
        self._table = table = hits.profile(**options.settings())
        self._links: dict[str, int] = table.origin.facts["links"] if table.origin else {}
        groups = np.split(np.arange(len(table)), np.flatnonzero(run_starts(table.numbers("relation")))[1:])
        lists = {(part := table.subset(rows)).rows(0, 1)[0].relation: part for rows in groups if len(rows)}
        least = _MINOR * sum(self._links.values())
        self._lists: list[tuple[str, ArrayTable]] = [
            (name, _summary(part)) for name, part in lists.items() if self._links[name] >= least
        ]
        self._rows = [part.rows() for _, part in self._lists]
        self._chosen = self._rank = 0
        self._across, self._depth, self._width = 1, _SHORTEST, _NARROWEST

    def table(self) -> Table:
        return self._table

    def settings(self) -> str:
        is_one_form = self.hits.query.text.isalpha()
        hint = f" · {{{self.hits.query.text}}} has all its forms" * is_one_form
        return f"by {_RANKS.get(self.options.sort, self.options.sort)}{hint}"

    def whereabouts(self) -> str:
        if not self._lists:
            return ""
        cells = self._rows[self._chosen][self._rank]
        return f"logDice {cells.logdice:z.1f} · MI {cells.mi:z.1f} · t {cells.t:z.1f}"

    def lay_out(self, width: int, height: int) -> None:
        count = max(len(self._lists), 1)
        bands = -(-count // max((width + _GAP) // (_NARROWEST + _GAP), 1))
        self._across = -(-count // bands)
        self._width = min((width + _GAP) // self._across - _GAP, _WIDEST)
        self._depth = min(max((height + 1) // bands - 2, _SHORTEST), _LONGEST)
        self._rank = min(self._rank, self._depth - 1)
        self.cursor = self._chosen // self._across * (self._depth + 2) + 1 + self._rank

    def __len__(self) -> int:
        return max(-(-len(self._lists) // self._across) * (self._depth + 2) - 1, 0)

    def row(self, number: int, width: int) -> Line:
        band, rank = divmod(number, self._depth + 2)
        line: Line = []
        for which in range(len(self._lists))[band * self._across : (band + 1) * self._across]:
            name, style, count = "", "", ""
            if not rank:
                name, style = self._lists[which][0], "key" if which == self._chosen else "strong"
                count = f" {self._links[name]:,}"
            elif rank <= min(self._depth, len(self._rows[which])):
                cells = self._rows[which][rank - 1]
                name, count = shown(cells.word), f" {cells.f:,}"
                style = "cursor" * ((which, rank - 1) == (self._chosen, self._rank))
            line += [(padded(name, self._width - cell_len(count)) + count, style), (" " * _GAP, "")]
        return line

    def empty(self, width: int) -> list[Line]:
        return _advice(self.hits, width)

    def _size(self, which: int) -> int:
        return min(self._depth, len(self._rows[which]))

    def move(self, distance: int, height: int) -> None:
        """Down a list, and on into the one below it."""
        for _ in range(min(abs(distance), len(self))):
            step = 1 if distance > 0 else -1
            if 0 <= self._rank + step < self._size(self._chosen):
                self._rank += step
            elif 0 <= (following := self._chosen + step * self._across) < len(self._lists):
                self._chosen, self._rank = following, 0 if step > 0 else self._size(following) - 1
        self.cursor = self._chosen // self._across * (self._depth + 2) + 1 + self._rank
        self.top = max(min(self.top, self.cursor - self._rank - 1), self.cursor - height + 1, 0)

    def point_at(self, row: int, x: int) -> None:
        band, rank = divmod(row, self._depth + 2)
        which = band * self._across + min(x // (self._width + _GAP), self._across - 1)
        if which < len(self._lists):
            self._chosen, self._rank = which, max(min(rank, self._size(which)) - 1, 0)

    def _shift(self, browser: "Browser", distance: int) -> None:
        self._chosen = (self._chosen + distance) % len(self._lists)
        self._rank = min(self._rank, self._size(self._chosen) - 1)
        browser.rows.show(self)

    def actions(self, browser: "Browser") -> list[Action]:
        if not self._lists:
            return []
        ranks = [*_RANKS, "logdice"]
        following = ranks[ranks.index(self.options.sort) + 1] if self.options.sort in ranks else ranks[0]
        return [
            Action("left", "Go to the list on the left", partial(self._shift, browser, -1), "←→ list"),
            Action("right", "Go to the list on the right", partial(self._shift, browser, 1)),
            Action("enter", "Open this word's lines", partial(self.open, browser), "enter lines"),
            Action("a", "List all of this relation, with scores", partial(self._expand, browser), "a all"),
            Action("s", f"Rank by {_RANKS[following]}", partial(browser.route.configure, sort=following)),
        ]

    def open(self, browser: "Browser") -> None:
        if self._lists:
            browser.route.open_lines(partial(self._lists[self._chosen][1].hits, self._rank))

    def _expand(self, browser: "Browser") -> None:
        browser.route.open_pane(RelationPane, relation=self._lists[self._chosen][0], sort=self.options.sort)


class RelationPane(TablePane):
    title = "Profile"
    key = "5"
    view = "scores"
    default_options = ProfileOptions()
    hidden_options = ("sort",)
    options: ProfileOptions
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: ProfileOptions) -> None:
        if not len(table := hits.profile(**options.settings())):  # The relation was another word's.
            options = options.but(relation=None)
            table = hits.profile(**options.settings())
        names = ["word", *["relation"] * (not options.relation), "f", "logdice", "mi", "t", "f_word"]
        super().__init__(corpus, hits, options, table, names)

    def settings(self) -> str:
        return self.options.relation or "all relations"

    def empty(self, width: int) -> list[Line]:
        return _advice(self.hits, width)
