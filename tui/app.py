"""The browser: its frame, and the way from one place to the next."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events
from textual.app import App, ComposeResult

from firth.engine import Corpus, FirthError, Hits, QueryError, home, open_corpus
from firth.engine.description import reading_summary
from firth.engine.errors import explain
from firth.engine.options import Options
from firth.engine.query.tree import SearchOptions
from firth.engine.work import Progress
from firth.tui import frame, keymap, memory, prompts
from firth.tui.actions import footer
from firth.tui.jobs import Jobs
from firth.tui.layout import Line, progress_bar, shown, spread, width_of, wrap
from firth.tui.panes.lines import LinesPane
from firth.tui.panes.pages import Welcome
from firth.tui.panes.pane import Analysis, Pane, Place
from firth.tui.panes.registry import ANALYSES
from firth.tui.widgets.dialogs import Dialog, Form
from firth.tui.widgets.drawing import Bar
from firth.tui.widgets.entry import key_name, read_escape_as_a_key
from firth.tui.widgets.query_bar import QueryBar, completions_of
from firth.tui.widgets.rows import Rows

_MOST_PLACES = 40
_TYPING_HINTS = ["enter results", "tab complete", "↑↓ history", "esc browse", "f1 help"]


class Browser(App[None], inherit_bindings=False):
    ANALYSES = ANALYSES
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { overflow: hidden; }"

    def __init__(
        self, corpus: Corpus | None = None, hits: Hits | None = None, options: SearchOptions | None = None
    ) -> None:
        super().__init__(ansi_color=True)
        read_escape_as_a_key()
        self.theme = "ansi-dark"
        self.search_options = options or SearchOptions()
        self._pane_options: dict[type[Analysis], Options] = {
            pane: pane.default_options for pane in self.ANALYSES
        }
        self._analysis: type[Analysis] = LinesPane
        self._views = {pane.key: pane for pane in reversed(self.ANALYSES)}  # each key's last view
        self.places = [self._place_of(corpus or open_corpus(), hits)]
        self._is_draft = False  # whether the last place is that of a query still being typed
        self._message: Line = []
        self._progress: Progress | None = None
        self.jobs, self.exports = Jobs(self._show_progress), Jobs(self._show_progress)
        self._spare_time = Jobs(lambda _: None)

        self.query_bar = QueryBar(lambda width: frame.counts(self.place, width))
        self.rows = Rows(self.place.pane, self.redraw, lambda: self.place.pane.open(self))
        self._tabs = Bar(self._tab_lines, click=self._click_tab)
        self._trail = Bar(self._trail_lines)
        self._detail = Bar(self._detail_lines)
        self._bars = [Bar(lambda width: [frame.header(self.place.corpus, width)]), Bar(self._footer_lines)]

    @property
    def place(self) -> Place:
        return self.places[-1]

    @property
    def tabs(self) -> list[type[Analysis]]:
        return [self._views[key] for key in sorted(self._views)]

    @property
    def is_typing(self) -> bool:
        return self.screen_stack[0].focused is self.query_bar.entry

    # The frame

    def compose(self) -> ComposeResult:
        yield from (
            self._bars[0],
            self.query_bar,
            self._tabs,
            self._trail,
            self.rows,
            self._detail,
            self._bars[1],
        )

    def on_mount(self) -> None:
        self._arrive()
        self._tell_how_read()
        if self.place.hits is None:
            self.begin_typing()

    def on_resize(self, event: events.Resize) -> None:
        self._size_detail(event.size.height)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._message = []
        if self.screen is self.screen_stack[0] and self.rows.region.contains_point(event.screen_offset):
            self._stop_typing()

    def _size_detail(self, height: int) -> None:
        self._detail.styles.height = min(height // 5, 8) if self.place.pane.has_detail and height >= 15 else 0

    def redraw(self) -> None:
        self.query_bar.redraw()
        for bar in (*self._bars, self._tabs, self._trail, self._detail):
            bar.redraw()
        self._trail.styles.height = len(self._trail_lines(self.size.width))

    def _tab_lines(self, width: int) -> list[Line]:
        tabs = [span for tab in frame.tabs(self.tabs, self._analysis, width) for span in tab]
        matching = frame.matching(self.place, self.search_options, width - width_of(tabs))
        return [spread(tabs, matching, width) if width_of(tabs + matching) <= width else tabs]

    def _trail_lines(self, width: int) -> list[Line]:
        if progress := self._progress:
            text = progress_bar(*progress) if progress.fraction >= 0 else f"{progress.stage}…"
            return [
                spread([(f" {text}", "key")], [] if self.is_typing else [("esc cancels ", "muted")], width)
            ]
        if self._message:
            return [[(" ", ""), *line] for _, line in wrap(self._message, width - 2)][:3]
        if self.is_typing and self.query_bar.completions:
            return [frame.suggestions(self.query_bar.completions, width)]
        return [frame.trail(self.place, width)]

    def _detail_lines(self, width: int) -> list[Line]:
        lines = (
            self.place.pane.detail(width - 3, self._detail.size.height - 1)
            if self._detail.size.height
            else []
        )
        return [frame.rule(self.place.pane.caption(), width), *([(" ", ""), *line] for line in lines)]

    def _footer_lines(self, width: int) -> list[Line]:
        if self.is_typing:
            return [footer("TYPE", _TYPING_HINTS, width)]
        return [footer("BROWSE", [action.hint for action in keymap.all_actions(self) if action.hint], width)]

    def _show_progress(self, progress: Progress | None) -> None:
        if progress != self._progress:
            self._progress = progress
            self.redraw()

    def say(self, text: str, style: str = "strong") -> None:
        """Show a message until the next key."""
        self._message = [(shown(text), style)]
        self.redraw()

    def fail(self, error: Exception) -> None:
        if not isinstance(error, FirthError | OSError | MemoryError):
            self.call_later(self._crash, error)
        elif isinstance(error, QueryError) and error.column and self.is_typing:
            before = width_of([(self.query_bar.entry.value[: error.column - 1], "")])
            is_in_view = before < self.query_bar.entry.size.width
            self._message = [(f"  {' ' * before}^ {error.problem}" if is_in_view else str(error), "error")]
            self.redraw()
        else:
            self.say(explain(error), "error")

    @staticmethod
    def _crash(error: Exception) -> None:
        raise error

    # Keys. They are all handled here, in order, so that a burst of them acts as if typed slowly.

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        if isinstance(event, events.Key) and event.key.startswith("alt+") and event.is_printable:
            # Over a slow link, Esc and the next key arrive together and look like an Alt chord.
            await self.on_event(events.Key("escape", None))
            event = events.Key(event.key.removeprefix("alt+"), event.character)
        key = key_name(event) if isinstance(event, events.Key) else ""
        if key in ("ctrl+c", "ctrl+q"):
            self.leave()
        elif isinstance(self.screen, Dialog):
            await (self.pop_screen() if key == "escape" else self.screen.press(event))
        elif self.is_typing and key not in ("f1", "ctrl+p"):
            await self._type(key, event)
        else:
            if key not in ("escape", "q"):
                await self.jobs.catch_up()
            self._stop_typing()
            self._message = []
            action = next((action for action in keymap.all_actions(self) if key in action.keys.split()), None)
            if action and isinstance(outcome := action.run(), Dialog):
                await self.push_screen(outcome)
            self.redraw()

    def _click_tab(self, x: int) -> None:
        self._stop_typing()
        for pane, tab in zip(self.tabs, frame.tabs(self.tabs, self._analysis, self.size.width), strict=True):
            if 0 <= x < width_of(tab):
                self.switch_to(pane)
            x -= width_of(tab)

    def leave(self) -> None:
        if self.exports.is_busy:
            self.exports.cancel()
            self.say("The export was stopped, and nothing was written. Press q again to quit.", "error")
        else:
            self.exit()

    # Typing

    def begin_typing(self, within: Hits | None = None) -> None:
        self.screen_stack[0].set_focus(self.query_bar.entry)
        self.query_bar.begin(within)
        self._is_draft = False
        self.redraw()

    def edit_query(self, text: str) -> None:
        self.begin_typing()
        self.query_bar.entry.put(text)
        self.redraw()

    def _stop_typing(self) -> None:
        if self.is_typing:
            self.screen_stack[0].set_focus(None)
            self.query_bar.within = None
            self._show_query()
            self.redraw()

    def _show_query(self) -> None:
        self.query_bar.entry.put("" if self.place.hits is None else self.place.hits.query.text[:2_000])
        self.query_bar.entry.cursor_position = 0

    async def _type(self, key: str, event: events.Key | events.Paste) -> None:
        bar, before = self.query_bar, self.query_bar.entry.value
        if key in ("enter", "escape"):
            await self.jobs.catch_up()
            if key == "escape":
                self.jobs.cancel()
            if key == "escape" or not any(style == "error" for _, style in self._message):
                self._message = []
                if key == "enter" and before.strip():
                    memory.remember_query(before)
                self._stop_typing()
        elif key in ("up", "down"):
            bar.recall(1 if key == "up" else -1)
        elif key == "tab":
            bar.complete(self.place.corpus, self.search_options.case)
        else:
            await bar.entry.press(event)
        if self.is_typing and bar.entry.value != before:
            self._search(bar.entry.value)

    def _search(self, text: str) -> None:
        corpus, options, within = self.place.corpus, self.search_options, self.query_bar.within
        pane = self.place.pane
        follows_query = pane.follows_query if isinstance(pane, Analysis) else self._analysis.needs_hits
        analysis = self._analysis if follows_query else LinesPane

        def search() -> tuple[Place, list[tuple[str, int]]]:
            if not text.strip():
                hits = within
            else:
                hits = corpus.search(text, **options.settings()) if within is None else within.narrow(text)
            return self._place_of(corpus, hits, analysis), completions_of(text, corpus, options.case)

        def show(found: tuple[Place, list[tuple[str, int]]]) -> None:
            place, self.query_bar.completions = found
            self._enter(place, replacing=self._is_draft or isinstance(self.place.pane, Welcome))
            self._is_draft = True

        self.jobs.start(search, show, self.fail)

    # Places

    def _place_of(
        self, corpus: Corpus, hits: Hits | None, analysis: type[Analysis] | None = None, **changes: Any
    ) -> Place:
        analysis = analysis or self._analysis
        if hits is None and analysis.needs_hits:
            return Place(corpus, None, Welcome())
        return Place(corpus, hits, analysis(corpus, hits, self._pane_options[analysis].but(**changes)))

    def _go(
        self, make: Callable[[], Place], replacing: bool = False, forgetting: type[Analysis] | None = None
    ) -> None:
        """If it fails, that pane's options are reset: they may name what another corpus had."""

        def failed(error: Exception) -> None:
            if forgetting:
                self._pane_options[forgetting] = forgetting.default_options
            self.fail(error)

        self.jobs.start(make, partial(self._enter, replacing=replacing), failed)

    def _enter(self, place: Place, replacing: bool = False) -> None:
        if replacing and (left := self.places.pop()).hits is place.hits and left.corpus is place.corpus:
            place.texts, place.others = left.texts, {**left.others, type(left.pane): left.pane}
        self.places = [*self.places[-_MOST_PLACES:], place]
        self._arrive()

    def _tell_how_read(self) -> None:
        corpus = self.place.corpus
        memory.remember_corpus(corpus)
        if corpus.index.is_new and corpus.source not in home.SAMPLES:
            self.say(" ".join(reading_summary(corpus)[:3]), "")

    def _arrive(self) -> None:
        place, pane = self.place, self.place.pane
        if isinstance(pane, Analysis):
            self._analysis = type(pane)
            self._pane_options[type(pane)] = pane.options
            self._views[pane.key] = type(pane)
        if place.hits is not None:
            self.search_options = place.hits.options
        if not self.is_typing:
            self._show_query()
        self._message = []
        self._size_detail(self.size.height)
        self.rows.show(pane)
        self.redraw()

        def warm_up(texts: int | None) -> None:
            place.texts = texts
            self.redraw()
            self._spare_time.start(pane.warm_up, lambda _: None, self.fail)

        self._spare_time.start(lambda: None if place.hits is None else place.hits.texts, warm_up, self.fail)

    def go_back(self) -> None:
        if self.jobs.is_busy or (self.exports.is_busy and self._progress):
            (self.jobs if self.jobs.is_busy else self.exports).cancel()
            self._show_query()
            self.say("Cancelled.")
        elif len(self.places) > 1:
            self.places.pop()
            self._arrive()

    def visit(self, pane: Pane) -> None:
        self.jobs.cancel()
        self._enter(Place(self.place.corpus, self.place.hits, pane, texts=self.place.texts))

    def switch_to(self, analysis: type[Analysis]) -> None:
        self.jobs.cancel()
        while len(self.places) > 1 and not isinstance(self.place.pane, Analysis | Welcome):
            self.places.pop()
        place = self.place
        if known := {**place.others, type(place.pane): place.pane}.get(analysis):
            self._enter(Place(place.corpus, place.hits, known), replacing=True)
        elif place.hits is None and analysis.needs_hits:
            self._analysis = analysis
            self._enter(Place(place.corpus, None, Welcome()), replacing=True)
        else:
            self._go(
                partial(self._place_of, place.corpus, place.hits, analysis),
                replacing=True,
                forgetting=analysis,
            )

    def show_pane(self, make: Callable[[], Pane], replacing: bool = False) -> None:
        place = self.place
        self._go(lambda: Place(place.corpus, place.hits, make(), texts=place.texts), replacing)

    def options_form(self, *only: str) -> Form:
        return prompts.options_form(self, only)

    def narrow(self, step: Callable[[], Hits], replacing: bool = False) -> None:
        """Take a step from the hits on the screen, and stay in this pane."""
        self._go(lambda: self._place_of((hits := step()).corpus, hits), replacing)

    def open_lines(self, find: Callable[[], Hits]) -> None:
        self._go(lambda: self._place_of((hits := find()).corpus, hits, LinesPane))

    def configure(self, search: dict[str, Any] | None = None, **changes: Any) -> None:
        """Change the pane's options, and those of the search, in place."""
        corpus, hits = self.place.corpus, self.place.hits
        options = self.search_options.but(**search or {})
        if isinstance(self.place.pane, Welcome) or (hits is None and not changes):
            self.search_options = options
            self.redraw()
            return

        def remake() -> Place:
            found = hits if hits is None or options == hits.options else hits.again(**options.settings())
            return self._place_of(corpus, found, **changes)

        self._go(remake, replacing=isinstance(self.place.pane, Analysis))

    def change_corpus(self, find: Callable[[], Corpus]) -> None:
        """Open a corpus or subcorpus, and ask it the same question."""
        hits, index = self.place.hits, self.place.corpus.index

        def remake() -> Place:
            corpus = find()
            is_same = corpus.index is index
            try:
                if hits is None or hits.query.syntax == "fixed":
                    return self._place_of(corpus, None)
                found = (
                    hits.again(corpus)
                    if is_same
                    else corpus.search(hits.query.text, **hits.options.settings())
                )
                return self._place_of(corpus, found)
            except FirthError:
                if is_same:
                    raise
                return Place(corpus, None, Welcome())  # It lacks an attribute or field that was in use.

        def show(place: Place) -> None:
            is_another = place.corpus.index is not self.place.corpus.index
            self._enter(place)
            if is_another:
                self._tell_how_read()

        self.jobs.start(remake, show, self.fail)
