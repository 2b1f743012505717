"""Where some hits fall: in which texts, under which metadata, and how burstily."""

from math import log2
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, offsets_of
from firth.engine.options import Options, option
from firth.engine.query.steps import InTexts, PerText
from firth.engine.stats import dispersion
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values

if TYPE_CHECKING:
    from firth.engine.hits import Hits

MEASURES = (
    Column("f", int, "hits"),
    Column("df", int, "texts with a hit"),
    Column("mean", float, "hits in the average text"),
    Column("variance", float, "of hits in a text; far above the mean is bursty"),
    Column("idf", float, "how rare a text with a hit is, in bits"),
    Column("ridf", float, "burstiness: 1 is half as many texts as chance gives"),
    Column("entropy", float, "how unpredictable a text's count is, in bits"),
    Column("p21", float, "the chance of a second hit in a text that has one"),
    Column("dp", float, "Gries's DP: 0 is an even spread, near 1 all in one place"),
    Column("juilland", float, "Juilland's D: 1 is an even spread, 0 all in one text"),
    Column("arf", float, "the frequency, less hits that come close together"),
)
_SINGLE_COUNTS = 12  # Above this, counts share rows.


class SpreadOptions(Options):
    field: str | None = option(
        None, "a row for each value of this field; doc gives one a text", metavar="NAME"
    )
    fit: bool = option(False, "a row for each count in a text, with three models' expectations")


def spread(hits: "Hits", options: SpreadOptions) -> ArrayTable:
    corpus = hits.corpus
    counts = corpus.count_by_document(hits.spans.starts)[corpus.document_ids]
    lengths = corpus.index.documents.lengths[corpus.document_ids]
    origin = Origin("spread", corpus, options, hits, {"note": _dominance(hits, counts, lengths)})
    if options.field:
        return _by_field(hits, options.field, counts, lengths, origin)
    if options.fit:
        return _fit(hits, counts, lengths, origin)
    values = _measures(hits, counts, lengths)
    data: dict[Column, Values] = {c: np.array([values.get(c.name)], object) for c in MEASURES}
    return ArrayTable(data, origin, lambda *_: hits)


def _dominance(hits: "Hits", counts: Ints, lengths: Ints) -> str | None:
    top = int(counts.argmax())
    if len(counts) == 1 or len(hits) < 2 or 2 * counts[top] <= len(hits):
        return None
    name = hits.corpus.index.documents.names[int(hits.corpus.document_ids[top])]
    share = lengths[top] / lengths.sum()
    return f"{counts[top]:,} of the {len(hits):,} hits are in {name}, which is {share:.0%} of the tokens"


def _measures(hits: "Hits", counts: Ints, lengths: Ints) -> dict[str, float | None]:
    """Those that are undefined without hits are left out."""
    f, df = len(hits), int(np.count_nonzero(counts))
    always = {"f": f, "df": df, "mean": float(counts.mean()), "variance": float(counts.var())}
    values: dict[str, float | None] = {**always, "entropy": dispersion.entropy(counts), "arf": 0.0}
    if f:
        # Positions are counted through the texts in view, as if no others lay between them.
        firsts = hits.corpus.index.documents.extent(hits.corpus.document_ids)[0]
        positions = hits.spans.starts + (offsets_of(lengths)[:-1] - firsts).repeat(counts)
        values |= {
            "idf": log2(len(counts) / df),
            "ridf": float(dispersion.residual_idf(np.array([f]), np.array([df]), lengths)[0]),
            "p21": int((counts > 1).sum()) / df,
            "dp": dispersion.deviation_of_proportions(counts, lengths),
            "juilland": dispersion.juilland_d(counts, lengths),
            "arf": dispersion.average_reduced_frequency(positions, hits.corpus.tokens),
        }
    return values


def _by_field(hits: "Hits", name: str, counts: Ints, lengths: Ints, origin: Origin) -> ArrayTable:
    field = hits.corpus.index.documents.field(name)
    ids = field.ids[hits.corpus.document_ids]
    order = np.arange(len(field.values)) if name == "doc" else field.order()
    f, tokens, df = (np.bincount(ids, x, len(order)).astype(np.int64) for x in (counts, lengths, counts > 0))
    order = order[tokens[order] > 0]
    data: dict[Column, Values] = {
        Column("value", str): Labels(np.arange(len(order)), lambda rows: field.values.take(order[rows])),
        Column("f", int, "hits"): f[order],
        Column("per_million", float, "hits in a million tokens"): 1e6 * f[order] / tokens[order],
        Column("tokens", int, "the size of these texts"): tokens[order],
        Column("df", int, "texts with a hit"): df[order],
    }
    return ArrayTable(
        data, origin, lambda row, _: hits.then(InTexts(f"{name}={field.values[int(order[row])]}"))
    )


def _fit(hits: "Hits", counts: Ints, lengths: Ints, origin: Origin) -> ArrayTable:
    most = int(counts.max())
    lows = (
        np.arange(most + 1)
        if most <= _SINGLE_COUNTS
        else np.unique(np.geomspace(1, most, 14).astype(np.int64))
    )
    lows = np.union1d([0], lows[lows < most] if most > _SINGLE_COUNTS else lows)
    highs = np.append(lows[1:] - 1, most)
    labels = [str(low) if low == high else f"{low}-{high}" for low, high in zip(lows, highs, strict=True)]
    labels[-1] = f"{lows[-1]}+"
    data: dict[Column, Values] = {
        Column("count", str): Labels(np.arange(len(labels)), lambda rows: [labels[row] for row in rows]),
        Column("observed", int, "texts with this many hits"): np.add.reduceat(np.bincount(counts), lows),
    }
    for name, curve in dispersion.fitted(counts, lengths).items():
        expected = np.full(len(lows), None)
        if curve is not None:
            expected = np.add.reduceat(curve, lows)
            expected[-1] = max(len(counts) - expected[:-1].sum(), 0)  # with all greater counts
        data[Column(name, float, "texts that this model expects")] = expected
    return ArrayTable(data, origin, lambda row, _: hits.then(PerText(int(lows[row]), int(highs[row]))))


def strip(hits: "Hits", document: int, width: int) -> Ints:
    """How many hits fall in each of `width` equal parts of a document."""
    boundary, stop = hits.corpus.index.documents.boundaries[document : document + 2].tolist()
    edges = boundary + 1 - (-np.arange(width + 1) * (stop - boundary - 1) // width)
    return np.asarray(np.diff(hits.spans.starts.searchsorted(edges)))
