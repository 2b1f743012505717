"""The labelling mode, in which a digit labels the current line."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from firth.engine import Hits, UsageError
from firth.engine.query.steps import Headword, Labelled
from firth.engine.study.labels import UNLABELLED, Change, Study, all_labels
from firth.engine.study.senses import DIGITS, suggestions
from firth.tui.actions import Action
from firth.tui.layout import counted
from firth.tui.panes.lines import LinesPane
from firth.tui.widgets.dialogs import Chooser, Field, Form, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser


class Labelling:
    def __init__(self, browser: "Browser") -> None:
        self._browser = browser
        self._is_wanted = False
        self._done: list[tuple[Study, Change, LinesPane, int]] = []  # each with where it was made

    @property
    def pane(self) -> LinesPane | None:
        """The lines that are being labelled, if any are."""
        pane = self._browser.place.pane
        return pane if self._is_wanted and isinstance(pane, LinesPane) else None

    @property
    def is_on(self) -> bool:
        return self.pane is not None

    def begin(self, lines: Callable[[], Hits]) -> None:
        self._is_wanted = True
        if self.pane is None:
            self._browser.route.open_lines(lines)
        self.show()

    def end(self) -> None:
        self._is_wanted = False
        self.show()

    def show(self) -> None:
        if isinstance(pane := self._browser.place.pane, LinesPane):
            pane.show_labels(self._is_wanted)
            self._browser.rows.show(pane)

    def actions(self) -> list[Action]:
        if (pane := self.pane) is None:
            return []
        study, has_guesses = pane.study, bool(pane.suggestions)
        return [
            *(
                Action(
                    str(n),
                    f"Label the line {study.name_of(n)}",
                    partial(self._put, pane, n),
                    "0-9 label" * (n == 1),
                )
                for n in DIGITS
            ),
            Action(
                "a", "Accept the line's suggestion", partial(self._accept, pane), "a accept" * has_guesses
            ),
            Action("u", "Undo the last labelling", self._undo, "u undo"),
            Action("n", "Name the labels", partial(self._ask_names, pane), "n name"),
            Action("l", "Show only one label, or unlabelled lines", partial(self._ask_which, pane), "l show"),
            Action("*", "Label all these lines at once", partial(self._ask_for_all, pane), "* all"),
            Action(
                "s",
                "Suggest labels from the nearest labelled lines",
                partial(self._suggest, pane),
                "s suggest",
            ),
            Action("x delete", "Take the line's label off", partial(self._put, pane, UNLABELLED), "x clear"),
            Action("H", f"Use another headword than {study.headword}", partial(self._ask_headword, pane)),
            Action("escape m", "Stop labelling", self.end, "esc done"),
        ]

    def _note(self, pane: LinesPane, change: Change) -> None:
        self._done.append((pane.study, change, pane, pane.cursor))
        self.show()

    def _put(self, pane: LinesPane, label: int) -> None:
        if len(pane):
            self._note(pane, pane.study.put(pane.current, label))
            self._browser.rows.move(1)

    def _accept(self, pane: LinesPane) -> None:
        if not len(pane) or (label := pane.suggestion_at(int(pane.current.starts[0]))) is None:
            raise UsageError("This line has no suggestion. Press s for some.")
        self._put(pane, label)

    def _undo(self) -> None:
        if not self._done:
            raise UsageError("There is nothing to undo.")
        study, change, pane, cursor = self._done[-1]
        study.undo(change)
        self._done.pop()
        self.show()
        if pane is self.pane:
            self._browser.rows.move(cursor - pane.cursor)
        lines = counted(max(len(change.added), len(change.removed)), "line")
        self._browser.say(f"Undid the labelling of {lines} of {study.headword}.")

    def _suggest(self, pane: LinesPane) -> None:
        def show(found: dict[int, int]) -> None:
            pane.suggestions = found
            self.show()
            self._browser.say(
                f"{counted(len(found), 'suggestion')}, marked ?. None is stored until accepted."
            )

        self._browser.jobs.start(partial(suggestions, pane.hits), show, self._browser.fail)

    def _ask_names(self, pane: LinesPane) -> Form:
        study = pane.study

        def submit(names: dict[str, str]) -> None:
            study.rename({int(n): name for n, name in names.items() if name != study.names.get(int(n), "")})
            self.show()

        fields = [
            Field(str(n), study.names.get(n, ""), f"A name for sense {n} of {study.headword}.")
            for n in DIGITS
        ]
        return Form("Name the labels", fields, submit)

    def _ask_for_all(self, pane: LinesPane) -> Form:
        study, spans = pane.study, pane.hits.spans

        def submit(values: dict[str, str]) -> None:
            is_free = study.labels_of(spans.starts) == UNLABELLED
            if values["label"] == "?":
                guesses = np.array([pane.suggestions.get(at, UNLABELLED) for at in spans.starts.tolist()])
                rows = np.flatnonzero(is_free & (guesses != UNLABELLED))
                labels = guesses[rows]
            else:
                rows = np.flatnonzero(is_free | (values["labelled lines"] == "relabel"))
                labels = np.array(study.find(values["label"]))
            # Not a job: one that is cancelled late would leave labels that nobody could undo.
            self._note(pane, study.put(spans.take(rows), labels))
            self._browser.say(f"Labelled {counted(len(rows), 'line')}. Press u to undo.")

        fields = [
            Field(
                "label",
                "?" * bool(pane.suggestions),
                "A digit or a name; or ? to accept all the suggestions.",
            ),
            Field("labelled lines", "keep", "What becomes of those that have a label.", ["keep", "relabel"]),
        ]
        return Form(f"Label all {counted(len(pane), 'line')}", fields, submit)

    def _ask_which(self, pane: LinesPane) -> Chooser:
        study = pane.study

        def retaking(step: Labelled | None) -> Callable[[], None]:
            return partial(self._browser.route.narrow, partial(pane.hits.retaking, Labelled, step))

        steps = [study.step_for(label) for label in DIGITS if label in study.names or label in study.used]
        items = [Item("unlabelled", "", retaking(Labelled(None)))]
        items += [
            *(Item(step.label or "", "", retaking(step)) for step in steps),
            Item("all", "", retaking(None)),
        ]
        return Chooser("Show only", "Choose which lines to see.", lambda text: containing(text, items))

    def _ask_headword(self, pane: LinesPane) -> Chooser:
        words = [row.headword for row, _ in all_labels(pane.corpus.index)]

        def item(word: str) -> Item:
            change = partial(
                self._browser.route.narrow, partial(pane.labellable.retaking, Headword, Headword(word))
            )
            return Item(word, counted(words.count(word), "label"), change, word)

        known = list(map(item, sorted(set(words))))

        def offer(text: str) -> list[Item]:
            return containing(text, known) + [item(text.strip())] * (text.strip() not in ("", *words))

        return Chooser("Headword", "Labels are kept for each headword. Choose one, or type a new one.", offer)
