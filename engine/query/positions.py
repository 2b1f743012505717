"""Places in a line, counted from the node: L1 is -1 and R1 is 1."""

import re
from typing import NamedTuple

from firth.engine.arrays import Ints
from firth.engine.query.matches import Spans

FARTHEST = 100


def position_name(offset: int) -> str:
    return f"L{-offset}" if offset < 0 else f"R{offset}"


def parse_position(text: str) -> int | None:
    """The offset of `L2` or `2L`, or None if the text names no position."""
    found = re.fullmatch(r"([LR])0*([1-9]\d{0,5})|0*([1-9]\d{0,5})([LR])", text.strip().upper())
    if not found:
        return None
    distance = int(found[2] or found[3])
    return None if distance > FARTHEST else -distance if "L" in found[0] else distance


def slots(spans: Spans, offset: int) -> Ints:
    """The position at an offset from each match, which may be outside its document."""
    return spans.starts + offset if offset < 0 else spans.ends + (offset - 1)


class Window(NamedTuple):
    """How many tokens to the left and right of the node."""

    left: int
    right: int

    @property
    def label(self) -> str:
        ends = dict.fromkeys(position_name(self.offsets[n]) for n in (0, -1))
        return f"±{self.left}" if self.left == self.right else "..".join(ends)

    def resized(self, by: int) -> "Window":
        """A side that is shut stays shut."""
        return Window(*(side and max(1, min(side + by, FARTHEST)) for side in self))

    @property
    def offsets(self) -> list[int]:
        return [*range(-self.left, 0), *range(1, self.right + 1)]


def parse_window(text: str) -> Window:
    found = re.fullmatch(r"\s*(\d{1,5})\s*(?:,\s*(\d{1,5})\s*)?", text)
    if not found:
        raise ValueError("expected tokens to the left and right, such as 5,5 or 0,1")
    window = Window(int(found[1]), int(found[2] or found[1]))
    if not 0 < max(window) <= FARTHEST:
        raise ValueError(f"a window reaches 1 to {FARTHEST} tokens from the node")
    return window
