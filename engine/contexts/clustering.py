"""Grouping things by their likeness, and sorting further things into the groups."""

from collections.abc import Sequence

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.contexts.sparse import Sparse
from firth.engine.work import checkpoint

_MOST_NEIGHBOURS = 40
_SPARE_DIMENSIONS = 10
_RESTARTS = 4
_RIDGE = 1.0


def cluster(similarities: Ints, count: int) -> Ints:
    """Spectral clustering: k-means on the main axes of the graph that joins each thing to its nearest."""
    size = len(similarities)
    twins: Ints = similarities.argmax(axis=1)  # What cannot be told apart goes with the first of them.
    if count >= size:
        return twins
    neighbours = min(_MOST_NEIGHBOURS, max(2 * size // (3 * count), 3), size - 1)
    labels = k_means(_axes(_graph(similarities, neighbours), count), count)
    return labels[twins]


def _graph(similarities: Ints, neighbours: int) -> Sparse:
    """Each link is divided by how well linked its ends are, or hubs would draw everything in."""
    size = len(similarities)
    nearest = np.argpartition(similarities, size - neighbours - 1, axis=1)[:, -neighbours - 1 :]
    links = np.take_along_axis(similarities, nearest, axis=1) * (nearest != np.arange(size)[:, None])
    links = np.where(links > 1e-4, links, 0)
    degrees = links.sum(axis=1) + np.bincount(nearest.ravel(), links.ravel(), size)
    scale = (degrees + degrees.mean() / 10 + 1e-9) ** -0.5
    return Sparse.even(nearest, links * scale[:, None] * scale[nearest], size)


def _axes(graph: Sparse, count: int) -> Ints:
    """Each node's direction in the space of the graph's leading eigenvectors, by subspace iteration."""

    def spread(vectors: Ints) -> Ints:
        return np.asarray(graph.times(vectors) + graph.transposed_times(vectors))

    basis = np.random.default_rng(0).random((graph.width, count + _SPARE_DIMENSIONS)) - 0.5
    for _ in range(4):
        checkpoint()
        for _ in range(3):
            basis = spread(basis) + 0.3 * basis  # The shift keeps negative eigenvalues from leading.
        basis = np.linalg.qr(basis)[0]
    image = spread(basis)
    return unit(image @ np.linalg.eigh(basis.T @ image)[1][:, -count:])


def unit(rows: Ints) -> Ints:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))


def sums_by(labels: Ints, rows: Ints, count: int) -> Ints:
    """The sum of the rows that have each label."""
    return Sparse.even(labels[:, None], np.ones(len(labels)), count).transposed_times(rows)


def k_means(points: Ints, count: int, masses: Ints | None = None) -> Ints:
    """The best of a few seeded runs."""
    random = np.random.default_rng(0)
    weights = np.ones(len(points), np.float32) if masses is None else masses.astype(np.float32)
    weighted, best, labels = points * weights[:, None], -np.inf, np.zeros(len(points), np.int64)
    for _ in range(_RESTARTS):
        centres = _far_apart(points, weights, count, random)
        for _ in range(12):
            checkpoint()
            closeness = points @ centres.T - (centres**2).sum(axis=1) / 2
            nearest = closeness.argmax(axis=1)
            totals = np.bincount(nearest, weights, len(centres)).astype(np.float32)
            centres = sums_by(nearest, weighted, len(centres))[totals > 0] / totals[totals > 0, None]
        if (fit := closeness.max(axis=1) @ weights) > best:
            best, labels = fit, nearest
    return labels


def _far_apart(points: Ints, weights: Ints, count: int, random: np.random.Generator) -> Ints:
    """Greedy k-means++: each centre is the best of a few, drawn far from those so far."""
    squares = (points**2).sum(axis=1)
    chosen: list[int] = []
    apart = np.full(len(points), 4 * squares.max() + 1)
    while len(chosen) < count and apart.max() > 1e-5:
        checkpoint()
        odds = np.cumsum(apart * weights, dtype=np.float64)
        tried = odds.searchsorted(random.random(5) * odds[-1])
        left = np.clip(squares[tried, None] + squares - 2 * points[tried] @ points.T, 0, apart)
        pick = int((left @ weights).argmin())
        chosen.append(tried[pick])
        apart = left[pick]
    return points[chosen]


def fit_classifier(features: Sequence[Sparse], labels: Ints) -> list[Ints]:
    """Weights for each set of features, whose products sum highest for a thing's own label.

    This is ridge regression, solved in its dual form by conjugate gradients.
    """
    residual = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    solution, direction, size = np.zeros_like(residual), residual, (residual**2).sum(axis=0)
    for _ in range(10):
        checkpoint()
        image = _RIDGE * direction + sum(part.times(part.transposed_times(direction)) for part in features)
        step = size / ((direction * image).sum(axis=0) + 1e-20)
        solution, residual = solution + step * direction, residual - step * image
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / (before + 1e-20) * direction
    return [part.transposed_times(solution) for part in features]


def by_size(labels: Ints, masses: Ints | None = None) -> Ints:
    """The same groups, numbered from 0 without gaps, the largest first."""
    order = np.argsort(-np.bincount(labels, masses), kind="stable")
    return order.argsort().astype(np.int32)[labels]
