"""The text as it was written.

Position p has two pieces: piece 2p is the token's spelling and piece 2p + 1 is the gap after it.
"""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from firth.engine.arrays import Flags, Ints, offsets_of, ranges
from firth.engine.index.strings import Strings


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

    def character_offsets(self, boundary: int, stop: int) -> Ints:
        """How many characters of a document precede each of its tokens, up to position `stop`."""
        distinct_ids, inverse = np.unique(
            self._piece_ids(np.arange(2 * boundary, 2 * stop)), return_inverse=True
        )
        sizes = np.array([len(piece) for piece in self._pieces.take(distinct_ids)])
        return sizes[inverse].cumsum()[1::2][:-1]
