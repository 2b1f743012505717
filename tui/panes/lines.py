"""The Lines pane: the concordance."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from rich.cells import cell_len

from firth.engine import Corpus, Hits, Table
from firth.engine.options import Options, option
from firth.engine.query.matches import Spans
from firth.engine.query.ordering import parse_keys
from firth.engine.query.positions import position_name
from firth.engine.query.steps import Labelled
from firth.engine.study.labels import UNLABELLED
from firth.tui.actions import Action
from firth.tui.layout import Line, abridged, fit, percent, shown, width_of, wrap
from firth.tui.panes.pane import Analysis, paragraph
from firth.tui.panes.passages import Highlight, citation, document_label, highlights_of, passages
from firth.tui.panes.text import TextPane
from firth.tui.widgets.dialogs import Chooser, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser

_FARTHEST_SORT = 9
_SENTENCE_REACH = 300  # tokens; more of one sentence fits on no screen
_WIDEST_SENSE = 14
_LONGEST_LINE = 100  # cells of running text
_PRESETS = {
    "L1,L2,L3": "by the words to the left",
    "R1,R2,R3": "by the words to the right",
    "node,R1,R2,R3": "by the node itself",
    "doc": "as they come in the texts",
}


class LinesView(Options):
    tags: bool = option(False, "show each word's tag")


class _Hit(NamedTuple):
    position: int
    document: int
    first: int  # the document's extent
    stop: int
    highlights: list[Highlight]  # the node's first


def shares(hits: Hits) -> Line:
    """Each sense's share of the labelled lines."""
    table, study = hits.senses(), hits.study()
    line: Line = [(f"{len(study.adrift):,} in changed texts (firth labels)  ", "error")] * bool(study.adrift)
    done = int(table.numbers("f").sum())
    line.append((f"{shown(study.headword)}: {done:,} of {len(hits):,} labelled ", "muted"))
    for row in table.rows():
        name = shown(study.names.get(row.digit, ""))
        line += [(f" {row.digit}", "key"), (f" {name}" * bool(name) + f" {percent(row.percent / 100)} ", "")]
    return line


def extra_columns(hits: Hits) -> dict[str, bool]:
    """An export of lines has their metadata, and their labels if there are any."""
    return {"metadata": True, "labels": bool(hits.study())}


