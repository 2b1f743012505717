"""Stretches of a text as styled spans."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from firth.engine import Corpus
from firth.engine.index.attributes import Attribute
from firth.engine.query.matches import Spans
from firth.tui.layout import Line, shown


class Highlight(NamedTuple):
    start: int
    end: int
    style: str


def highlights_of(corpus: Corpus, spans: Spans, row: int) -> list[Highlight]:
    """A line's node, and then its marks."""
    starts, ends = spans.starts[row : row + 1], spans.ends[row : row + 1]
    if marks := spans.marks:
        mine = slice(*marks.rows.searchsorted([row, row + 1]))
        starts, ends = np.concatenate([starts, marks.starts[mine]]), np.concatenate([ends, marks.ends[mine]])
    starts, ends = corpus.index.text.whole_forms(starts, ends)
    pairs = enumerate(zip(starts.tolist(), ends.tolist(), strict=True))
    return [Highlight(start, end, "mark" if n else "node") for n, (start, end) in pairs]


def style_at(piece: int, highlights: Sequence[Highlight]) -> str:
    return " ".join(style for start, end, style in highlights[::-1] if 2 * start <= piece < 2 * end - 1)


def passages(
    corpus: Corpus, cuts: Sequence[int], highlights: Sequence[Highlight], tags: Attribute | None = None
) -> list[Line]:
    """The text from each cut to the next, on one line. Cuts count pieces, two to a token."""
    inner = {edge for start, end, _ in highlights for edge in (2 * start, 2 * end - 1)}
    inner.update(range(cuts[0], cuts[-1]) if tags else ())
    edges = sorted({*cuts, *(edge for edge in inner if cuts[0] < edge < cuts[-1])})
    texts = corpus.index.text.passages(np.array(edges[:-1], np.int64), np.array(edges[1:], np.int64))
    names = tags.values_at(np.array(edges[:-1], np.int64) // 2) if tags else [None] * len(texts)
    spans = {}
    for edge, text, name in zip(edges, texts, names, strict=False):
        # Tagged tokens that touch get a space, or a tag would run into the next word.
        spans[edge] = [(shown(text or " " * bool(name and edge % 2)), style_at(edge, highlights))]
        if name and not edge % 2 and (not text or any(map(str.isalnum, text))):  # Punctuation needs none.
            spans[edge].append((f"/{shown(name)}", "muted"))
    return [
        [span for edge, own in spans.items() if start <= edge < stop for span in own]
        for start, stop in pairwise(cuts)
    ]


def document_label(name: str) -> str:
    """A name without its file's extension."""
    return shown(re.sub(r"(?<=[^/])(?:\.[A-Za-z]{2,6}){1,2}(?=#|$)", "", name))


def citation(corpus: Corpus, document: int) -> str:
    documents = corpus.index.documents
    return " · ".join(
        [document_label(documents.names[document]), *map(shown, documents.metadata(document).values())]
    )
