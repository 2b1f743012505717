"""The Spelling pane's first view: doubtful words, and what they could have been."""

from bisect import bisect_left
from functools import partial
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len

from firth.engine import FirthError, Hits
from firth.engine.correction.personal import add_personal_word, personal_words
from firth.engine.correction.tables import SpellOptions, spell
from firth.engine.export import export, format_of
from firth.tui.actions import Action
from firth.tui.layout import Line, counted, fit, padded, percent, shown
from firth.tui.panes.drafting import DraftPane, Request
from firth.tui.panes.lines import LinesPane
from firth.tui.panes.pane import Place
from firth.tui.widgets.draft_sheet import Mark

if TYPE_CHECKING:
    from firth.engine.correction.proof import Proof
    from firth.engine.correction.reading import Suggestion
    from firth.tui.app import Browser

_MOST_CANDIDATES = 8
_LEAST_PROBABILITY = 1e-4
_SIDE_BY_SIDE = 130  # cells that hold the candidates and the lines
_MEANINGS = "channel: how easy the slip · prior: how common · context: fit to neighbours"


class _Checked(NamedTuple):
    proof: "Proof"
    start: int = 0  # of the word at the caret
    written: str = ""
    is_doubtful: bool = False
    candidates: "tuple[Suggestion, ...]" = ()  # their stops are places in the whole text
    chosen: int = 0
    lines: LinesPane | None = None


def _shared_start(first: str, second: str) -> int:
    sizes = range(1, min(len(first), len(second)) + 1)
    return bisect_left(sizes, True, key=lambda size: not first.startswith(second[:size]))


def _shares(scores: list[float]) -> list[float]:
    weights = [exp(score - max(scores)) for score in scores]
    return [weight / sum(weights) for weight in weights]


