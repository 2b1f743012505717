"""Any attribute's suffixes in order, for any subcorpus. N-grams, repeats and dotplots are read off them."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from firth.engine.arrays import Flags, Ints, slices
from firth.engine.work import Task, on_all_cores

LONG_LCP = 255
_BLOCK = 1 << 18
_STRETCH_BITS = 11


def gathered(table: Ints, positions: Ints, mode: Literal["clip", "wrap"] = "clip") -> Ints:
    """table[positions], on all cores."""
    found = np.empty(len(positions), table.dtype)
    on_all_cores(
        lambda block: table.take(positions[block], out=found[block], mode=mode), slices(len(found), _BLOCK)
    )
    return found


class SortedText(NamedTuple):
    """Positions in the order of the tokens from there on, and how many each shares with the one before."""

    positions: Ints
    short_lcp: Ints  # at most LONG_LCP
    exact_lcp: Callable[[], Ints]

    @classmethod
    def stored(cls, positions: Ints, lcp: Ints, long_starts: Ints, long_ends: Ints) -> "SortedText":
        def exact() -> Ints:
            lengths = lcp.astype(np.int32)
            long = np.flatnonzero(lcp == LONG_LCP)
            at = positions[long]
            lengths[long] = long_ends[long_starts.searchsorted(at, "right") - 1] - at
            return lengths

        return cls(positions, lcp, exact)

    @classmethod
    def of(cls, ids: Ints, boundary: int) -> "SortedText":
        """Sort a text of ids, which starts and ends with the boundary's."""
        from firth.engine.index.suffixes import lcp_arrays, suffix_array

        ids = ids.astype(np.int32)
        positions = Task(partial(suffix_array, ids, np.bincount(ids, minlength=boundary + 1))).result()
        return cls.stored(positions, *lcp_arrays(ids, positions, boundary).values())

    def only(self, in_view: Flags) -> "SortedText":
        """The suffixes at the flagged positions. Two share as much as the least of the neighbours between."""
        is_kept, blocks = _flags_at(in_view, self.positions), slices(len(self.positions), _BLOCK)

        def thinned(lcp: Ints) -> Ints:
            greatest = lcp.dtype.type(np.iinfo(lcp.dtype).max)

            def minima(block: slice) -> Ints:
                """The last is of the suffixes after the block's last kept one."""
                firsts = np.append(0, np.flatnonzero(is_kept[block]) + 1)
                return np.asarray(np.minimum.reduceat(np.append(lcp[block], greatest), firsts))

            pieces = on_all_cores(minima, blocks)
            for before, piece in pairwise(pieces):
                piece[0] = min(piece[0], before[-1])
            return np.concatenate([piece[:-1] for piece in pieces])

        kept = np.concatenate(
            on_all_cores(lambda block: self.positions[block].compress(is_kept[block]), blocks)
        )
        return SortedText(kept, thinned(self.short_lcp), lambda: thinned(self.exact_lcp()))

    def groups(self, n: int, least: int) -> tuple[Ints, Ints]:
        """The ranks of each n-gram that occurs `least` times. One that occurs once may cross a boundary."""
        lcp = self.short_lcp if n < LONG_LCP else self.exact_lcp()
        if least <= 1:
            starts = np.flatnonzero(lcp < n)
            return starts, np.append(starts[1:], len(lcp))
        reach = min(least - 1, 4)

        def edges(block: slice) -> Ints:
            """Of the runs of suffixes that the next `reach` agree with, so that rare n-grams go unlisted."""
            own = lcp[block.start : block.stop + reach]
            shares = np.zeros(block.stop - block.start + reach, np.bool_)
            np.greater_equal(own, n, out=shares[: len(own)])
            agreed = reduce(
                np.logical_and, (shares[ahead:][: len(shares) - reach + 1] for ahead in range(reach))
            )
            return np.asarray(np.flatnonzero(agreed[1:] != agreed[:-1]) + block.start)

        starts, stops = np.concatenate(on_all_cores(edges, slices(len(lcp), _BLOCK))).reshape(-1, 2).T
        kept = stops + reach - starts >= least
        return starts[kept], stops[kept] + reach


def _flags_at(flags: Flags, positions: Ints) -> Flags:
    """flags[positions], for flags that come in long runs. A summary of them stays in the cache."""
    starts = np.arange(0, len(flags), 1 << _STRETCH_BITS)
    summary = np.logical_or.reduceat(flags, starts).view(np.uint8) + np.logical_and.reduceat(flags, starts)

    def look_up(block: slice) -> Flags:
        found = summary.take(positions[block] >> _STRETCH_BITS)
        mixed = np.flatnonzero(found == 1)
        found[mixed] = flags.take(positions[block][mixed])
        return np.asarray(found > 0)

    return np.concatenate(on_all_cores(look_up, slices(len(positions), _BLOCK)))