class LinesPane(Analysis):
    title = "Lines"
    key = "1"
    view = "aligned lines"
    default_options = LinesView()
    width_for_names = 0
    options: LinesView
    hits: Hits

    def __init__(self, corpus: Corpus, hits: Hits, options: LinesView) -> None:
        super().__init__(corpus, hits, options)
        self._tags = corpus.attribute("tag") if options.tags else None
        self._hit = lru_cache(256)(self._load)
        self._label_width = self._node_width = 0
        first_key = (hits.sort_keys or ["node"])[0]
        self._sort_offset = first_key if isinstance(first_key, int) else 0
        self._advice = hits.advice
        if len(self):
            self.span_of(0)  # Any sorting is done here, off the screen's thread.
        self.study = hits.study()
        self.labellable = hits.retaking(Labelled)  # which the shares are of, whichever are shown
        self.suggestions: dict[int, int] = {}  # by position
        self._senses: Line = []
        self._sense_width = 0
        self.show_labels(is_labelling=False)

    def __len__(self) -> int:
        return len(self.hits)

    def warm_up(self) -> None:
        self.hits.page(len(self) - 1, len(self))

    def table(self) -> Table:
        return self.hits.concordance(**extra_columns(self.hits))

    def span_of(self, number: int) -> Spans:
        return self.hits.page(number, number + 1)

    @property
    def current(self) -> Spans:
        return self.span_of(self.cursor)

    def arrive(self, browser: "Browser") -> None:
        self.study = self.hits.study()
        self.show_labels(is_labelling=browser.labelling.pane is self)

    def show_labels(self, is_labelling: bool) -> None:
        """They have a column and a heading while there are any, or some are being given."""
        if not (is_labelling or self.study or self.study.adrift):
            self._senses, self._sense_width = [], 0
            return
        self._senses = shares(self.labellable)
        longest = max(map(cell_len, map(shown, self.study.names.values())), default=-1)
        self._sense_width = min(longest + 2, _WIDEST_SENSE) + bool(self.suggestions) + 1

    def suggestion_at(self, position: int) -> int | None:
        return self.suggestions.get(position) if self.study.at(position) == UNLABELLED else None

    def _sense(self, hit: _Hit, width: int) -> Line:
        size = min(self._sense_width, max(width // 6, 3))
        guess = self.suggestion_at(hit.position)
        label = self.study.at(hit.position) if guess is None else guess
        text = "·" if label == UNLABELLED else f"{'?' * (guess is not None)}{label}"
        name = shown(self.study.names.get(label, ""))
        return [
            *fit([(f"{text} {name}", "mark" if text.isdigit() else "muted")], size - 1),
            (" ", ""),
        ] * bool(size)

    def heading(self, width: int) -> Line | None:
        return self._senses or None

    def quotation(self) -> str:
        """The current sentence with its citation."""
        span = self.current
        first, stop = (
            self.corpus.sentence_limits(span.starts)[0],
            self.corpus.sentence_limits(span.ends - 1)[1],
        )
        first, stop = (
            np.maximum(first, span.starts - _SENTENCE_REACH),
            np.minimum(stop, span.ends + _SENTENCE_REACH),
        )
        sentence = shown(self.corpus.index.text.passages(2 * first, 2 * stop)[0]).strip()
        label = self.study.name_of(self.study.at(int(span.starts[0])))
        source = f"{self.corpus.name}: {self.caption()}" + f"; {self.study.headword}, sense {label}" * bool(
            label
        )
        return f"{sentence} ({shown(source)})"

    def _load(self, number: int) -> _Hit:
        spans, documents = self.span_of(number), self.corpus.index.documents
        document = int(documents.at(spans.starts)[0])
        boundary, stop = documents.boundaries[document : document + 2].tolist()
        highlights = highlights_of(self.corpus, spans, 0)
        if offset := self._sort_offset:
            position = int(spans.starts[0] + offset if offset < 0 else spans.ends[0] + offset - 1)
            highlights.append(Highlight(position, position + 1, "sorted"))
        return _Hit(int(spans.starts[0]), document, boundary + 1, stop, highlights)

    def _label(self, hit: _Hit) -> str:
        """In a corpus of one file, the file's name says nothing."""
        names = self.corpus.index.documents.names
        file, is_part, label = names[hit.document].partition("#")
        is_one_file = is_part and all(names[n].startswith(file + "#") for n in (0, len(names) - 1))
        return shown(label) if is_one_file else document_label(names[hit.document])

    def lay_out(self, width: int, height: int) -> None:
        """The columns only ever widen, so that the node stays put while scrolling."""
        for hit in map(self._hit, range(len(self))[self.top : self.top + height]):
            start, end, _ = hit.highlights[0]
            node = passages(self.corpus, [2 * start, 2 * min(end, start + width) - 1], [], self._tags)[0]
            self._label_width = max(self._label_width, cell_len(self._label(hit)))
            self._node_width = max(self._node_width, width_of(node))

    def row(self, number: int, width: int) -> Line:
        hit = self._hit(number)
        label_width = min(self._label_width, max(width // 6 + 2, 6))
        label = self._sense(hit, width)
        if width >= self.width_for_names:
            label.append((abridged(self._label(hit), label_width) + " ", "muted"))
        return label + self._line(hit, width - width_of(label))

    def _line(self, hit: _Hit, room: int) -> Line:
        start = hit.highlights[0].start
        side = (room - min(self._node_width, room // 3)) // 2
        cuts = [max(2 * (start - side), 2 * hit.first - 1), 2 * start, 2 * min(start + room, hit.stop)]
        left, rest = passages(self.corpus, cuts, hit.highlights, self._tags)
        return [*fit(left, side, keep_end=True), *rest]

    def _sentence(self, hit: _Hit) -> list[Line]:
        """What comes before the node, the node, and what comes after."""
        start, end, _ = hit.highlights[0]
        firsts, stops = self.corpus.sentence_limits(np.array([start, end - 1]))
        first, stop = (
            max(int(firsts[0]), start - _SENTENCE_REACH),
            min(int(stops[1]), start + _SENTENCE_REACH),
        )
        cuts = [2 * first, 2 * start, 2 * min(end, stop) - 1, 2 * stop]
        return passages(self.corpus, cuts, [h for h in hit.highlights if h.style != "sorted"], self._tags)

    def caption(self) -> str:
        return citation(self.corpus, self._hit(self.cursor).document) if len(self) else ""

    def detail(self, width: int, height: int) -> list[Line]:
        if not len(self):
            return []
        hit = self._hit(self.cursor)
        left, node, right = self._sentence(hit)
        lines = wrap([*left, *node, *right], min(width, _LONGEST_LINE))
        at_node = next((n for n, (_, line) in enumerate(lines) if any("node" in s for _, s in line)), 0)
        top = max(0, min(at_node - height // 2, len(lines) - height)) if at_node >= height else 0
        kept = [line for _, line in lines[top : top + height]]
        if top:
            kept[0] = [("…", "muted"), *kept[0]]
        if top + height < len(lines):
            kept[-1] = [*kept[-1], ("…", "muted")]
        return kept

    def empty(self, width: int) -> list[Line]:
        if len(self.hits.trail) > 1 + bool(self.hits.sort_keys):
            return [[], *paragraph("No lines are left. Backspace undoes the last step.", width)]
        advice = (
            self._advice
            or "Try a wildcard, such as strong*, or press o to change how case and accents match."
        )
        return [[], [("No hits.", "strong")], *paragraph(advice, width)]

    def sorting_actions(self, browser: "Browser") -> list[Action]:
        return [
            Action("left", "Sort one position further left", partial(self._shift, browser, -1), "←→ sort"),
            Action("right", "Sort one position further right", partial(self._shift, browser, 1)),
            Action("s", "Sort by any positions, the node, the text or a field", partial(self._ask, browser)),
        ]

    def actions(self, browser: "Browser") -> list[Action]:
        return [
            *self.sorting_actions(browser),
            Action("enter", "Read the text at this line", partial(self.open, browser), "enter text"),
            Action("t", "Show or hide tags", lambda: browser.route.configure(tags=not self.options.tags)),
        ]

    def open(self, browser: "Browser") -> None:
        if len(self):
            hit = self._hit(self.cursor)
            browser.route.visit(
                TextPane(self.corpus, hit.document, [h for h in hit.highlights if h.style != "sorted"])
            )

    def _shift(self, browser: "Browser", distance: int) -> None:
        offset = self._sort_offset + distance
        if abs(offset) <= _FARTHEST_SORT:
            outward = [position_name(offset + n * (1 if offset > 0 else -1)) for n in range(3)]
            self._sort(browser, ",".join(outward) if offset else "node,R1,R2,R3")

    def _sort(self, browser: "Browser", keys: str) -> None:
        browser.route.narrow(lambda: self.hits.sort(keys), replacing=self.hits.sort_keys is not None)

    def _ask(self, browser: "Browser") -> Chooser:
        fields = list(self.corpus.index.documents.fields)
        presets = _PRESETS | dict.fromkeys(fields, "by this field of the texts")

        def item(keys: str, note: str) -> Item:
            return Item(keys, note, partial(self._sort, browser, keys), keys)

        def offer(text: str) -> list[Item]:
            items = containing(text, [item(keys, note) for keys, note in presets.items()])
            if not items or text[-1:].isdigit():
                parse_keys(text, fields)
                return [item(text, "as typed"), *items]
            return items

        return Chooser("Sort the lines", "Choose, or type keys in order, such as R2,L1,doc.", offer)


class SentencesPane(LinesPane):
    view = "sentences"

    def _line(self, hit: _Hit, room: int) -> Line:
        left, node, right = self._sentence(hit)
        line = [*left, *node, *right]
        if width_of(line) > room and width_of(left + node) > room * 3 // 4:  # The node must stay in view.
            lead = max(room - width_of(node + right), room // 3)
            line = [("…", "muted"), *fit(left, lead - 1, keep_end=True), *node, *right]
        return line if width_of(line) <= room else [*fit(line, room - 1), ("…", "muted")]
