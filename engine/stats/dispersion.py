"""Burstiness and dispersion: how hits fall over documents. `counts` and `lengths` are by document."""

import numpy as np

from firth.engine.arrays import Floats, Ints

_MOST_LENGTHS = 128  # More lengths than this are fitted in groups.


def residual_idf(f: Ints, df: Ints, lengths: Ints) -> Floats:
    """Church's RIDF: the log of how many documents a word would be in by chance, over how many it is in."""
    frequencies, rows = np.unique(f, return_inverse=True)
    sizes, times = np.unique(lengths, return_counts=True)
    shares = sizes / max(int(lengths.sum()), 1)
    blocks = np.array_split(frequencies, len(frequencies) * len(sizes) // 1_000_000 + 1)
    expected = np.concatenate([(-np.expm1(-block[:, None] * shares) * times).sum(axis=1) for block in blocks])
    return np.asarray(np.log2(expected[rows] / df))


def entropy(counts: Ints) -> float:
    """Of the distribution of the count in a document, in bits."""
    p = np.unique(counts, return_counts=True)[1] / len(counts)
    return float((p * np.log2(1 / p)).sum())


def deviation_of_proportions(counts: Ints, lengths: Ints) -> float:
    """Gries's DP: the share of the hits that would have to move for an even spread."""
    return float(np.abs(counts / counts.sum() - lengths / lengths.sum()).sum() / 2)


def juilland_d(counts: Ints, lengths: Ints) -> float | None:
    """On rates, so that it allows for length. One document has none."""
    rates = counts[lengths > 0] / lengths[lengths > 0]
    return float(1 - rates.std() / rates.mean() / np.sqrt(len(rates) - 1)) if len(rates) > 1 else None


def average_reduced_frequency(positions: Ints, size: int) -> float:
    """Savický and Hlaváčová's ARF, in which hits that lie close together count as less than one each."""
    even = size / len(positions)
    gaps = np.diff(positions, append=positions[0] + size)
    return float(np.minimum(gaps, even).sum() / even)


def fitted(counts: Ints, lengths: Ints) -> dict[str, Floats | None]:
    """How many documents each model expects to have 0, 1, ... up to the greatest count.

    Each is fitted by moments and allows for length. Without excess variance there is no negative binomial.
    """
    rate = counts.sum() / lengths.sum()
    excess = (((counts - rate * lengths) ** 2).sum() - counts.sum()) / max(
        ((rate * lengths) ** 2).sum(), 1e-300
    )
    sizes, times = np.unique(lengths, return_counts=True)
    if len(sizes) > _MOST_LENGTHS:
        group = (np.log1p(sizes) / np.log1p(sizes[-1]) * _MOST_LENGTHS).astype(np.int64)
        totals, times = np.bincount(group, sizes * times), np.bincount(group, times)
        sizes, times = np.rint(totals[times > 0] / times[times > 0]), times[times > 0]
    k, n = np.arange(counts.max()), sizes[:, None]
    mean = rate * n

    def documents(log_of_none: Floats, next_over_this: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            logs = np.concatenate([log_of_none, np.log(next_over_this / (k + 1))], axis=1).cumsum(axis=1)
        return np.asarray((np.exp(logs) * times[:, None]).sum(axis=0))

    p = min(rate, 1 - 1e-12)
    models: dict[str, Floats | None] = {
        "binomial": documents(n * np.log1p(-p), np.maximum(n - k, 0) * p / (1 - p)),
        "poisson": documents(-mean, mean + 0 * k),
        "negative_binomial": None,
    }
    if excess > 1e-12:
        log_of_none = -np.log1p(excess * mean) / excess
        models["negative_binomial"] = documents(log_of_none, (1 + excess * k) * mean / (1 + excess * mean))
    return models
