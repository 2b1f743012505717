"""The browser: its frame and its keys."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import App, ComposeResult

from firth.engine import Corpus, FirthError, Hits, QueryError, home, open_corpus
from firth.engine.description import reading_summary
from firth.engine.errors import PutOffError, explain
from firth.engine.index.index import Index
from firth.engine.query.tree import SearchOptions
from firth.engine.work import Progress
from firth.tui import frame, keymap, memory, prompts
from firth.tui.actions import footer
from firth.tui.jobs import Jobs
from firth.tui.labelling import Labelling
from firth.tui.layout import Line, progress_bar, shown, spread, width_of, wrap
from firth.tui.panes.pane import Place, Typed
from firth.tui.route import Route
from firth.tui.searching import HINTS, Searching
from firth.tui.settings import Settings, read_settings
from firth.tui.widgets.dialogs import Dialog, Form
from firth.tui.widgets.drawing import Bar, use_theme
from firth.tui.widgets.entry import key_name, read_escape_as_a_key
from firth.tui.widgets.query_bar import QueryBar
from firth.tui.widgets.rows import Rows

# Those that act on what is on the screen even while a long job runs.
_PROMPT_KEYS = {*"jkhlgG/123456789", "up", "down", "pageup", "pagedown", "space", "home", "end", "backspace"}


class Browser(App[None], inherit_bindings=False):
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { overflow: hidden; }"

    def __init__(
        self,
        corpus: Corpus | None = None,
        hits: Hits | None = None,
        options: SearchOptions | None = None,
        settings: Settings | None = None,
        visit: memory.Visit | None = None,
    ) -> None:
        super().__init__(ansi_color=True)
        read_escape_as_a_key()
        self.settings, self._visit = settings or read_settings(), visit
        self.theme = "ansi-light" if self.settings.theme == "light" else "ansi-dark"
        use_theme(self.settings.theme)
        self.labelling = Labelling(self)
        self._index: Index | None = None  # the last one shown
        self._typed_ahead: list[events.Key | events.Paste] = []
        self.message: Line = []
        self._progress: Progress | None = None
        self.jobs, self.exports = Jobs(self._show_progress), Jobs(self._show_progress)
        self._spare_time = Jobs(lambda _: None)
        start = corpus or open_corpus(), hits, options or SearchOptions()
        self.route = Route(start, self.settings, self.jobs, self._arrive, self.fail)

        self.query_bar = QueryBar(lambda width: frame.counts(self.place, self.route.search_options, width))
        self.searching = Searching(self, self.query_bar)
        self.rows = Rows(self.place.pane, self.redraw, lambda: self.place.pane.open(self))
        self._tabs = Bar(self._tab_lines, click=self._click_tab)
        self._trail = Bar(self._trail_lines)
        self._detail = Bar(self._detail_lines)
        self._bars = [Bar(lambda width: [frame.header(self.place.corpus, width)]), Bar(self._footer_lines)]

    @property
    def place(self) -> Place:
        return self.route.place

    @property
    def _typed_pane(self) -> Typed | None:
        pane = self.place.pane
        return pane if isinstance(pane, Typed) and pane.is_typing and not self.searching.is_on else None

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
        visit, self._visit = self._visit, None
        if visit and visit.source != self.place.corpus.source:
            self.say(f"The last corpus, {visit.source}, cannot be opened now.")
            visit = None
        if visit:
            self.route.resume(visit)
        if self.place.hits is None and not (visit and visit.shows_something):
            self.searching.begin()

    def on_resize(self, event: events.Resize) -> None:
        self._size_detail(event.size.height)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.message = []
        if self.screen is self.screen_stack[0] and self.rows.region.contains_point(event.screen_offset):
            self.searching.end()

    def _size_detail(self, height: int) -> None:
        self._detail.styles.height = self.place.pane.detail_height(height)

    def _arrive(self) -> None:
        place, pane = self.place, self.place.pane
        if not self.searching.is_on:
            self.searching.show_query()
        self.message = []
        self._size_detail(self.size.height)
        pane.arrive(self)
        self.rows.show(pane)
        if (index := place.corpus.index) is not self._index:
            self._index = index
            memory.remember_corpus(place.corpus)
            if index.is_new and place.corpus.source not in home.SAMPLES:
                self.message = [(shown(" ".join(reading_summary(place.corpus)[:3])), "")]
            index.is_new = False
        if not (self._visit or self.searching.is_on):
            self.route.remember()
        self.resume()

        def warm_up(texts: int | None) -> None:
            place.texts = texts
            self.redraw()
            self._spare_time.start(pane.warm_up, lambda _: None, self.fail)

        self._spare_time.start(lambda: None if place.hits is None else place.hits.texts, warm_up, self.fail)

    def resume(self) -> None:
        """The pane is ready for any keys that have waited."""
        self.redraw()
        if self._typed_ahead:
            self.call_later(self._replay)

    def redraw(self) -> None:
        self.query_bar.redraw()
        for bar in (*self._bars, self._tabs, self._trail, self._detail):
            bar.redraw()
        self._trail.styles.height = len(self._trail_lines(self.size.width))

    def _tab_lines(self, width: int) -> list[Line]:
        return [[span for tab in frame.tabs(self.route.tabs, self.route.analysis, width) for span in tab]]

    def _trail_lines(self, width: int) -> list[Line]:
        if progress := self._progress:
            text = progress_bar(*progress) if progress.fraction >= 0 else f"{progress.stage}…"
            hint = "" if self.searching.is_on or self._typed_pane else "esc cancels "
            return [spread([(f" {text}", "key")], [(hint, "muted")], width)]
        if self.message:
            return [[(" ", ""), *line] for _, line in wrap(self.message, width - 2)][:3]
        if self.searching.is_on and self.query_bar.completions:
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
        if self.searching.is_on:
            return [footer("TYPE", HINTS, width)]
        if pane := self._typed_pane:
            return [footer("TYPE", pane.typing_hints, width)]
        hints = [action.hint for action in keymap.all_actions(self) if action.hint]
        return [footer("LABEL" if self.labelling.is_on else "BROWSE", hints, width)]

    def _show_progress(self, progress: Progress | None) -> None:
        if progress != self._progress:
            self._progress = progress
            self.redraw()

    def say(self, text: str, style: str = "strong") -> None:
        """Show a message until the next key."""
        self.message = [(shown(text), style)]
        self.redraw()

    def fail(self, error: Exception) -> None:
        self._typed_ahead = []
        if not isinstance(error, FirthError | OSError | MemoryError):
            self.call_later(self._crash, error)
        elif isinstance(error, PutOffError):
            self.say(str(error))
        elif isinstance(error, QueryError) and error.column and self.searching.is_on:
            before = width_of([(self.query_bar.entry.value[: error.column - 1], "")])
            is_in_view = before < self.query_bar.entry.size.width
            self.message = [(f"  {' ' * before}^ {error.problem}" if is_in_view else str(error), "error")]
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
        elif self.searching.is_on and key not in ("f1", "ctrl+p"):
            await self.searching.press(key, event)
        else:
            if key != "escape" and not self._typed_pane:
                await self.jobs.catch_up()
            if (pane := self._typed_pane) and key not in ("f1", "ctrl+p"):
                await self._type_in(pane, key, event)
                return
            if key == "v" and not self._typed_ahead and self.route.skip_view():
                return
            may_wait = key not in ("escape", "q") and not pane
            if may_wait and self.jobs.is_busy and (self._typed_ahead or key not in _PROMPT_KEYS):
                self._typed_ahead.append(event)  # It is meant for the pane that is on its way.
                return
            self.searching.end()
            self.message = []
            action = next((action for action in keymap.all_actions(self) if key in action.keys.split()), None)
            await self._act(action.run if action else lambda: None)

    async def _act(self, run: Callable[[], object]) -> None:
        try:
            if isinstance(outcome := run(), Dialog):
                await self.push_screen(outcome)
        except (FirthError, OSError) as error:
            self.fail(error)
        self.redraw()

    async def _replay(self) -> None:
        keys, self._typed_ahead = self._typed_ahead, []
        for event in keys:
            await self.on_event(event)

    def _click_tab(self, x: int) -> None:
        self.searching.end()
        for pane, tab in zip(
            self.route.tabs, frame.tabs(self.route.tabs, self.route.analysis, self.size.width), strict=True
        ):
            if 0 <= x < width_of(tab):
                self.route.switch_to(pane)
            x -= width_of(tab)

    def go_back(self) -> None:
        if self.jobs.is_busy or (self.exports.is_busy and self._progress):
            (self.jobs if self.jobs.is_busy else self.exports).cancel()
            self._typed_ahead = []
            self.searching.show_query()
            self.say("Cancelled.")
        else:
            self.route.back()

    def options_form(self, *only: str) -> Form:
        return prompts.options_form(self, only)

    def leave(self) -> None:
        if self.exports.is_busy:
            self.exports.cancel()
            self.say("The export was stopped, and nothing was written. Press q again to quit.", "error")
        else:
            self.exit()

    async def _type_in(self, pane: Typed, key: str, event: events.Key | events.Paste) -> None:
        if self._typed_ahead or not pane.is_ready_for(self, key):
            self._typed_ahead.append(event)
            return
        self.message = []
        text = event.text if isinstance(event, events.Paste) else event.is_printable * (event.character or "")
        await self._act(partial(pane.press, self, key, text))
