"""A text, opened at a hit. Only a stretch around the view is laid out, however long the text is."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from firth.engine import Corpus
from firth.tui.layout import Line, wrap
from firth.tui.panes.pane import Pane
from firth.tui.panes.passages import Highlight, citation, style_at

_STRETCH = 1_000  # tokens
_WIDEST = 110  # cells; longer lines are hard to read


class TextPane(Pane):
    title = "Text"
    has_cursor = False
    has_detail = False

    def __init__(self, corpus: Corpus, document: int, highlights: Sequence[Highlight]) -> None:
        self._corpus = corpus
        self._document = document
        self._highlights = highlights
        self._boundary, self._end = corpus.index.documents.boundaries[document : document + 2].tolist()
        self._start = self._stop = highlights[0].start  # of the stretch that is laid out
        self._lines: list[tuple[int, Line]] = []  # each with the position at which it starts
        self._width = 0

    def __len__(self) -> int:
        return len(self._lines)

    def row(self, number: int, width: int) -> Line:
        return self._lines[number][1]

    def settings(self) -> str:
        return citation(self._corpus, self._document)

    def whereabouts(self) -> str:
        position = self._lines[self.top][0] if self._lines else self._start
        return f"{(position - self._boundary) / (self._end - self._boundary):.0%} through"

    def lay_out(self, width: int, height: int) -> None:
        if self._width != min(width, _WIDEST):
            self._width = min(width, _WIDEST)
            if self._lines:
                self._open_at(self._lines[self.top][0], 0, height)
            else:
                self._open_at(self._start, height // 3, height)

    def jump(self, fraction: float, height: int) -> None:
        self._open_at(round(self._boundary + fraction * (self._end - 1 - self._boundary)), 0, height)

    def _open_at(self, position: int, lines_above: int, height: int) -> None:
        self._start, self._stop = (
            self._line_start(position - _STRETCH // 2),
            self._line_start(position + _STRETCH),
        )
        self._lines = self._wrapped(self._start, self._stop)
        self.top = max(bisect_right(self._lines, position, key=lambda line: line[0]) - 1, 0)
        self.move(-lines_above, height)

    def move(self, distance: int, height: int) -> None:
        while self._width and self.top + distance < 0 and self._start > self._boundary:
            stop, self._start = self._start, self._line_start(self._start - _STRETCH)
            earlier = self._wrapped(self._start, stop)
            self._lines[:0] = earlier
            self.top += len(earlier)
        while self._width and self.top + distance + height > len(self) and self._stop < self._end:
            start, self._stop = self._stop, self._line_start(self._stop + _STRETCH)
            self._lines += self._wrapped(start, self._stop)
        super().move(distance, height)

    def _line_start(self, position: int) -> int:
        """A position at or a little before this one, at the start of a line if there is one near."""
        if not self._boundary < position < self._end:
            return max(self._boundary, min(position, self._end))
        start = max(position - _STRETCH // 2, self._boundary)
        gaps = self._corpus.index.text.pieces(start, position)[1::2]
        return next((start + n + 1 for n in reversed(range(len(gaps))) if "\n" in gaps[n]), position)

    def _wrapped(self, start: int, stop: int) -> list[tuple[int, Line]]:
        pieces = self._corpus.index.text.pieces(start, stop)
        if start == self._boundary:
            pieces[1] = pieces[1].lstrip("\n")
        spans = [(piece, style_at(2 * start + n, self._highlights)) for n, piece in enumerate(pieces)]
        lines = [(start + (span + 1) // 2, line) for span, line in wrap(spans, self._width)]
        if not "".join(text for text, _ in lines[-1][1]).strip():
            lines.pop()
        # A run of blank lines shows as one.
        runs = groupby(lines, lambda line: not line[1])
        return [line for is_blank, run in runs for line in ([next(run)] if is_blank else run)]
