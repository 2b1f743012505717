"""The positions of each id, by a counting sort, which needs no memory beyond its result."""

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.kernel import kernel


def postings_of(ids: Ints, boundary: int) -> tuple[Ints, Ints]:
    """The positions in the order of their ids, and where each id's start. The boundary's are left out."""
    ranks, postings = np.zeros(boundary + 3, np.int32), np.empty(len(ids), np.int32)
    _distribute(ids, ranks, postings)
    return postings[: ranks[boundary]], ranks[: boundary + 1]


@kernel
def _distribute(ids: Ints, ranks: Ints, postings: Ints) -> None:
    for number in ids:
        ranks[np.int64(number) + 2] += 1
    for number in range(2, len(ranks)):
        ranks[number] += ranks[number - 1]
    for position in range(len(ids)):
        place = np.int64(ids[position]) + 1
        postings[ranks[place]] = position
        ranks[place] += 1
