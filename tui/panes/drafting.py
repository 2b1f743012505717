"""What the Spelling pane's views share: the draft, its files, and an analysis that follows the caret."""

import os
import time
from abc import abstractmethod
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeVar

from firth.engine import Corpus, FirthError, Hits, home
from firth.engine.correction.draft import Draft
from firth.engine.errors import explain
from firth.engine.options import Options
from firth.tui.actions import Action
from firth.tui.layout import Line, counted, shown
from firth.tui.panes.pages import Page
from firth.tui.panes.pane import Analysis, Place, Typed, paragraph
from firth.tui.widgets.dialogs import Chooser, Dialog, Field, Form, Item
from firth.tui.widgets.draft_sheet import DraftSheet

if TYPE_CHECKING:
    from firth.tui.app import Browser

R = TypeVar("R")

_MOST_FILES = 300
_FRAME = 5  # rows of the screen that are not the pane's
_REPAINT = 0.02  # seconds for which an analysis leaves the processor to the screen


class Request(NamedTuple):
    text: str
    caret: int
    choice: int  # which of the candidates
    revision: int  # of anything else that the analysis reads


@cache
def _desk(_state_folder: Path) -> list[Draft]:
    """Holds the one draft that all views and corpora show."""
    return [next(Draft.stored(), None) or Draft()]