class CorrectionsPane(DraftPane[_Checked]):
    view = "corrections"
    awaiting_keys = ("tab", "ctrl+n", "shift+tab", "ctrl+t", "ctrl+l", "ctrl+k")
    typing_hints = ("tab accept", "^n next", "^t other", "^l learn", *DraftPane.typing_hints)
    invitation = "Doubtful words are underlined, and the corrections for the word at the cursor appear here."
    _marked: tuple[str, object, list[Mark]] = ("", None, [])

    def analyse(self, request: Request) -> _Checked:
        from firth.engine.correction.proof import Proof
        from firth.engine.correction.speller import speller_of

        speller = speller_of(self.corpus)
        proof = Proof(
            speller, request.text, personal_words(speller.language), self.result and self.result.proof
        )
        if not (spot := proof.word_at(request.caret)):
            return _Checked(proof)
        reading, number, offset = spot
        found = reading.suggestions(number, _MOST_CANDIDATES)
        likely = [c for n, c in enumerate(found) if n < 3 or c.probability >= _LEAST_PROBABILITY]
        candidates = tuple(candidate._replace(stop=offset + candidate.stop) for candidate in likely)
        is_doubtful, start = reading.is_doubtful(number), reading.words[number].start
        first = next((n for n, c in enumerate(candidates) if c.is_as_written != is_doubtful), 0)
        chosen = (first + request.choice) % max(len(candidates), 1)
        before = reading.words[number - 1].form if number else ""
        after = reading.words[number + 1].form if number + 1 < len(reading.words) else ""
        hits = self._examples(before, candidates[chosen].word, after) if candidates else None
        lines = LinesPane(self.corpus, hits, LinesPane.default_options) if hits else None
        written = reading.text[start : reading.stop_of(number)]
        return _Checked(proof, offset + start, written, is_doubtful, candidates, chosen, lines)

    def _examples(self, before: str, word: str, after: str) -> Hits | None:
        """The word's lines, with the same neighbours if the corpus has any."""
        phrases = [(before, word, after), (before, word), (word, after), (word,)]
        try:
            return next(
                filter(None, (self.corpus.search(f'"{" ".join(p)}"') for p in phrases if all(p))), None
            )
        except FirthError:
            return None

    def marks(self) -> list[Mark]:
        """Until an edit has been analysed, the marks on either side of it keep to their words."""
        text = self.draft.text
        if self._marked[:2] != (text, self.answered):
            old = self.answered.text if self.answered else ""
            head = _shared_start(old, text)
            tail, shift = len(old) - _shared_start(old[head:][::-1], text[head:][::-1]), len(text) - len(old)
            spans = self.result.proof.doubts if self.result else []
            moved = (
                (a, b) if b <= head else (a + shift, b + shift) for a, b in spans if b <= head or a >= tail
            )
            self._marked = text, self.answered, [(start, stop, "mark") for start, stop in moved]
        return self._marked[2]

    def whereabouts(self) -> str:
        return f"{len(self.marks()):,} doubtful" if self.result else ""

    def caption(self) -> str:
        if not (found := self.result) or not found.written:
            return ""
        verdict = (
            "looks right" if not found.is_doubtful else "is doubtful" if found.candidates else "is not known"
        )
        return f"{shown(found.written[:40])} {verdict}"

    def panel(self, result: _Checked, width: int, height: int) -> list[Line]:
        if not result.candidates:
            return [[("No word is near it. ^l adds it to your own words.", "muted")]] * result.is_doubtful
        if height < 3:
            later = result.candidates[result.chosen + 1 :]
            chosen, *rest = [
                f"{c.word} {percent(c.probability)}" for c in (result.candidates[result.chosen], *later)
            ]
            return [[("▌", "key"), (chosen, "strong"), (" · ".join(["", *rest]), "")]]
        if width >= _SIDE_BY_SIDE:
            table = self._candidates(result, len(_MEANINGS) + 1, height)
            lines = self._lines(result, width - len(_MEANINGS) - 3, height)
            rows = ((table[n : n + 1] or [[]], lines[n : n + 1] or [[]]) for n in range(height))
            return [[*fit(left[0], len(_MEANINGS) + 3), *right[0]] for left, right in rows]
        table = self._candidates(result, width, height - (height // 3 if height > 5 else 0))
        return [*table, *self._lines(result, width, height - len(table))]

    def _candidates(self, result: _Checked, width: int, height: int) -> list[Line]:
        """Each factor's column is how it alone would share out the candidates."""
        factors = [candidate.factors for candidate in result.candidates]
        columns = {
            "likely": [candidate.probability for candidate in result.candidates],
            "channel": _shares([f.channel for f in factors]),
            "prior": _shares([f.prior for f in factors]),
            "context": _shares([f.left + f.right for f in factors]),
        }
        names = [c.word + " (as it is)" * (c.is_as_written and width > 50) for c in result.candidates]
        gap = 2 if width > 50 else 1
        size = min(max(*map(cell_len, names), 20), width - 1 - sum(len(name) + gap for name in columns))
        lines: list[Line] = [[(" " * (size + 1) + "".join(" " * gap + name for name in columns), "strong")]]
        top = max(result.chosen + 2 - height, 0)
        for number in range(top, min(len(names), top + height - 1)):
            cells = "".join(
                percent(shares[number]).rjust(len(name) + gap) for name, shares in columns.items()
            )
            is_chosen = number == result.chosen
            lines.append(
                [
                    ("▌" if is_chosen else " ", "key"),
                    (padded(names[number], size) + cells, "strong" * is_chosen),
                ]
            )
        return lines + [[(" " + _MEANINGS, "muted")]] * (len(lines) < height and width > len(_MEANINGS))

    def _lines(self, result: _Checked, width: int, height: int) -> list[Line]:
        if not result.lines:
            absence = f" {self.corpus.name} has no line with {result.candidates[result.chosen].word}."
            return [[(shown(absence), "muted")]][:height]
        result.lines.lay_out(width - 1, height)
        return [[(" ", ""), *result.lines.row(n, width - 1)] for n in range(min(height, len(result.lines)))]

    def actions(self, browser: "Browser") -> list[Action]:
        def act(keys: str, help: str, run: "partial[None]", hint: str = "") -> Action:
            return Action(keys, help, partial(self.change, browser, run), hint)

        typing, *rest = super().actions(browser)
        return [
            typing,
            act("a tab", "Accept the chosen correction", partial(self._accept, browser), "a accept"),
            act("n ctrl+n", "The next doubtful word", partial(self._seek, browser, 1), "n next"),
            act("N shift+tab", "The doubtful word before", partial(self._seek, browser, -1)),
            act("t ctrl+t", "Choose the next candidate", partial(self._choose), "t other"),
            act(
                "l ctrl+l",
                "Learn the word: add it to your personal list",
                partial(self._learn, browser),
                "l learn",
            ),
            Action("L ctrl+k", "Open the chosen candidate's lines", partial(self._open_lines, browser)),
            *rest,
        ]

    @property
    def _current(self) -> _Checked | None:
        return self.result if self.answered == self.request else None

    def _accept(self, browser: "Browser") -> None:
        if (found := self._current) and found.candidates:
            draft, chosen = self.draft, found.candidates[found.chosen]
            beyond = max(draft.caret - chosen.stop, 0)
            draft.replace(found.start, chosen.stop, chosen.word)
            draft.caret = found.start + len(chosen.word) + beyond
            if chosen.is_as_written:
                browser.say(
                    "Left as it is. ^t chooses another candidate, and ^n finds the next doubtful word."
                )

    def _seek(self, browser: "Browser", direction: int) -> None:
        """The caret goes to a word's end, ready for more typing."""
        if not (stops := [stop for _, stop, _ in self.marks()]):
            browser.say("No word is doubtful." if self._current else "The text is still being checked.")
            return
        following = bisect_left(stops, self.draft.caret + (direction > 0))
        self.draft.caret = stops[(following - (direction < 0)) % len(stops)]

    def _choose(self) -> None:
        self.choice += 1

    def _learn(self, browser: "Browser") -> None:
        if (found := self._current) and found.is_doubtful:
            add_personal_word(word := found.written.split()[0])
            self.revision += 1
            browser.say(f"Added {word} to your personal list.")
        else:
            browser.say("The cursor is not at a doubtful word.")

    def _open_lines(self, browser: "Browser") -> None:
        if (found := self._current) and (lines := found.lines):
            browser.route.enter(
                Place(self.corpus, lines.hits, LinesPane(self.corpus, lines.hits, lines.options))
            )

    def export(self, path: Path, overwrite: bool) -> str:
        table = spell(self.corpus, self.draft.text, SpellOptions())
        export(table.as_for(format_of(path) or ""), path, overwrite=overwrite)
        return counted(len(table), "row")
