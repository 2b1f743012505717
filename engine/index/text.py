"""The text as it was written.

Position p has two pieces: piece 2p is the token's spelling and piece 2p + 1 is the gap after it.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from firth.engine.arrays import Flags, Ints, offsets_of, ranges
from firth.engine.index.strings import Strings

_BLOCK = 1 << 20


class Text:
    def __init__(self, arrays: Mapping[str, Ints]) -> None:
        self._stream = arrays["stream"]
        self._form_pieces = arrays["forms.pieces"]
        self._pieces = Strings.load(arrays, "pieces")
        self._first_token_form = bisect_right(self._form_pieces[::2].data, 0)

    def __len__(self) -> int:
        """The number of positions: tokens, and the boundaries around documents."""
        return len(self._stream)

    def is_token(self, positions: Ints) -> Flags:
        return self._stream.take(positions, mode="clip") >= self._first_token_form

    def _piece_ids(self, pieces: Ints) -> Ints:
        return self._form_pieces.take(self._stream.take(pieces >> 1).astype(np.int64) * 2 + (pieces & 1))

    def pieces(self, start: int, stop: int) -> list[str]:
        """Spellings and gaps in turn, for the positions from `start` to `stop`."""
        return self._pieces.take(self._piece_ids(np.arange(2 * start, 2 * stop)))

    def passages(self, first_pieces: Ints, stop_pieces: Ints) -> list[str]:
        """The text of each range of pieces."""
        ids = self._piece_ids(ranges(first_pieces, stop_pieces))
        starts, stops = self._pieces.offsets.take(ids), self._pieces.offsets[1:].take(ids) - 1
        data = self._pieces.data.take(ranges(starts, stops)).tobytes()
        cuts = offsets_of(stops - starts)[offsets_of(stop_pieces - first_pieces)].tolist()
        return [data[start:stop].decode() for start, stop in pairwise(cuts)]

    def _shares_form(self, positions: Ints) -> Flags:
        ids = self._piece_ids(2 * positions)
        shares: Flags = (self._pieces.offsets[1:].take(ids) - self._pieces.offsets.take(ids) == 1) & (ids > 0)
        return shares

    def whole_forms(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Spans widened so that none cuts a written form of several tokens, such as `won't`."""
        edges = np.concatenate([starts, ends])
        while (inside := self._shares_form(edges)).any():
            edges += inside * np.repeat([-1, 1], len(starts))
        return edges[: len(starts)], edges[len(starts) :]

    @cached_property
    def _form_sizes(self) -> Ints:
        """The characters in each form's spelling and gap."""
        is_first_byte = self._pieces.data & 0xC0 != 0x80
        sizes = np.add.reduceat(is_first_byte, self._pieces.offsets[:-1], dtype=np.int32) - 1
        return np.asarray(sizes[self._form_pieces].reshape(-1, 2))

    def characters(self, boundary: int, stop: int) -> Iterator[tuple[int, Ints, Ints]]:
        """A document's tokens in blocks: the first one's position, and their offsets and widths."""
        done = int(self._form_sizes[self._stream[boundary]].sum())
        for first in range(boundary + 1, stop, _BLOCK):
            widths, gaps = self._form_sizes.take(self._stream[first : min(first + _BLOCK, stop)], axis=0).T
            offsets = done + offsets_of(widths + gaps)
            yield first, offsets[:-1], widths
            done = int(offsets[-1])
