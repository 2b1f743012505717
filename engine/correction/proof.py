"""A text of any length, read a block at a time, so that an edit costs only its own block."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from firth.engine.correction.reading import Reading
from firth.engine.correction.speller import Speller
from firth.engine.work import checkpoint, report

_CUTS = [re.compile(cut) for cut in (r"[\n.?!]\n", r"(?<!-)\n", r"[.?!]\s", r"\s")]  # the best first
_LONGEST_BLOCK = 100_000  # characters
_EDITED_BLOCK = 2_000


def readings(
    speller: Speller, text: str, personal: frozenset[str], size: int = _LONGEST_BLOCK // 2
) -> Iterator[Reading]:
    """Blocks of at least `size` characters, and then the rest."""
    start = 0
    while start < len(text):
        if start:
            report("Checking spelling", start / len(text))
        checkpoint()
        stop = start + _LONGEST_BLOCK
        cuts = (cut.search(text, start + size, stop) for cut in _CUTS[: 2 if stop >= len(text) else None])
        stop = next((cut.end() for cut in cuts if cut), stop)
        yield Reading(speller, text[start:stop], personal)
        start = stop


class Spot(NamedTuple):
    """A word of a text."""

    reading: Reading
    number: int
    offset: int  # of the reading in the text


class Proof:
    def __init__(
        self, speller: Speller, text: str, personal: frozenset[str], earlier: "Proof | None" = None
    ) -> None:
        """The blocks that the text still shares with an earlier one are not read again."""
        self._basis = speller, personal
        old = list(earlier._blocks) if earlier and earlier._basis == self._basis else []
        head: list[Reading] = []
        tail: list[Reading] = []
        start, stop = 0, len(text)
        while old and old[0].text.endswith("\n") and text.startswith(old[0].text, start):
            head.append(old.pop(0))
            start += len(head[-1].text)
        while old and text.endswith("\n" + old[-1].text, start, stop):
            tail.insert(0, old.pop())
            stop -= len(tail[0].text)
        self._blocks: list[Reading] = [
            *head,
            *readings(speller, text[start:stop], personal, _EDITED_BLOCK),
            *tail,
        ]
        self._offsets = [0]
        self.doubts: list[tuple[int, int]] = []  # where each starts and stops
        for block in self._blocks:
            offset = self._offsets[-1]
            self.doubts += [(offset + block.words[n].start, offset + block.stop_of(n)) for n in block.doubts]
            self._offsets.append(offset + len(block.text))

    def word_at(self, place: int) -> Spot | None:
        """The word there, or the last before it on its line. Of a word in two parts, the first."""
        if not self._blocks:
            return None
        block = min(bisect_right(self._offsets, place), len(self._blocks)) - 1
        reading, offset = self._blocks[block], self._offsets[block]
        number = bisect_right(reading.words, place - offset, key=lambda word: word.start) - 1
        if number < 0 or "\n" in reading.text[reading.words[number].stop : place - offset]:
            return None
        is_second_part = number and reading.stop_of(number - 1) == reading.words[number].stop
        return Spot(reading, number - bool(is_second_part), offset)
