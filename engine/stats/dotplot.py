"""Church's dotplot: a mark wherever the n-gram at one place is also the n-gram at another."""

import json
from functools import cached_property
from typing import IO, TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.arrays import Floats, Ints, offsets_of
from firth.engine.errors import UsageError
from firth.engine.index.sorted_text import SortedText, gathered
from firth.engine.options import Options, option
from firth.engine.stats.words import ngram_length
from firth.engine.table import Origin
from firth.engine.work import CORES, on_all_cores, report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

Range = tuple[int, int]

RESOLUTION = 720
_LONGEST_MATCH = 2_000  # tokens that a match is followed for, each way


class DotplotOptions(Options):
    n: int = option(4, "how many words in a row must match", ngram_length, metavar="N")
    across: str | None = option(None, "texts along the top, such as doc=emma*", metavar="CONDITION")
    down: str | None = option(None, "texts down the side", metavar="CONDITION")


class Axis:
    """A corpus's documents in view, end to end. A place on it counts tokens and boundaries."""

    def __init__(self, corpus: "Corpus") -> None:
        self.corpus = corpus
        self._boundaries = corpus.index.documents.boundaries[corpus.document_ids].astype(np.int64)
        self.edges = offsets_of(corpus.index.documents.lengths[corpus.document_ids] + 1)
        self.size = int(self.edges[-1])

    def _number(self, place: int) -> int:
        return min(int(self.edges.searchsorted(place, "right")), len(self._boundaries)) - 1

    def document(self, place: int) -> int:
        return int(self.corpus.document_ids[self._number(place)])

    def position(self, place: int) -> int:
        number = self._number(place)
        return int(self._boundaries[number] + max(place - self.edges[number], 1))

    def places(self, positions: Ints, shift: int, total: int) -> Ints:
        """Of positions in a text of `total`, where this corpus starts at `shift`; -1 off the axis."""
        if self.corpus.mask is None and total == len(self.corpus.index.text):
            return positions
        table = np.full(total, -1, np.int32)
        table[shift + np.flatnonzero(self.corpus.in_view())] = np.arange(self.size)
        return gathered(table, positions)


