"""Text as a sequence of chunks, so that the tokeniser need see each distinct chunk only once.

A chunk starts at a token, where no context could change how the text is cut: after white space, at
a bracket or the like, or at a character of a script without spaces. It runs to the next chunk.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from firth.engine.arrays import Bytes, Ints
from firth.engine.interning import PADDING, intern
from firth.engine.kernel import kernel
from firth.engine.readers.tokenizers import LETTER, LONERS, UNSPACED, VISIBLE

# What a character can do. A chunk starts where its rule and the last character's add up to 2.
_STARTS_TOKEN, _STARTS_CHUNK, _ENDS_TOKEN = 1, 2, 4
_STRETCH = 1 << 20
_RULES = {
    "words": [(VISIBLE, _STARTS_TOKEN), (UNSPACED, _STARTS_CHUNK), (LONERS, _STARTS_CHUNK | _ENDS_TOKEN)],
    "letters": [(LETTER, _STARTS_TOKEN), (UNSPACED, _STARTS_CHUNK), (LONERS, _ENDS_TOKEN)],
    "spaces": [(VISIBLE, _STARTS_TOKEN)],
    "symbols": [(VISIBLE, _STARTS_TOKEN), (UNSPACED, _STARTS_CHUNK), (LONERS, _STARTS_CHUNK | _ENDS_TOKEN)],
}


class Chunks(NamedTuple):
    """A distinct chunk is a stem and the white space after it. Each string is closed by a zero byte."""

    stems: str
    spaces: str
    stem_ids: Ints
    space_ids: Ints
    sequence: Ints  # the text, as numbers of distinct chunks


def find_chunks(text: bytearray, tokenizer: str) -> Chunks:
    size = len(text)
    text += PADDING
    data = np.frombuffer(text, np.uint8)
    table, found = _rule_table(tokenizer), []
    room = np.empty(_STRETCH, np.int64)
    for start in range(0, size, _STRETCH):
        # A few bytes are read again, to learn whether a token has just ended.
        count = _find_edges(data, max(start - 4, 0), start, min(start + _STRETCH, size), table, room)
        found.append(room[:count].copy())
    edges = np.concatenate([*found, [size]])
    del found
    chunks = intern(data, edges[:-1], edges[1:])
    starts, stops = edges[chunks.firsts], edges[chunks.firsts + 1]
    middles = stops.copy()
    if tokenizer != "symbols":  # to which white space is a token
        _trim(data, middles)
    stems, spaces = intern(data, starts, middles), intern(data, middles, stops)
    return Chunks(stems.joined(), spaces.joined(), stems.numbers, spaces.numbers, chunks.numbers)


@cache
def _rule_table(tokenizer: str) -> Bytes:
    """The rule for each character of the basic plane."""
    plane = np.arange(0x10000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    table = np.zeros(len(plane), np.uint8)
    for characters, rule in [*_RULES[tokenizer], (r"\s", _ENDS_TOKEN), (r"\0", _STARTS_CHUNK)]:
        for run in regex.finditer(characters + "+", plane, regex.V1):
            table[run.start() : run.end()] = rule
    return table


@kernel
def _find_edges(data: Bytes, first: int, start: int, stop: int, table: Bytes, edges: Ints) -> int:
    count = np.uint64(0)
    after_token = 0
    for at in range(first, stop):
        byte = data[np.uint64(at)]
        if byte < 0x80:
            rule = table[byte]
        elif byte < 0xC0:
            continue
        elif byte >= 0xF0:
            rule = 0
        elif byte < 0xE0:
            rule = table[(byte & 0x1F) << 6 | data[at + 1] & 0x3F]
        else:
            rule = table[(byte & 0x0F) << 12 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F]
        edges[count] = at
        count += np.uint64(((rule & 3) + after_token) >> 1 & (at >= start))  # with no branch to mispredict
        after_token = rule >> 2
    return int(count)


@kernel
def _trim(data: Bytes, stops: Ints) -> None:
    for n in range(len(stops)):
        while data[stops[n] - 1] == 32 or 9 <= data[stops[n] - 1] <= 10:
            stops[n] -= 1
