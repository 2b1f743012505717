"""Are real contexts more alike than random words would be, and up to what distance?"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, offsets_of, regions_of
from firth.engine.contexts.measures import Contexts, Measure
from firth.engine.contexts.options import ChanceOptions
from firth.engine.contexts.windows import Windows, blocks, measure_of
from firth.engine.errors import UsageError
from firth.engine.table import ArrayTable, Column, Origin, Values

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

_ROWS = 64

DISTANCE = Column("distance", float, "the least distance in the row")
REAL = Column("real", int, "pairs of real contexts at this distance")
RANDOM = Column("random", int, "pairs of contexts of random words")
DIFFERENCE = Column("difference", int, "real less random")
CUMULATIVE = Column("cumulative", int, "the differences so far; similarity is chance beyond its peak")
EXCESS = Column("excess", float, "the share of the real pairs so far that chance does not account for")


def chance(corpus: "Corpus", options: ChanceOptions) -> ArrayTable:
    random, measure = np.random.default_rng(options.seed), measure_of(corpus, options)
    positions = _drawn(corpus, options, random)
    windows = Windows(corpus.fixed_hits("", positions, 1), options.window, options.by)
    real = windows.of(slice(None))
    f = corpus.counts(windows.attribute, np.arange(windows.attribute.boundary))
    ranked = np.argsort(-f, kind="stable")[: np.count_nonzero(f)]
    odds = 1 / np.arange(1, len(ranked) + 1) if options.baseline == "zipf" else f[ranked]
    generated = Contexts(*(random.choice(ranked, side.shape, p=odds / odds.sum()) for side in real))

    greatest = measure.greatest(options.window)
    step = _round_up(greatest / (options.bins - 1))
    size = int(_bins(np.array(greatest), step)) + 1
    counts = np.zeros((2, size), np.int64)
    for total, contexts, name in zip(counts, (real, generated), ("real", "random"), strict=True):
        for _, bins in _binned_pairs(contexts, measure, step, f"Comparing {name} contexts"):
            total += np.bincount(bins.ravel() + 1, minlength=size + 1)[1:]
    cumulative = (counts[0] - counts[1]).cumsum()
    data: dict[Column, Values] = {
        DISTANCE: np.round(np.arange(size) * step, 9),
        REAL: counts[0],
        RANDOM: counts[1],
        DIFFERENCE: counts[0] - counts[1],
        CUMULATIVE: cumulative,
        EXCESS: np.maximum(cumulative, 0) / np.maximum(counts[0].cumsum(), 1),
    }

    def open_row(row: int, _column: str | None) -> "Hits":
        is_paired = np.zeros(real.size, np.bool_)
        for block, bins in _binned_pairs(real, measure, step, "Finding the pairs"):
            is_paired[block] |= (bins == row).any(axis=1)
            is_paired[block.start :] |= (bins == row).any(axis=0)
        label = f"contexts {row * step:g} to {(row + 1) * step:g} from another"
        return corpus.fixed_hits(label, positions[is_paired], 1)

    threshold = round(_rows_beyond_chance(*counts) * step, 9)
    facts = {
        "contexts": real.size,
        "pairs": int(counts[0].sum()),
        "step": step,
        "threshold": threshold,
        "note": f"similarity is chance from distance {threshold:g} on",
    }
    return ArrayTable(data, Origin("chance", corpus, options, facts=facts), open_row)


def _rows_beyond_chance(real: Ints, random: Ints) -> int:
    """Up to the first peak of the summed differences. A later one comes only of the tails' shapes."""
    is_outnumbered = random - real > 2 * np.sqrt(random + real)
    before = int(np.append(is_outnumbered, True).argmax())
    return int(offsets_of((real - random)[:before]).argmax())


def _drawn(corpus: "Corpus", options: ChanceOptions, random: np.random.Generator) -> Ints:
    """Random positions whose contexts are whole, since the edges of texts would all look alike."""
    documents, ids = corpus.index.documents, corpus.document_ids
    edges = offsets_of(np.maximum(documents.lengths[ids] - sum(options.window), 0))
    if edges[-1] < 2:
        raise UsageError("these texts are too short for two whole contexts; try a narrower window")
    numbers = np.sort(random.choice(edges[-1], min(options.sample, edges[-1]), replace=False))
    owners = regions_of(edges, numbers)
    return np.asarray(documents.boundaries[ids[owners]] + 1 + options.window.left + numbers - edges[owners])


def _round_up(step: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    unit = 10.0 ** np.floor(np.log10(max(step, 1e-6)))
    return float(next(round(n * unit, 9) for n in (1, 2, 5, 10) if n * unit >= step))


def _bins(distances: Ints, step: float) -> Ints:
    # The nudge keeps a distance that lies on an edge from falling short of it by rounding.
    return np.asarray((distances / np.float32(step) + np.float32(1e-3)).astype(np.int64))


def _binned_pairs(
    contexts: Contexts, measure: Measure, step: float, stage: str
) -> Iterator[tuple[slice, Ints]]:
    """Some contexts against themselves and all later ones. A pair's second showing has the bin -1."""
    for block in blocks(contexts.size, stage, _ROWS):
        bins = _bins(measure.distances(contexts.take(block), contexts.take(slice(block.start, None))), step)
        bins[np.tril_indices(len(bins))] = -1
        yield block, bins