class Picture(NamedTuple):
    weights: Floats  # rows go down
    across: Range
    down: Range

    def edges(self, width: int, height: int) -> tuple[Ints, Ints]:
        """Where this picture's columns and rows are cut to make that many."""
        rows, columns = self.weights.shape
        return np.arange(width + 1) * columns // width, np.arange(height + 1) * rows // height

    def shades(self, width: int, height: int) -> Floats:
        """From 0 to 1. The scale is set by the strong cells, but not by the very strongest."""
        columns, rows = self.edges(width, height)
        sums = np.add.reduceat(np.add.reduceat(self.weights, rows[:-1], axis=0), columns[:-1], axis=1)
        sums /= np.maximum(np.diff(rows), 1)[:, None] * np.maximum(np.diff(columns), 1)
        sums -= np.median(sums)  # what any two stretches of one language share
        sums[sums < 1e-12] = 0
        marked = np.sort(sums[sums > 0])
        strong = marked[-min(max(min(width, height) // 2, 1), len(marked) // 4 + 1)] if len(marked) else 1
        return np.asarray(np.sqrt(np.minimum(sums / strong, 1)))

    def cell(self, column: int, row: int, width: int, height: int) -> tuple[Range, Range]:
        """The places that a cell of `shades` covers."""

        def covered(whole: Range, cuts: Ints, number: int) -> Range:
            first, stop = int(cuts[number]), max(int(cuts[number + 1]), int(cuts[number]) + 1)
            size, count = whole[1] - whole[0], int(cuts[-1])
            start, end = (whole[0] - (count - 2 * cut * size) // (2 * count) for cut in (first, stop))
            return start, end

        columns, rows = self.edges(width, height)
        return covered(self.across, columns, column), covered(self.down, rows, row)


class Match(NamedTuple):
    across: int  # positions in each axis's corpus
    down: int
    length: int


class Dotplot:
    def __init__(self, corpus: "Corpus", other: "Corpus | None", options: DotplotOptions) -> None:
        def chosen(whole: "Corpus", condition: str | None) -> Axis:
            return Axis(whole.where(condition) if condition else whole)

        self.options = options
        self._origin = Origin("dotplot", corpus, options, operands=(other.source,) if other else ())
        self.across, self.down = chosen(corpus, options.across), chosen(other or corpus, options.down)
        first, second = self.across.corpus, self.down.corpus
        self._is_one_index = first.index.manifest["file"] == second.index.manifest["file"]
        self.is_self = self._is_one_index and np.array_equal(first.document_ids, second.document_ids)
        size = len(first.index.text)
        first.index.require_memory(6 if self._is_one_index else 22, "draw the dotplot")
        if self._is_one_index:
            text, shift, total = first.whole().sorted_text(first.index.words), 0, size
            if first.mask is not None and second.mask is not None:
                text = text.only(first.in_view() | second.in_view())
        else:
            text, shift, total = _sorted_together(first, second), size, size + len(second.index.text)
        self._starts, self._stops = text.groups(min(options.n, total), 2)
        self._xs = np.array(self.across.places(text.positions, 0, total))
        self._ys = self._xs if self.is_self else np.array(self.down.places(text.positions, shift, total))

    @cached_property
    def whole(self) -> Picture:
        return self.picture((0, self.across.size), (0, self.down.size))

    def picture(self, across: Range, down: Range) -> Picture:
        report("Matching", 0.5)
        from firth.engine.stats.kernels import add_matches

        shape = min(RESOLUTION, down[1] - down[0]), min(RESOLUTION, across[1] - across[0])
        limits = np.array(across), np.array(down)

        def draw(groups: tuple[Ints, Ints]) -> Floats:
            add_matches(*groups, self._xs, self._ys, *limits, self._is_one_index, grid := np.zeros(shape))
            return grid

        pieces = (np.array_split(ranks, 4 * CORES) for ranks in (self._starts, self._stops))
        return Picture(np.sum(on_all_cores(draw, zip(*pieces, strict=True)), axis=0), across, down)

    def match(self, across: Range, down: Range) -> Match | None:
        """The rarest n-gram that two stretches share, followed both ways as far as the texts agree."""

        def occurrences(places: Ints, stretch: Range) -> tuple[Ints, Ints]:
            ranks = np.flatnonzero((places >= stretch[0]) & (places < stretch[1]))
            groups = self._stops.searchsorted(ranks, "right")
            kept = groups < len(self._starts)
            kept[kept] = self._starts[groups[kept]] <= ranks[kept]
            return ranks[kept], groups[kept]

        (x_ranks, x_groups), (y_ranks, y_groups) = occurrences(self._xs, across), occurrences(self._ys, down)
        first, stop = y_groups.searchsorted(x_groups), y_groups.searchsorted(x_groups, "right")
        first += (first < stop) & (y_ranks.take(first, mode="clip") == x_ranks) if len(y_ranks) else 0
        rows = np.flatnonzero(first < stop)
        rarest = rows[np.argsort((self._stops - self._starts)[x_groups[rows]], kind="stable")[:20]]
        pairs = zip(
            self._xs[x_ranks[rarest]].tolist(), self._ys[y_ranks[first[rarest]]].tolist(), strict=True
        )
        matches = [self._followed(self.across.position(x), self.down.position(y)) for x, y in pairs]
        return max(matches, key=lambda match: match.length, default=None)

    def _followed(self, x: int, y: int) -> Match:
        def agreeing(offsets: Ints) -> int:
            texts = []
            for axis, position in (self.across, x), (self.down, y):
                words = axis.corpus.index.words
                ids = words.at(position + offsets)
                texts.append(
                    words.lexicon.strings.take(ids[: np.append(ids == words.boundary, True).argmax()])
                )
            return next(
                (n for n, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts))
            )

        back = agreeing(-np.arange(1, _LONGEST_MATCH))
        return Match(x - back, y - back, back + agreeing(np.arange(_LONGEST_MATCH)))

    def boundaries(self, picture: Picture, width: int, height: int) -> tuple[Ints, Ints]:
        """The columns and rows in which documents start."""

        def cells(axis: Axis, stretch: Range, count: int) -> Ints:
            inside = axis.edges[(axis.edges > stretch[0]) & (axis.edges < stretch[1])]
            return np.unique((inside - stretch[0]) * count // (stretch[1] - stretch[0]))

        return cells(self.across, picture.across, width), cells(self.down, picture.down, height)

    def diagonal(self, picture: Picture, width: int, height: int) -> list[tuple[int, int]]:
        """The cells where a text meets itself, as rows and columns."""
        (left, right), (top, bottom) = picture.across, picture.down
        if not self.is_self or max(left, top) >= min(right, bottom):
            return []
        places = np.linspace(max(left, top), min(right, bottom), 2 * max(width, height), endpoint=False)
        rows, columns = (places - top) * height // (bottom - top), (places - left) * width // (right - left)
        return sorted(set(zip(rows.astype(int).tolist(), columns.astype(int).tolist(), strict=True)))

    def write_png(self, file: IO[bytes], picture: Picture | None = None) -> None:
        """Dark marks on white, with pale lines between documents if they are few enough to tell apart."""
        from PIL import Image, PngImagePlugin

        picture, size = picture or self.whole, RESOLUTION
        shades = picture.shades(size, size)
        pixels = np.full((size, size, 3), 255.0)
        for view, lines in zip(
            (pixels.swapaxes(0, 1), pixels), self.boundaries(picture, size, size), strict=True
        ):
            view[lines[: len(lines) * (len(lines) <= size // 8)]] = 200, 220, 245
        for cell in self.diagonal(picture, size, size):
            shades[cell] = 1
        settings, meta = PngImagePlugin.PngInfo(), self._origin.meta()
        settings.add_text("Comment", json.dumps(meta | {"columns": picture.across, "rows": picture.down}))
        image = Image.fromarray((pixels * (1 - shades[..., None])).astype(np.uint8))
        image.save(file, "PNG", pnginfo=settings)


def _sorted_together(first: "Corpus", second: "Corpus") -> SortedText:
    """Two indexes' texts, one after the other, under one numbering of their words."""
    from firth.engine.index.vocabulary import merged

    if len(first.index.text) + len(second.index.text) >= 2**31:
        raise UsageError("these two corpora are too large to plot together")
    lexicon, *tables = merged(
        list(first.index.words.lexicon.strings), list(second.index.words.lexicon.strings)
    )
    texts = [
        gathered(np.append(table, np.int32(len(lexicon))), corpus.index.words.everywhere())
        for table, corpus in zip(tables, (first, second), strict=True)
    ]
    return SortedText.of(np.concatenate(texts), len(lexicon))
