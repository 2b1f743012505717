"""The Spelling pane's views with a row for each token: tags and predictions."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from rich.cells import cell_len

from firth.engine import Table
from firth.engine.options import Options
from firth.engine.table import ArrayTable, Column, Labels, Origin
from firth.tui.layout import Line, padded, percent, shown, wrap
from firth.tui.panes.drafting import DraftPane, Request
from firth.tui.widgets.draft_sheet import Mark

_REACH = 600  # characters on each side of the caret that are analysed
_ROWS = 20  # the most that a panel shows


class _Row(NamedTuple):
    start: int
    stop: int
    cells: tuple[str, ...]


def _row_at(starts: Sequence[int], caret: int) -> int:
    """The token that the caret is in or has just left."""
    return max(bisect_left(starts, caret) - 1, 0)


class _TokensPane(DraftPane[list[_Row]]):
    """A table of the tokens around the caret."""

    headings: ClassVar[tuple[str, ...]]

    @abstractmethod
    def rows(self, text: str, start: int, stop: int, caret: int | None) -> list[_Row]:
        """For a stretch of the text. Given a caret, only those near it are needed."""

    def analyse(self, request: Request) -> list[_Row]:
        text, caret = request.text, request.caret
        start = (
            0
            if caret <= _REACH
            else text.find(" ", caret - _REACH, caret - _REACH // 2) + 1 or caret - _REACH
        )
        return self.rows(text, start, caret + _REACH, caret)

    def _current(self, rows: list[_Row]) -> int:
        return _row_at([row.start for row in rows], self.answered.caret if self.answered else 0)

    def marks(self) -> list[Mark]:
        if not self.result or not self.answered or self.answered.text != self.draft.text:
            return []
        start, stop, _ = self.result[self._current(self.result)]
        return [(start, stop, "node")]

    def panel(self, result: list[_Row], width: int, height: int) -> list[Line]:
        has_heading, current = height > 2, self._current(result)
        size = height - has_heading
        top = max(0, min(current - size // 2, len(result) - size))
        table = [self.headings, *(tuple(map(shown, row.cells)) for row in result[top : top + size])]
        widths = [min(max(map(cell_len, cells)), width // 3) for cells in zip(*table, strict=True)]

        def line(cells: tuple[str, ...], is_current: bool, style: str) -> Line:
            texts = [
                padded(cell, size, right=cell[:1].isdigit() and n > 0)
                for n, (cell, size) in enumerate(zip(cells[:-1], widths, strict=False))
            ]
            return [("▌" if is_current else " ", "key"), ("  ".join([*texts, cells[-1]]), style)]

        lines = [
            line(cells, n == current, "strong" * (n == current)) for n, cells in enumerate(table[1:], top)
        ]
        return [line(self.headings, False, "strong")] * has_heading + lines

    def table(self) -> Table:
        text = self.draft.text
        rows = self.rows(text, 0, len(text), None)
        columns = {
            Column(name.split()[-1], str): Labels.of([row.cells[n] for row in rows])
            for n, name in enumerate(self.headings)
        }
        offsets = {Column("offset", int): np.array([row.start for row in rows], np.int64)}
        return ArrayTable({**offsets, **columns}, Origin(None, self.corpus, Options()))


class TagsPane(_TokensPane):
    view = "tags"
    headings = ("word", "tag", "phrase", "lexical probabilities")
    invitation = "Its tags and [noun phrases] appear here, with how often each word has each tag."

    def rows(self, text: str, start: int, stop: int, caret: int | None) -> list[_Row]:
        from firth.engine.tagging.explain import explain

        tokens = explain(text[start:stop], self.corpus)
        rows = []
        for token, following in zip(tokens, [*(token.chunk for token in tokens[1:]), "O"], strict=False):
            phrase = (
                "" if token.chunk == "O" else "[" * (token.chunk == "B") + "NP" + "]" * (following != "I")
            )
            tags = "  ".join(f"{tag} {percent(p)}" for tag, p in token.probabilities)
            rows.append(_Row(start + token.start, start + token.end, (token.word, token.tag, phrase, tags)))
        return rows

    def caption(self) -> str:
        return "tags in context, and Pr(tag | word) out of it"

    def panel(self, result: list[_Row], width: int, height: int) -> list[Line]:
        """First the text as Church prints it: [The/DT ship/NN] sank/VBD."""
        current, spans = self._current(result), []
        for number, (word, tag, phrase, _) in enumerate(row.cells for row in result):
            spans += [("[" * ("[" in phrase), "key"), (word, "strong cursor" * (number == current))]
            spans += [(f"/{tag}", "muted"), ("]" * ("]" in phrase), "key"), (" ", "")]
        lines, size = [line for _, line in wrap(spans, width - 1)], height // 3
        at = next((n for n, line in enumerate(lines) if any("cursor" in style for _, style in line)), 0)
        top = max(0, min(at - size // 2, len(lines) - size))
        running: list[Line] = [[(" ", ""), *line] for line in lines[top : top + size]]
        return running + super().panel(result, width, height - len(running))


class PredictionsPane(_TokensPane):
    view = "predictions"
    headings = ("word", "rank", "more likely alternatives")
    invitation = "Each word's rank among the words that the corpus would have put there appears here."

    def rows(self, text: str, start: int, stop: int, caret: int | None) -> list[_Row]:
        from firth.engine.correction.ranks import ranks, tokens_of

        tokens, first = tokens_of(self.corpus, text, start, stop), 0
        if caret is not None:
            current = _row_at([token.start for token in tokens], caret)
            first = max(0, min(current - _ROWS // 2, len(tokens) - _ROWS))
            tokens = tokens[: first + _ROWS]
        return [
            _Row(token.start, token.stop, (token.word, f"{rank:,}" if rank else "new", " ".join(likelier)))
            for token, rank, likelier in ranks(self.corpus, tokens, first)
        ]

    def caption(self) -> str:
        return f"rank after the two words before, in {shown(self.corpus.name)}"
