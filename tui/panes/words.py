"""The Words pane's views: frequency lists, burstiness, repeats and keywords."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from firth.engine import Corpus, Hits, UsageError
from firth.engine.stats.keywords import KeywordOptions
from firth.engine.stats.repeats import RepeatOptions
from firth.engine.stats.words import WordOptions
from firth.tui.actions import Action, frequency_actions
from firth.tui.layout import Line, shown
from firth.tui.panes.chart import ChartPane
from firth.tui.panes.pane import Analysis, paragraph
from firth.tui.panes.passages import document_label
from firth.tui.panes.table import TablePane

if TYPE_CHECKING:
    from firth.tui.app import Browser

_QUICKLY_COUNTED = 300_000  # hits


class WordsView(Analysis):
    title = "Words"
    key = "7"
    needs_hits = False
    hidden_options: ClassVar[tuple[str, ...]] = ("sort", "histogram")


class FrequencyPane(WordsView, TablePane):
    view = "frequency"
    default_options = WordOptions()
    options: WordOptions

    def __init__(self, corpus: Corpus, hits: Hits | None, options: WordOptions) -> None:
        if options.n != 2 and options.sort in ("mi", "t"):
            options = options.but(sort="f")
        if options.containing and hits is not None and hits.query.syntax != "fixed":
            options = options.but(containing=hits.query.text)
        names = ["word", "f", "df", *["mi", "t"] * (options.n == 2), "ridf"]
        super().__init__(corpus, hits, options, corpus.words(**options.settings()), names)

    @property
    def follows_query(self) -> bool:
        return bool(self.options.containing)

    def settings(self) -> str:
        options = self.options
        parts = [self.view, "words" if options.n == 1 else f"{options.n}-grams", f"f≥{options.min_freq}"]
        extras = {
            "by": options.by != "word",
            "pattern": options.pattern,
            "containing": options.containing,
            "stop": options.stop,
        }
        return " · ".join(
            parts + [f"{name} {getattr(options, name)}" for name, is_set in extras.items() if is_set]
        )

    def empty(self, width: int) -> list[Line]:
        return [
            [],
            *paragraph("Nothing is listed. Press - to ask for less, [ for shorter n-grams, or o.", width),
        ]

    def actions(self, browser: "Browser") -> list[Action]:
        options, change = self.options, browser.route.configure
        query = None if options.containing or self.hits is None else self.hits.query.text
        # Most n-grams occur once, and listing those would only be slow.
        least = max(options.min_freq, 2) if options.n == 1 else options.min_freq
        return [
            *super().actions(browser),
            Action("]", "Longer n-grams", partial(change, n=options.n + 1, min_freq=least), "[] n"),
            Action("[", "Shorter n-grams", partial(change, n=max(options.n - 1, 1))),
            *frequency_actions(change, options),
            Action(
                "f",
                "Filter by a pattern or a stop list",
                partial(browser.options_form, "pattern", "stop"),
                "f filter",
            ),
            Action("x", "Only n-grams that contain the query, or all", partial(change, containing=query)),
        ]


class BurstinessPane(FrequencyPane):
    view = "burstiness"
    default_options = WordOptions(min_freq=10, sort="ridf")


class RepeatsPane(WordsView, TablePane):
    view = "repeats"
    default_options = RepeatOptions(min_length=5)
    options: RepeatOptions

    def __init__(self, corpus: Corpus, hits: Hits | None, options: RepeatOptions) -> None:
        super().__init__(
            corpus, hits, options, corpus.repeats(**options.settings()), ["text", "length", "f", "df"]
        )

    def settings(self) -> str:
        return f"repeats · {self.options.min_length} tokens or more · f≥{max(self.options.min_freq, 2)}"

    def detail(self, width: int, height: int) -> list[Line]:
        return paragraph(shown(self.cells(self.cursor).text[: width * height]), width) if len(self) else []

    def empty(self, width: int) -> list[Line]:
        return [
            [],
            *paragraph("No passage of that length is repeated. Press [ to ask for shorter ones.", width),
        ]

    def actions(self, browser: "Browser") -> list[Action]:
        length, change = self.options.min_length, browser.route.configure
        return [
            *super().actions(browser),
            Action("]", "Only longer passages", partial(change, min_length=length + 1), "[] length"),
            Action("[", "Shorter passages too", partial(change, min_length=max(length - 1, 1))),
            *frequency_actions(change, self.options),
        ]


class PrefixLengthsPane(WordsView, ChartPane):
    view = "repeat lengths"
    default_options = RepeatOptions(histogram=True)
    hidden_options = ("sort", "histogram", "min_freq", "min_length", "punctuation")

    def __init__(self, corpus: Corpus, hits: Hits | None, options: RepeatOptions) -> None:
        super().__init__(
            corpus, hits, options, corpus.repeats(**options.settings()), "f", is_logarithmic=True
        )

    def settings(self) -> str:
        return "repeat lengths (LCP) · bars on a log scale"


class KeywordsPane(WordsView, TablePane):
    view = "keywords"
    default_options = KeywordOptions(min_freq=3)
    options: KeywordOptions

    def __init__(self, corpus: Corpus, hits: Hits | None, options: KeywordOptions) -> None:
        has_reference = options.against or options.against_where or corpus.tokens < corpus.whole().tokens
        table = corpus.keywords(**options.settings()) if has_reference else None
        super().__init__(corpus, hits, options, table, ["word", "f", "f_ref", "ll", "log_ratio", "df"])

    def settings(self) -> str:
        direction = "rarer" if self.options.negative else "commoner"
        options = self.options
        reference = " ".join(filter(None, [options.against, options.against_where])) or "the rest"
        without = f" · without {options.without}" * bool(options.without)
        return f"keywords · {direction} than in {reference}{without}" if len(self) else "keywords"

    def _column(self) -> str:
        """That of the side on which the current word is commoner."""
        return "f" if self.cells(self.cursor).ll >= 0 else "f_ref"

    def caption(self) -> str:
        if not len(self) or not 0 < (f := self.cells(self.cursor)[self._column()]) <= _QUICKLY_COUNTED:
            return ""
        with suppress(UsageError):  # A frequency list has no texts.
            name, count = self._table.hits(self.cursor, self._column()).fullest_text()
            return f"{count:,} of {f:,} in {document_label(name)}"
        return ""

    def _leave_out(self, browser: "Browser") -> None:
        if len(self):
            name, _ = self._table.hits(self.cursor, self._column()).fullest_text()
            browser.route.open_pane(
                KeywordsPane, without="|".join(filter(None, [self.options.without, name]))
            )

    def empty(self, width: int) -> list[Line]:
        advice = (
            "Keywords set some texts against a reference.\n\nPress w to choose texts, which are then"
            " compared with the rest. Or press a to name other texts, another corpus or a frequency list."
        )
        return [[], *paragraph(advice, width)]

    def open(self, browser: "Browser") -> None:
        self.open_column(browser, None)

    def actions(self, browser: "Browser") -> list[Action]:
        flip = partial(browser.route.configure, negative=not self.options.negative)
        return [
            *super().actions(browser),
            Action(
                "a",
                "Choose the reference: other texts, a corpus or a list",
                partial(browser.options_form, "against_where", "against"),
                "a against",
            ),
            Action(
                "x",
                "Leave out the text that has most of this word",
                partial(self._leave_out, browser),
                "x exclude",
            ),
            Action("d", "Switch direction: commoner or rarer here", flip, "d direction"),
            Action(
                "b", "Open the word's lines in the reference", partial(self.open_column, browser, "f_ref")
            ),
            *frequency_actions(browser.route.configure, self.options),
        ]
