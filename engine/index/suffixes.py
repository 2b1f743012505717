"""The suffix array over tokens, and the longest common prefix (LCP) of each suffix with the one before."""

from collections.abc import Callable
from ctypes import c_int32, c_int64, c_void_p
from functools import partial
from itertools import pairwise

import numpy as np
from pydivsufsort.dll import libdivsufsort, libdivsufsort64

from firth.engine.arrays import Bytes, Ints, distinct, run_starts
from firth.engine.index.sorted_text import LONG_LCP
from firth.engine.kernel import kernel, prefetch
from firth.engine.work import CORES, on_all_cores

_ISOLATED = 100  # how many words get a byte to themselves, at each level of the code


def suffix_array(words: Ints, counts: Ints) -> Ints:
    """The positions, in the order of the words that start there. The last id, the boundary, is left out.

    libdivsufsort takes a time that grows with the bytes it sorts, so the words get short codes that
    keep their order, and the suffixes that start inside a code are dropped.
    """
    codes, sizes = _alphabetic_code(counts)
    data = np.empty(int(counts @ sizes) + 8, np.uint8)
    # For each 32 bytes: which of them start a word, and above that how many words came before.
    starts = np.zeros(len(data) // 32 + 1, np.int64)
    packed = (codes << 8 * (8 - sizes) | sizes).astype(">i8").view("<u8")
    _encode(words, packed, np.ndarray(len(data) - 7, "<u8", data, strides=1), starts)
    suffixes = _sorted_suffixes(data[:-8])
    del data
    size = 0
    pieces = np.array_split(suffixes, 16 * CORES)
    for kept in on_all_cores(lambda piece: piece[: _keep_words(piece, starts)], pieces):
        suffixes[size : size + len(kept)] = kept
        size += len(kept)
    suffixes.resize(len(words) - counts[-1], refcheck=False)  # No view of it is used again.
    return suffixes.astype(np.int32, copy=False)


def _sorted_suffixes(data: Bytes) -> Ints:
    """pydivsufsort's own wrapper clears its array while no other thread can run, and it cannot be shrunk."""
    is_narrow = len(data) < 2**31
    suffixes = np.empty(len(data), np.int32 if is_narrow else np.int64)
    sort, size = (libdivsufsort.divsufsort, c_int32) if is_narrow else (libdivsufsort64.divsufsort64, c_int64)
    if sort(c_void_p(data.ctypes.data), c_void_p(suffixes.ctypes.data), size(len(data))):
        raise MemoryError
    return suffixes


def _alphabetic_code(counts: Ints) -> tuple[Ints, Ints]:
    """Prefix-free byte codes in the order of the ids, shortest for the commonest: values and sizes."""
    codes, sizes = np.zeros(len(counts), np.int64), np.zeros(len(counts), np.int64)
    groups = [(0, len(counts))]
    while groups:
        start, stop = groups.pop()
        cuts = np.arange(stop - start + 1)
        if stop - start > 256:
            weights = counts[start:stop] + 1
            commonest = np.argpartition(weights, -_ISOLATED)[-_ISOLATED:]
            weights[commonest] = 0
            shares = np.linspace(0, weights.sum(), 255 - 2 * _ISOLATED, endpoint=False)
            even = weights.cumsum().searchsorted(shares)
            cuts = distinct(np.concatenate([commonest, commonest + 1, even, [stop - start]]))
            groups += [(start + a, start + b) for a, b in pairwise(cuts.tolist()) if b - a > 1]
        codes[start:stop] = codes[start:stop] << 8 | np.arange(len(cuts) - 1).repeat(np.diff(cuts))
        sizes[start:stop] += 1
    return codes, sizes


@kernel
def _encode(words: Ints, packed: Ints, eights: Ints, starts: Ints) -> None:
    """A packed code's last byte is its size. All eight are written, and the next code covers the rest."""
    at, block, entry = 0, 0, 0
    for position in range(len(words)):
        entry = entry if at >> 5 == block else position << 32
        block = at >> 5
        entry |= 1 << (at & 31)
        starts[np.uint64(block)] = entry
        code = packed[np.uint32(words[position])]
        eights[np.uint64(at)] = code
        at += int(code >> np.uint64(56))


@kernel
def _keep_words(suffixes: Ints, starts: Ints) -> int:
    """Turn byte offsets into token positions, in place, and count them."""
    count = 0
    for rank in range(len(suffixes)):
        prefetch(starts, suffixes[min(rank + 32, len(suffixes) - 1)] >> 5)
        at = np.int64(suffixes[rank])
        entry = starts[at >> 5]
        bits = entry & ((1 << (at & 31)) - 1)
        bits -= bits >> 1 & 0x55555555
        bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
        bits = ((bits + (bits >> 4) & 0x0F0F0F0F) * 0x01010101) >> 24 & 0xFF
        suffixes[count] = (entry >> 32) + bits
        count += entry >> (at & 31) & 1
    return count


def lcp_arrays(words: Ints, suffixes: Ints, boundary: int) -> dict[str, Ints]:
    """One byte a suffix, and the exact lengths of those too long for it. No prefix holds a boundary.

    Successive positions in a long repeat share the place where the repeat ends, so only the first
    position of each such run is stored, with that place.
    """

    def in_pieces(call: Callable[[int, int], None], size: int) -> None:
        cuts = np.linspace(0, size, 8 * CORES + 1).astype(np.int64).tolist()
        on_all_cores(lambda cut: call(*cut), pairwise(cuts))

    lengths = np.zeros(len(words), np.int32)  # by position; the first suffix is paired with a boundary
    lcp = np.empty(len(suffixes), np.uint8)
    in_pieces(partial(_find_neighbours, suffixes, lengths), len(suffixes) - 1)
    in_pieces(partial(_measure_prefixes, words, boundary, lengths), len(words))
    in_pieces(partial(_order_lengths, suffixes, lengths, lcp), len(suffixes))
    positions = np.sort(suffixes[lcp == LONG_LCP])
    ends = positions + lengths[positions]
    first = run_starts(ends)
    return {"lcp": lcp, "lcp.long_starts": positions[first], "lcp.long_ends": ends[first]}


@kernel
def _find_neighbours(suffixes: Ints, neighbours: Ints, start: int, stop: int) -> None:
    for rank in range(start, stop):
        prefetch(neighbours, suffixes[min(rank + 48, stop)])
        neighbours[np.uint32(suffixes[rank + 1])] = suffixes[rank]


@kernel
def _measure_prefixes(words: Ints, boundary: int, neighbours: Ints, start: int, stop: int) -> None:
    """Replace each neighbour by the length shared with it. As Kasai shows, that falls by 1 at most."""
    shared = 0
    for position in range(start, stop):
        prefetch(words, neighbours[min(position + 32, stop - 1)])
        other = neighbours[position]
        while words[position + shared] == words[other + shared] != boundary:
            shared += 1
        neighbours[position] = shared
        shared = max(shared - 1, 0)


@kernel
def _order_lengths(suffixes: Ints, lengths: Ints, lcp: Bytes, start: int, stop: int) -> None:
    for rank in range(start, stop):
        prefetch(lengths, suffixes[min(rank + 48, stop - 1)])
        lcp[rank] = min(lengths[np.uint32(suffixes[rank])], LONG_LCP)
