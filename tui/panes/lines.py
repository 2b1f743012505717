"""The Lines pane: the concordance."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from rich.cells import cell_len

from firth.engine import Corpus, Hits, Table
from firth.engine.options import Options, option
from firth.engine.query.ordering import parse_keys
from firth.engine.query.positions import position_name
from firth.tui.actions import Action
from firth.tui.layout import Line, abridged, fit, shown, width_of, wrap
from firth.tui.panes.pane import Analysis, paragraph
from firth.tui.panes.passages import Highlight, citation, document_label, highlights_of, passages
from firth.tui.panes.text import TextPane
from firth.tui.widgets.dialogs import Chooser, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser

_FARTHEST_SORT = 9
_SENTENCE_REACH = 300  # tokens; more of one sentence fits on no screen
_PRESETS = {
    "L1,L2,L3": "by the words to the left",
    "R1,R2,R3": "by the words to the right",
    "node,R1,R2,R3": "by the node itself",
    "doc": "as they come in the texts",
}


class LinesView(Options):
    sentences: bool = option(False, "show sentences instead of aligned lines")
    tags: bool = option(False, "show each word's tag")


class _Hit(NamedTuple):
    document: int
    first: int  # the document's extent
    stop: int
    highlights: list[Highlight]  # the node's first


class LinesPane(Analysis):
    title = "Lines"
    key = "1"
    default_options = LinesView()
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
        hits.page(0, 1)  # Any sorting is done here, off the screen's thread.

    def __len__(self) -> int:
        return len(self.hits)

    def warm_up(self) -> None:
        self.hits.page(len(self) - 1, len(self))

    def table(self) -> Table:
        return self.hits.concordance(metadata=True)

    def _load(self, number: int) -> _Hit:
        spans, documents = self.hits.page(number, number + 1), self.corpus.index.documents
        document = int(documents.at(spans.starts)[0])
        boundary, stop = documents.boundaries[document : document + 2].tolist()
        highlights = highlights_of(self.corpus, spans, 0)
        if offset := self._sort_offset:
            position = int(spans.starts[0] + offset if offset < 0 else spans.ends[0] + offset - 1)
            highlights.append(Highlight(position, position + 1, "sorted"))
        return _Hit(document, boundary + 1, stop, highlights)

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
        label: Line = [(abridged(self._label(hit), label_width) + " ", "muted")]
        room = width - label_width - 1
        if self.options.sentences:
            left, node, right = self._sentence(hit)
            lead = min(width_of(left), max(room - width_of(node + right), room // 3))
            return [*label, *fit(left, lead, keep_end=True), *node, *right]
        start = hit.highlights[0].start
        side = (room - min(self._node_width, room // 3)) // 2
        cuts = [max(2 * (start - side), 2 * hit.first - 1), 2 * start, 2 * min(start + room, hit.stop)]
        left, rest = passages(self.corpus, cuts, hit.highlights, self._tags)
        return [*label, *fit(left, side, keep_end=True), *rest]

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
        lines = wrap([*left, *node, *right], width)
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

    def actions(self, browser: "Browser") -> list[Action]:
        return [
            Action("left", "Sort one position further left", partial(self._shift, browser, -1), "←→ sort"),
            Action("right", "Sort one position further right", partial(self._shift, browser, 1)),
            Action("s", "Sort by any positions, the node, the text or a field", partial(self._ask, browser)),
            Action("enter", "Read the text at this line", partial(self.open, browser), "enter text"),
            Action("t", "Show or hide tags", lambda: browser.route.configure(tags=not self.options.tags)),
            Action(
                "v",
                "Switch between aligned lines and sentences",
                lambda: browser.route.configure(sentences=not self.options.sentences),
            ),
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
