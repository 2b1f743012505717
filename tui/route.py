"""The places that the browser has been, and the moves that lead to the next."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from firth.engine import Corpus, FirthError, Hits
from firth.engine.query.tree import SearchOptions
from firth.tui.jobs import Jobs
from firth.tui.memory import Visit, remember_visit
from firth.tui.panes.lines import LinesPane
from firth.tui.panes.pages import StandIn, Unavailable, Welcome
from firth.tui.panes.pane import Analysis, Pane, Place
from firth.tui.panes.registry import ANALYSES
from firth.tui.settings import Settings

_MOST_PLACES = 40


def _after(view: type[Analysis]) -> type[Analysis]:
    views = [other for other in ANALYSES if other.key == view.key]
    return views[(views.index(view) + 1) % len(views)]


class Route:
    """A move that takes time is a job, and the place changes only once it is done."""

    def __init__(
        self,
        start: tuple[Corpus, Hits | None, SearchOptions],
        settings: Settings,
        jobs: Jobs,
        arrived: Callable[[], None],
        failed: Callable[[Exception], None],
    ) -> None:
        corpus, hits, self.search_options = start
        self._jobs, self._arrived, self._failed = jobs, arrived, failed
        self.analysis: type[Analysis] = LinesPane
        self._defaults = {pane: settings.applied(pane.title, pane.default_options) for pane in ANALYSES}
        self._options = dict(self._defaults)
        self._views: dict[str, type[Analysis]] = {}  # each key's last view
        self.places = [self._place_of(corpus, hits)]

    @property
    def place(self) -> Place:
        return self.places[-1]

    @property
    def tabs(self) -> list[type[Analysis]]:
        """What each digit shows: its pane's last view, or if that is on the screen its first."""
        firsts = {view.key: view for view in reversed(ANALYSES)}
        is_showing = isinstance(self.place.pane, Analysis | Unavailable)
        views = firsts | self._views | ({self.analysis.key: firsts[self.analysis.key]} if is_showing else {})
        return [views[key] for key in sorted(views)]

    @property
    def next_view(self) -> type[Analysis]:
        return _after(self.analysis)

    def skip_view(self) -> bool:
        """Go on past a view that is slow to come, if one is."""
        awaited = next((view for view in ANALYSES if view is self._jobs.subject), None)
        if awaited is None or _after(awaited) is awaited:
            return False
        self.switch_to(_after(awaited))
        return True

    def _place_of(
        self, corpus: Corpus, hits: Hits | None, analysis: type[Analysis] | None = None, **changes: Any
    ) -> Place:
        analysis = analysis or self.analysis
        if hits is None and analysis.needs_hits:
            return Place(corpus, None, Welcome())
        return Place(corpus, hits, analysis(corpus, hits, self._options[analysis].but(**changes)))

    def place_of_query(self, hits: Hits | None) -> Place:
        """In this pane if it depends on the query, and otherwise in Lines."""
        pane = self.place.pane
        follows_query = pane.follows_query if isinstance(pane, Analysis) else self.analysis.needs_hits
        return self._place_of(self.place.corpus, hits, self.analysis if follows_query else LinesPane)

    def _go(self, make: Callable[[], Place], replacing: bool = False) -> None:
        self._jobs.start(make, partial(self.enter, replacing=replacing), self._failed)

    def enter(self, place: Place, replacing: bool = False) -> None:
        if replacing and (left := self.places.pop()).hits is place.hits and left.corpus is place.corpus:
            place.texts, place.others = left.texts, {**left.others, type(left.pane): left.pane}
        self.places = [*self.places[-_MOST_PLACES:], place]
        self._arrive()

    def _arrive(self) -> None:
        pane, hits = self.place.pane, self.place.hits
        if isinstance(pane, Analysis):
            self.analysis = type(pane)
            self._views.pop(pane.key, None)
            if pane.is_returned_to:
                self._views[pane.key] = type(pane)
            self._options[type(pane)] = pane.options
        if hits is not None:
            self.search_options = hits.options
        self._arrived()

    def back(self) -> None:
        if len(self.places) > 1:
            self.places.pop()
            self._arrive()

    def visit(self, pane: Pane) -> None:
        self._jobs.cancel()
        self.enter(Place(self.place.corpus, self.place.hits, pane, texts=self.place.texts))

    def show_pane(self, make: Callable[[], Pane], replacing: bool = False) -> None:
        place = self.place
        self._go(lambda: Place(place.corpus, place.hits, make(), texts=place.texts), replacing)

    def switch_to(self, analysis: type[Analysis], **changes: Any) -> None:
        self._jobs.cancel()
        while len(self.places) > 1 and not isinstance(self.place.pane, Analysis | StandIn):
            self.places.pop()
        place = self.place

        def remake() -> Place:
            try:
                return self._place_of(place.corpus, place.hits, analysis, **changes)
            except (FirthError, OSError):  # Its options may name texts or a file that are gone.
                try:
                    return self._place_of(
                        place.corpus, place.hits, analysis, **analysis.default_options.settings()
                    )
                except FirthError as error:
                    page = Unavailable(analysis.view, str(error), _after(analysis) is not analysis)
                    return Place(place.corpus, place.hits, page)

        def show(found: Place) -> None:
            self.analysis = analysis
            self.enter(found, replacing=True)

        if (
            not changes
            and (known := {**place.others, type(place.pane): place.pane}.get(analysis)) is not None
        ):
            self.enter(Place(place.corpus, place.hits, known), replacing=True)
        elif place.hits is None and analysis.needs_hits:
            self.analysis = analysis
            self.enter(Place(place.corpus, None, Welcome()), replacing=True)
        else:
            self._jobs.start(remake, show, self._failed)
            self._jobs.subject = analysis

    def narrow(self, step: Callable[[], Hits], replacing: bool = False) -> None:
        """Take a step from the hits on the screen, and stay in this pane."""
        self._go(lambda: self._place_of((hits := step()).corpus, hits), replacing)

    def open_lines(self, find: Callable[[], Hits]) -> None:
        self._go(lambda: self._place_of((hits := find()).corpus, hits, LinesPane))

    def open_pane(self, analysis: type[Analysis], **changes: Any) -> None:
        """Go on to another view of the same hits."""
        self._go(partial(self._place_of, self.place.corpus, self.place.hits, analysis, **changes))

    def configure(self, search: dict[str, Any] | None = None, **changes: Any) -> None:
        """Change the pane's options, and those of the search, in place."""
        corpus, hits = self.place.corpus, self.place.hits
        options = self.search_options.but(**search or {})
        if hits is None and not changes:
            self.search_options = options
            self._arrived()
            return

        def remake() -> Place:
            found = hits if hits is None or options == hits.options else hits.again(**options.settings())
            return self._place_of(corpus, found, **changes)

        self._go(remake, replacing=isinstance(self.place.pane, Analysis))

    def remember(self) -> None:
        """At each move rather than on leaving, since a connection may drop."""
        place, pane = self.place, self.place.pane
        if isinstance(pane, Analysis):
            remember_visit(place.corpus, place.hits, [pane.title, pane.view], pane.options.changes())
        elif isinstance(pane, Welcome):
            remember_visit(place.corpus, None, [], {})

    def resume(self, visit: Visit) -> None:
        """Go back to where the browser was left, as far as the texts still allow."""
        whole = self.place.corpus
        analysis = next((pane for pane in ANALYSES if [pane.title, pane.view] == visit.pane), LinesPane)

        def remake() -> Place:
            corpus, hits = whole, None
            with suppress(FirthError, OSError):
                corpus = visit.search.texts(whole)
                hits = visit.search.hits(whole) if visit.search.query else None
                return self._place_of(
                    corpus if hits is None else hits.corpus, hits, analysis, **visit.options
                )
            return self._place_of(corpus, hits, LinesPane)

        self._go(remake, replacing=True)

    def _repeatable_hits(self) -> Hits | None:
        hits = self.place.hits
        return None if hits is None or hits.query.syntax == "fixed" else hits

    def choose_texts(self, find: Callable[[], Corpus]) -> None:
        """Take the same steps in a subcorpus."""
        hits = self._repeatable_hits()
        self._go(lambda: self._place_of(corpus := find(), None if hits is None else hits.again(corpus)))

    def open_corpus(self, find: Callable[[], Corpus]) -> None:
        """Ask another corpus the same query. Panes start afresh, as their options may name old fields."""
        hits = self._repeatable_hits()

        def remake() -> Place:
            corpus = find()
            try:
                found = None if hits is None else corpus.search(hits.query.text, **hits.options.settings())
            except FirthError:  # It lacks an attribute of the query.
                found = None
            return self._place_of(
                corpus, found, LinesPane, **self._defaults[LinesPane].but(tags=False).settings()
            )

        def show(place: Place) -> None:
            self.analysis, self._options = LinesPane, dict(self._defaults)
            self.enter(place)

        self._jobs.start(remake, show, self._failed)
