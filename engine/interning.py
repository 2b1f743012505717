"""Numbering the distinct slices of a text, without making a Python object for each."""

from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Bytes, Ints, concatenate_slices
from firth.engine.kernel import kernel, prefetch

PADDING = bytes(8)
_BLOCK = 1 << 12


class Interned(NamedTuple):
    numbers: Ints  # for each slice, counted in order of first appearance
    firsts: Ints  # for each number, the first slice that has it
    data: Bytes
    starts: Ints
    stops: Ints

    def joined(self) -> str:
        """The distinct slices, each closed by a zero byte."""
        starts, stops = self.starts[self.firsts], self.stops[self.firsts] + 1
        data = concatenate_slices(self.data, starts, stops)
        data[(stops - starts).cumsum() - 1] = 0
        return str(data.data, "utf-8")


def intern(data: Bytes, starts: Ints, stops: Ints) -> Interned:
    """`data` must end in PADDING."""
    words = np.ndarray(len(data) - 7, "<u8", data, strides=1)  # the eight bytes from each offset
    numbers, firsts = np.empty(len(starts), np.int32), np.empty(0, np.int64)
    slots, codes = np.zeros((0, 2), np.uint64), np.empty(_BLOCK, np.uint64)
    count = 0
    for first in range(0, len(starts), _BLOCK):
        if 3 * (count + _BLOCK) > 2 * len(slots):  # A table no larger than it need be stays in the cache.
            slots, old = np.zeros((max(2 * len(slots), 4 * _BLOCK), 2), np.uint64), slots
            _move(old, slots)
            firsts = np.concatenate([firsts[:count], np.empty(len(slots) - count, np.int64)])
        block = slice(first, first + _BLOCK)
        _hash(words, starts[block], stops[block], codes)
        count = _number(
            words, starts, stops, first, codes[: len(numbers[block])], slots, numbers, firsts, count
        )
    return Interned(numbers, firsts[:count], data, starts, stops)


@kernel
def _word(words: Ints, at: int, stop: int) -> np.uint64:
    """Up to eight of a slice's bytes, at the top of a word."""
    return np.uint64(words[np.uint64(at)] << np.uint64(8 * max(0, at + 8 - stop)))


@kernel
def _hash(words: Ints, starts: Ints, stops: Ints, codes: Ints) -> None:
    """Among slices of one size up to eight bytes, equal codes mean equal bytes."""
    for item in range(len(starts)):
        code = np.uint64(stops[item] - starts[item])
        for at in range(starts[item], stops[item], 8):
            code ^= _word(words, at, stops[item])
            code = (code ^ code >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
        codes[item] = code


@kernel
def _move(old: Ints, slots: Ints) -> None:
    for code, entry in old:
        if entry:
            slot = (np.int64(code >> np.uint64(32)) + 1) & (len(slots) - 1)
            while slots[slot, 1]:
                slot = (slot + 1) & (len(slots) - 1)
            slots[slot, 0], slots[slot, 1] = code, entry


@kernel
def _number(
    words: Ints,
    starts: Ints,
    stops: Ints,
    first: int,
    codes: Ints,
    slots: Ints,
    numbers: Ints,
    firsts: Ints,
    count: int,
) -> int:
    """Open addressing. A slot holds a code, and a size with a number plus one."""
    for item, code in enumerate(codes, first):
        ahead = int(codes[min(item - first + 16, len(codes) - 1)] >> np.uint64(32))
        prefetch(slots, 2 * ((ahead + 1) & (len(slots) - 1)))
        size = stops[item] - starts[item]
        slot = code >> np.uint64(32)
        while True:
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
            entry = int(slots[slot, 1])
            number = (entry & 0xFFFFFFFF) - 1
            if number < 0:
                slots[slot, 0], slots[slot, 1] = code, size << 32 | count + 1
                firsts[count], number = item, count
                count += 1
                break
            if slots[slot, 0] == code and entry >> 32 == size:
                # If all but the last word agree, the code vouches for that one too.
                at = 0
                while at + 8 < size and words[starts[item] + at] == words[starts[firsts[number]] + at]:
                    at += 8
                if at + 8 >= size:
                    break
        numbers[item] = number
    return count
