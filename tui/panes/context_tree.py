"""The tree of what precedes and follows the node."""

from functools import partial
from typing import TYPE_CHECKING

from firth.engine import Corpus, Hits, Table
from firth.engine.contexts.options import TreeOptions
from firth.engine.query.positions import position_name
from firth.tui.actions import Action
from firth.tui.layout import Line, counted, fit, percent, shown, width_of
from firth.tui.panes.chart import bar
from firth.tui.panes.context_view import ContextView, width_actions
from firth.tui.panes.pane import paragraph

if TYPE_CHECKING:
    from firth.tui.app import Browser

_BAR = 12


class TreePane(ContextView):
    """Branches grow outward from the node, so each row reads as a phrase."""

    view = "tree"
    default_options = TreeOptions()
    options: TreeOptions
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: TreeOptions) -> None:
        from firth.engine.contexts.tree import Tree

        super().__init__(corpus, hits, options)
        self._tree = Tree(hits, options)
        self._first_right = sum(branch.offset < 0 for branch in self._tree.branches)

    def __len__(self) -> int:
        return len(self._tree)

    def table(self) -> Table:
        return self._tree

    def settings(self) -> str:
        return f"tree of order {self.options.order} · {self.options.window.label} · f≥{self.options.min_freq}"

    def heading(self, width: int) -> Line | None:
        return [(f"{'at':4}{'lines':>9}{'%':>5}", "strong")] if len(self) else None

    def _phrase(self, number: int) -> tuple[Line, Line]:
        offset, given, word, *_ = self._tree.branches[number]
        words = [*given, *"_" * (abs(offset) - len(given) - 1)]
        outward: Line = [*((f" {shown(text)}", "muted") for text in words), (f" {shown(word)}", "strong")]
        return (outward[::-1], []) if offset < 0 else ([], outward)

    def row(self, number: int, width: int) -> Line:
        branch, (left, right) = self._tree.branches[number], self._phrase(number)
        line: Line = [
            (f"{position_name(branch.offset):4}{branch.f:9,}{percent(branch.f / branch.among):>5} ", ""),
            (bar(branch.f / len(self.hits), _BAR).ljust(_BAR), "plot"),
        ]
        side = min((width - width_of(line)) // 2, 45)
        return [*line, *fit(left, side, keep_end=True), (" ~", "node"), *right]

    def detail(self, width: int, height: int) -> list[Line]:
        if not len(self):
            return []
        offset, given, word, f, among = self._tree.branches[self.cursor]
        condition = f" with “{' '.join(given[::-1] if offset < 0 else given)}” next to the node" * bool(given)
        text = f"Of the {counted(among, 'line')}{condition}, {f:,} have “{word}” at {position_name(offset)}."
        return paragraph(shown(text), width)

    def empty(self, width: int) -> list[Line]:
        advice = f"No word is at one place {self.options.min_freq} times. Press o to lower min freq."
        return [[], *paragraph(advice, width)] if len(self.hits) else super().empty(width)

    def open(self, browser: "Browser") -> None:
        if len(self):
            browser.route.open_lines(partial(self._tree.hits, self.cursor))

    def actions(self, browser: "Browser") -> list[Action]:
        options, change = self.options, browser.route.configure
        higher = min(options.order + 1, max(options.window) - 1)
        return [
            Action(
                "enter", "Open the lines that this row counts", partial(self.open, browser), "enter lines"
            ),
            Action("left", "Go to what precedes", partial(browser.rows.jump, 0), "←→ side"),
            Action("right", "Go to what follows", lambda: browser.rows.move(self._first_right - self.cursor)),
            Action(">", "A higher order: fork further out", partial(change, order=higher), "<> order"),
            Action("<", "A lower order", partial(change, order=max(options.order - 1, 0))),
            Action("+ =", "More branches", partial(change, branches=options.branches + 1), "-+ branches"),
            Action("-", "Fewer branches", partial(change, branches=max(options.branches - 1, 1))),
            *width_actions(change, options.window),
        ]
