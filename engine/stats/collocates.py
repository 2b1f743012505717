"""Collocates: the words in a window around some hits, scored against chance."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, distinct, tally
from firth.engine.index.attributes import Attribute
from firth.engine.options import option, whole_number
from firth.engine.query.matches import Spans
from firth.engine.query.positions import Window, parse_position, parse_window, position_name, slots
from firth.engine.query.steps import Near
from firth.engine.stats.counting import CountOptions, T
from firth.engine.stats.measures import log_dice, log_likelihood, mutual_information, t_score
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values
from firth.engine.work import on_all_cores

if TYPE_CHECKING:
    from firth.engine.hits import Hits

_BLOCK = 30_000  # hits whose windows stay in the cache while each offset is read
_MOST_SLOTS = 50_000_000

WORD = Column("word", str, "the collocate, in alphabetical order")
F = Column("f", int, "how often it occurs in the window")
F_WORD = Column("f_word", int, "how often it occurs anywhere in these texts")
EXPECTED = Column("expected", float, "how often chance alone would put it in the window")
MI = Column("mi", float, "how exclusive the bond is; favours rare words. 3 is 8 times chance")
LOGDICE = Column("logdice", float, "how typical the pair is, up to about 14; comparable across corpora")
LL = Column("ll", float, "the evidence against chance; above 10.8 is strong, below 0 is avoidance")
MEAN = Column("mean", float, "its average place: -1 is just before the node, 1 just after")
VARIANCE = Column("variance", float, "how much its place varies; near 0 marks a fixed phrase")


class WindowOptions(CountOptions):
    min_freq: int = option(3, "list only words seen this often", whole_number, metavar="N")
    window: Window = option(Window(5, 5), "tokens to the left and right", parse_window, metavar="L,R")


class CollocateOptions(WindowOptions):
    expected: str = option(
        "slots",
        "how chance is reckoned; sketch-engine gives that tool's MI and t",
        choices=("slots", "sketch-engine"),
    )
    positions: bool = option(False, "add a column of counts for each position")
    sort: str = option("t", "the column to sort by", metavar="COLUMN")


def collocates(hits: "Hits", options: CollocateOptions) -> ArrayTable:
    attribute = hits.attribute(options.by)
    offsets = np.array(options.window.offsets)
    ids, counts = count_by_position(hits, attribute, options.window)
    totals = counts.sum(axis=0, dtype=np.int64)
    listed, slot_count = np.flatnonzero(options.lists(attribute.lexicon, ids, totals)), int(totals.sum())
    ids, counts = ids[listed].astype(np.int64), counts[:, listed].astype(np.int64)

    span, size = len(offsets), hits.corpus.tokens
    f, f_word = counts.sum(axis=0), hits.corpus.counts(attribute, ids)
    expected = f_word / size * (slot_count if options.expected == "slots" else len(hits))
    sums, squares = (offsets[:, None] * counts).sum(axis=0), (offsets[:, None] ** 2 * counts).sum(axis=0)
    data: dict[Column, Values] = {
        WORD: Labels(ids, attribute.lexicon.strings.take),
        F: f,
        F_WORD: f_word,
        EXPECTED: expected,
        MI: mutual_information(f, expected),
        T: t_score(f, expected),
        LOGDICE: log_dice(f, len(hits), f_word),
        # Windows overlap, so f may exceed f_word. With these margins no cell is negative.
        LL: log_likelihood(f, slot_count, span * f_word, span * size),
        MEAN: sums / f,
        VARIANCE: np.maximum(squares / f - (sums / f) ** 2, 0),
    }
    if options.positions:
        for offset, column in zip(offsets.tolist(), counts, strict=True):
            place = f"{abs(offset)} {'before' if offset < 0 else 'after'} the node"
            data[Column(position_name(offset), int, f"how often it stands {place}")] = column

    def open_row(row: int, column: str | None) -> "Hits":
        offset = parse_position(column or "")
        reach = (offset, offset) if offset else (int(offsets[0]), int(offsets[-1]))
        return hits.then(Near(hits.filter_for(options.by, attribute.lexicon[int(ids[row])]), *reach))

    origin = Origin("collocates", hits.corpus, options, hits, options.facts(len(ids), len(totals)))
    return ArrayTable(data, origin, open_row).sort(options.sort)


def count_by_position(hits: "Hits", attribute: Attribute, window: Window) -> tuple[Ints, Ints]:
    """The ids in the window, and a row of their counts for each offset."""
    offsets = np.array(window.offsets)
    # A few offsets at a time, so that memory does not grow with the window.
    groups = np.array_split(offsets, min(len(offsets), len(offsets) * len(hits) // _MOST_SLOTS + 1))
    tallies = [counted for group in groups for counted in _tallies(hits, attribute, group.tolist())]
    seen = distinct(np.concatenate([ids for ids, _ in tallies]).astype(np.int32))
    row_of = np.empty(attribute.boundary, np.int32)
    row_of[seen] = np.arange(len(seen))
    table = np.zeros((len(offsets), len(seen)), np.int32)
    for column, (ids, counts) in zip(table, tallies, strict=True):
        column[row_of[ids]] = counts
    return seen, table


def _tallies(hits: "Hits", attribute: Attribute, offsets: list[int]) -> list[tuple[Ints, Ints]]:
    """For each offset, the ids that stand there and their counts."""
    spans = hits.spans
    first, stop = hits.limits()
    found = np.empty((len(offsets), len(spans)), np.int32)

    def gather(start: int) -> None:
        rows = slice(start, start + _BLOCK)
        block = Spans(spans.starts[rows], spans.ends[rows])
        room = {-1: block.starts - first[rows], 1: stop[rows] - block.ends}
        cramped = {side: np.flatnonzero(room[side] < max(map(abs, offsets))) for side in room}
        for ids, offset in zip(found[:, rows], offsets, strict=True):
            ids[:] = attribute.at(slots(block, offset))
            side = 1 if offset > 0 else -1
            ids[cramped[side][room[side][cramped[side]] < abs(offset)]] = attribute.boundary

    def count(ids: Ints) -> tuple[Ints, Ints]:
        present, counts = tally(ids)
        words = present.searchsorted(attribute.boundary)
        return present[:words], counts[:words]

    on_all_cores(gather, range(0, len(spans), _BLOCK))
    return on_all_cores(count, found, worthwhile=len(spans) > _BLOCK)
