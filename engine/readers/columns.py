"""Lines of tab-separated fields, cut up on whole arrays. Only distinct values become Python strings."""

from collections.abc import Iterable, Iterator

import numpy as np

from firth.engine.arrays import Bytes, Ints
from firth.engine.interning import PADDING, intern
from firth.engine.numbering import Coded
from firth.engine.spelling import END


class Block:
    """Some lines of a file."""

    def __init__(self, text: str, first_line: int) -> None:
        self.first_line = first_line
        self.data: Bytes = np.frombuffer(text.removesuffix("\n").encode() + b"\n" + PADDING, np.uint8)
        cuts = np.flatnonzero(self.data - np.uint8(9) < 2)  # tabs and newlines
        self._cuts = np.concatenate([[-1], cuts])
        line_ends = np.flatnonzero(self.data.take(cuts) == 10) + 1
        self._first_cuts = np.concatenate([[0], line_ends[:-1]])
        self.widths = line_ends - self._first_cuts  # how many fields each line has
        self.starts, self.stops = self._cuts.take(self._first_cuts) + 1, self._cuts.take(line_ends)
        self.initials = self.data.take(self.starts)

    def __len__(self) -> int:
        return len(self.starts)

    def _coded(self, starts: Ints, stops: Ints) -> Coded:
        interned = intern(self.data, starts, stops)
        return Coded(interned.joined().split(END)[:-1], interned.numbers)

    def lines(self, rows: Ints) -> Coded:
        return self._coded(self.starts.take(rows), self.stops.take(rows))

    def field(self, rows: Ints, number: int) -> Coded:
        """Empty where a line is too short to have it."""
        cuts = self._first_cuts.take(rows) + number
        starts, stops = self._cuts.take(cuts, mode="clip") + 1, self._cuts.take(cuts + 1, mode="clip")
        missing = self.widths.take(rows) <= number
        starts[missing] = stops[missing] = 0
        return self._coded(starts, stops)


def blocks_of(texts: Iterable[str]) -> Iterator[Block]:
    line = 1
    for text in texts:
        yield (block := Block(text, line))
        line += len(block)


def joined_columns(blocks: list[list[Coded]]) -> list[Coded]:
    """Each column across the blocks, some of which may lack the last few."""
    width = max(map(len, blocks))
    return [
        Coded.joined(block[n] if n < len(block) else Coded.same("", len(block[0].ids)) for block in blocks)
        for n in range(width)
    ]


def layout_gaps(size: int, glued: Ints, sentence_starts: Ints, paragraph_starts: Ints) -> Coded:
    """The gap after each token: a space, nothing where the next is glued to it, or a line a sentence."""
    ids = np.zeros(size + 1, np.uint8)  # by the token that follows
    ids[sentence_starts], ids[glued], ids[paragraph_starts] = 2, 1, 3
    return Coded([" ", "", "\n", "\n\n"], ids[1:])