class DraftPane(DraftSheet, Typed, Analysis, Generic[R]):
    """It is made at once, so that no key meant for the text can act as a command. All work comes later."""

    title = "Spelling"
    key = "9"
    needs_hits = False
    default_options = Options()
    awaiting_keys: ClassVar[tuple[str, ...]] = ()  # those that act on the analysis
    typing_hints: ClassVar[tuple[str, ...]] = (
        "f2 view",
        "^z undo",
        "^o open",
        "^s save",
        "f1 help",
        "esc browse",
    )
    invitation: ClassVar[str]

    def __init__(self, corpus: Corpus, hits: Hits | None, options: Options) -> None:
        DraftSheet.__init__(self)
        Analysis.__init__(self, corpus, hits, options)
        self._desk = _desk(home.folder("state"))
        self.result: R | None = None
        self.answered: Request | None = None
        self.choice = self.revision = 0
        self._problem = ""
        self._asked: Request | None = None
        self._place: Place | None = None
        self._refresh: Callable[[], None] = lambda: None

    @property
    def draft(self) -> Draft:
        return self._desk[0]

    @property
    def request(self) -> Request:
        return Request(self.draft.text, self.draft.caret, self.choice, self.revision)

    @abstractmethod
    def analyse(self, request: Request) -> R:
        """Off the screen's thread."""

    @abstractmethod
    def panel(self, result: R, width: int, height: int) -> list[Line]: ...

    def arrive(self, browser: "Browser") -> None:
        before, is_return = browser.rows.sheet, browser.place is self._place
        if isinstance(before, DraftPane):
            self.is_typing = before.is_typing
        elif not (is_return and isinstance(before, Page)):
            self.is_typing = not is_return  # The Backspace that led back here must not go on to delete.
        self._place, self._refresh = browser.place, partial(self._ask, browser)
        self.revision += 1
        self._refresh()

    def _ask(self, browser: "Browser") -> None:
        request = self.request
        if request == self.answered or (request == self._asked and browser.jobs.is_busy):
            return

        def work() -> tuple[R | None, str]:
            time.sleep(_REPAINT)
            try:
                return self.analyse(request), ""
            except (FirthError, OSError) as error:
                return None, explain(error)

        def show(outcome: tuple[R | None, str]) -> None:
            (self.result, self._problem), self.answered = outcome, request
            self.repaint(browser.rows)
            browser.resume()

        self._asked = request
        browser.jobs.start(work, show, browser.fail)

    def caret_moved(self) -> None:
        self.choice = 0
        self._refresh()

    def is_ready_for(self, browser: "Browser", key: str) -> bool:
        if key in self.awaiting_keys:
            self._ask(browser)
        return key not in self.awaiting_keys or self.answered == self.request

    def press(self, browser: "Browser", key: str, text: str) -> object:
        actions = [] if text or key == "enter" else self.actions(browser)
        if action := next((action for action in actions if key in action.keys.split()), None):
            return action.run()
        if key == "escape":
            self.is_typing = False
        elif key == "f2":
            self._show_next_view(browser)
        else:
            self.change(browser, partial(self.edit, key, text))
        return None

    def _show_next_view(self, browser: "Browser") -> None:
        """At once, since a job would be cancelled by the next key's analysis."""
        view = browser.route.next_view
        pane = browser.place.others.get(view) or view(self.corpus, self.hits, view.default_options)
        browser.route.enter(Place(self.corpus, browser.place.hits, pane), replacing=True)

    def change(self, browser: "Browser", act: Callable[[], object]) -> None:
        """Edit the draft or move its caret, and then keep it safe, show it and analyse it."""
        before = self.request
        try:
            act()
            if self.draft.text != before.text:
                self.draft.store()
        except (FirthError, OSError) as error:
            browser.say(explain(error), "error")
        if self.request[:2] != before[:2]:
            self.choice = 0
        self.repaint(browser.rows)
        self._ask(browser)

    def actions(self, browser: "Browser") -> list[Action]:
        def changing(act: Callable[[], object]) -> Callable[[], None]:
            return partial(self.change, browser, act)

        by_word = [
            Action("left", "The word before", changing(partial(self.edit, "ctrl+left", ""))),
            Action("right", "The word after", changing(partial(self.edit, "ctrl+right", ""))),
        ]
        return [
            Action(
                "enter",
                "Type; esc stops. While typing, use the keys that are no letters",
                partial(self.open, browser),
                "enter type",
            ),
            *by_word * (not self.is_typing),
            Action("u ctrl+z", "Undo", changing(self.draft.undo)),
            Action("U ctrl+y", "Redo", changing(self.draft.redo)),
            Action(
                "O ctrl+o", "Open a file, an earlier draft or an empty page", partial(self._chooser, browser)
            ),
            Action("S ctrl+s", "Save the text", partial(self._save_form, browser)),
        ]

    def open(self, browser: "Browser") -> None:
        self.is_typing = True
        browser.redraw()

    def _chooser(self, browser: "Browser") -> Dialog:
        def take(find: Callable[[], Draft]) -> None:
            draft = find()
            if not self.draft.is_saved and self.draft.text.strip():
                browser.say("The text before is kept as an earlier draft; ^o lists it.")
            self.draft.close()
            self._desk[0] = draft
            self.change(browser, draft.store)
            browser.redraw()

        def earlier(draft: Draft) -> Item:
            return Item(draft.text.strip()[:60], "an earlier draft", partial(take, lambda: draft))

        drafts = [earlier(d) for d in Draft.stored() if not d.is_saved and not d.is_copy_of(self.draft)]

        def offer(text: str) -> list[Item]:
            typed, start = os.path.split(text)
            folder = Path(os.path.expanduser(typed))  # noqa: PTH111
            items = [] if text else [Item("(an empty page)", "", partial(take, Draft)), *drafts]
            names = (path.name for path in folder.iterdir() if start or path.name[0] != ".")
            for name in sorted(name for name in names if name.startswith(start))[:_MOST_FILES]:
                label, path = os.path.join(typed, name), folder / name  # noqa: PTH118
                if path.is_dir():
                    items.append(Item(label + "/", "folder", None, label + "/"))
                elif path.is_file():
                    items.append(Item(label, "file", partial(take, partial(Draft.of_file, path)), label))
            return items

        return Chooser("Open a text", f"Type a file's path. The folder is {Path.cwd()}", offer)

    def _save_form(self, browser: "Browser") -> Dialog:
        def submit(values: dict[str, str]) -> None:
            path = Path(os.path.expanduser(values["file"] or "draft.txt"))  # noqa: PTH111
            self.draft.save(path, values["overwrite"] == "yes")
            browser.say(f"Saved {path.name} as {self.draft.encoding}.")

        fields = [
            Field("file", self.draft.file or "draft.txt", f"The folder is {Path.cwd()}"),
            Field(
                "overwrite", "no", "Whether to replace another file, or one that has changed.", ["no", "yes"]
            ),
        ]
        return Form("Save the text", fields, submit)

    def settings(self) -> str:
        draft = self.draft
        return " · ".join(
            [self.view, Path(draft.file).name or "draft", *["not saved"] * (not draft.is_saved)]
        )

    def whereabouts(self) -> str:
        return counted(len(self.draft.text.split()), "word")

    def detail_height(self, screen_height: int) -> int:
        return min(max(screen_height - _FRAME + 1, 0) // 2, 22) - (screen_height < 12)

    def detail(self, width: int, height: int) -> list[Line]:
        self.follow_cursor()  # A click moves only the cursor.
        if self._problem:
            return paragraph(shown(self._problem), width, "error")
        if not self.draft.text.strip():
            return paragraph(f"Type or paste a text, or open one with ctrl+o. {self.invitation}", width)
        return [] if self.result is None else self.panel(self.result, width, height)
