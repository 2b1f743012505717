"""The channel: how likely each slip is. It is Church's del, add, sub and rev, and slips of several letters.

A cost is minus the natural logarithm of a probability. An edit's cost is a sum of three entries, one for the
letters on either side of it, one for the two before it and one for the two after.
"""

from collections.abc import Sequence
from functools import cache
from math import inf
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.spelling import END, without_accents

ALPHABET = END + "abcdefghijklmnopqrstuvwxyz'?"  # no letter, the letters of the tables, and any other
KINDS = len(ALPHABET)
OTHER = KINDS - 1
REVERSALS, RULES = KINDS**2, 2 * KINDS**2  # where their numbers start, after those of del, add and sub
UNIT = 6  # Stored costs are whole numbers, this many to the nat.
ACCENT = 3 * UNIT  # the right letter with the wrong accent
LONGEST_RULE = 3
LONGEST_WORD = 40


class Edit(NamedTuple):
    place: int  # in the word that was meant
    meant: str
    typed: str


class Letters(NamedTuple):
    """Words end to end, each closed by a zero."""

    codes: Ints
    kinds: Ints
    starts: Ints  # of each word, and then the end

    @classmethod
    def of(cls, words: Sequence[str]) -> "Letters":
        codes = np.frombuffer(END.join([*words, ""]).encode("utf-32-le"), np.int32).copy()
        kinds = np.zeros(codes.max(initial=0) + 1, np.uint8)
        present = np.flatnonzero(np.bincount(codes))
        kinds[present] = [kind_of(chr(code)) for code in present.tolist()]
        return cls(codes, kinds[codes], np.append(0, np.flatnonzero(codes == 0) + 1))


@cache
def kind_of(letter: str) -> int:
    """A letter's row in the tables, which it shares with its accented forms."""
    bare = without_accents(letter, None)
    return ALPHABET.index(bare) if len(bare) == 1 and bare in ALPHABET else OTHER


class Channel:
    def __init__(self, tables: Ints, rules: Sequence[tuple[str, str]]) -> None:
        """`tables[which, two letters, edit]` are costs. `rules` are (typed, meant), in order."""
        self.tables = tables
        self.rules = list(rules)
        self._numbers = {rule: RULES + number for number, rule in enumerate(rules)}

    def number_of(self, typed: str, meant: str) -> int | None:
        """An edit's column in the tables, if it has one."""
        if len(typed) < 2 and len(meant) < 2:
            return kind_of(typed or END) * KINDS + kind_of(meant or END)
        if len(typed) == 2 and typed == meant[::-1]:
            return REVERSALS + kind_of(typed[0]) * KINDS + kind_of(typed[1])
        return self._numbers.get((typed, meant))

    def align(self, typed: str, meant: str, band: int = LONGEST_WORD) -> tuple[float, list[Edit]]:
        """The likeliest way to mistype a word, and its cost. The two may get `band` letters out of step."""
        kinds, entry = [0, 0, *map(kind_of, typed), 0, 0], self.tables.item

        def cost(start: int, written: str, wanted: str) -> float:
            if (number := self.number_of(written, wanted)) is None:
                return inf
            if len(written) == len(wanted) == 1 and kind_of(written) == kind_of(wanted) != OTHER:
                return ACCENT
            far_left, left = kinds[start : start + 2]
            right, far_right = kinds[start + len(written) + 2 : start + len(written) + 4]
            rows = (left * KINDS + right, far_left * KINDS + left, right * KINDS + far_right)
            return max(int(sum(entry(which, row, number) for which, row in enumerate(rows))), UNIT)

        best: dict[tuple[int, int], tuple[float, list[Edit]]] = {(0, 0): (0, [])}
        for i in range(len(typed) + 1):
            for j in range(max(i - band, 0), min(i + band, len(meant)) + 1):
                so_far, edits = best.get((i, j), (inf, []))
                for stop in range(i, min(i + LONGEST_RULE, len(typed)) + 1):
                    for end in range(j, min(j + LONGEST_RULE, len(meant)) + 1):
                        written, wanted = typed[i:stop], meant[j:end]
                        total = so_far if written == wanted else so_far + cost(i, written, wanted)
                        if total < best.get((stop, end), (inf,))[0]:
                            edit = [] if written == wanted else [Edit(j, wanted, written)]
                            best[stop, end] = total, edits + edit
        total, edits = best.get((len(typed), len(meant)), (inf, []))
        return total / UNIT, edits
