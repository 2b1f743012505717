"""Searching as the user types in the query bar."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from textual import events

from firth.engine import Hits
from firth.engine.errors import PutOffError
from firth.engine.work import in_passing
from firth.tui import memory
from firth.tui.panes.pages import Welcome
from firth.tui.panes.pane import Place
from firth.tui.widgets.query_bar import QueryBar, completions_of

if TYPE_CHECKING:
    from firth.tui.app import Browser

HINTS = ("enter results", "tab complete", "↑↓ history", "esc browse", "f1 help")


class Searching:
    def __init__(self, browser: "Browser", bar: QueryBar) -> None:
        self._browser, self._bar = browser, bar
        self._is_draft = False  # whether the last place is that of a query still being typed
        self._is_put_off = False  # whether that query needs a long job, which only Enter starts

    @property
    def is_on(self) -> bool:
        return self._browser.screen_stack[0].focused is self._bar.entry

    def begin(self, within: Hits | None = None) -> None:
        self._browser.screen_stack[0].set_focus(self._bar.entry)
        self._bar.begin(within)
        self._is_draft = False
        self._browser.redraw()

    def edit(self, text: str) -> None:
        self.begin()
        self._bar.entry.put(text)
        self._browser.redraw()

    def end(self) -> None:
        if self.is_on:
            self._browser.screen_stack[0].set_focus(None)
            self._bar.within = None
            self.show_query()
            self._browser.route.remember()
            self._browser.redraw()

    def show_query(self) -> None:
        hits = self._browser.place.hits
        self._bar.entry.put("" if hits is None else hits.query.text[:2_000])
        self._bar.entry.cursor_position = 0

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        browser, bar, before = self._browser, self._bar, self._bar.entry.value
        if key in ("enter", "escape"):
            await browser.jobs.catch_up()
            if key == "escape":
                browser.jobs.cancel()
            if key == "enter" and (self._is_put_off or browser.jobs.is_busy):
                self._search(before, is_final=True)
            if key == "escape" or not any(style == "error" for _, style in browser.message):
                browser.message = []
                if key == "enter" and before.strip():
                    memory.remember_query(before)
                self.end()
        elif key in ("up", "down"):
            bar.recall(1 if key == "up" else -1)
        elif key == "tab":
            bar.complete(browser.place.corpus, browser.route.search_options.case)
        else:
            await bar.entry.press(event)
        if self.is_on and bar.entry.value != before:
            self._search(bar.entry.value)

    def _search(self, text: str, is_final: bool = False) -> None:
        self._is_put_off = False
        route, within = self._browser.route, self._bar.within
        corpus, options = route.place.corpus, route.search_options

        def search() -> tuple[Place, list[tuple[str, int]]]:
            with nullcontext() if is_final else in_passing():
                if not text.strip():
                    hits = within
                elif within is None:
                    hits = corpus.search(text, **options.settings())
                else:
                    hits = within.narrow(text)
                return route.place_of_query(hits), completions_of(text, corpus, options.case)

        def show(found: tuple[Place, list[tuple[str, int]]]) -> None:
            place, self._bar.completions = found
            route.enter(place, replacing=self._is_draft or isinstance(route.place.pane, Welcome))
            self._is_draft = True

        def fail(error: Exception) -> None:
            self._is_put_off = isinstance(error, PutOffError)
            self._browser.fail(error)

        self._browser.jobs.start(search, show, fail)
