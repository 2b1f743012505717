"""What the network sees of a word: hashes of its letters, its ends and its shape."""

import numpy as np

from firth.engine.arrays import Bytes, Ints
from firth.engine.index.strings import Strings
from firth.engine.kernel import kernel

WORD, SHAPE, INITIAL, PREFIX, SUFFIX = range(5)  # Suffixes of one to four bytes have four columns.
PARTS_OF_SPEECH, CASED_PARTS = 8, 9
COUNT = 10

# Treebanks and typographers write these signs in their own ways.
_PLAIN = {
    **dict.fromkeys(["“", "”", "``", "''"], '"'),
    **dict.fromkeys(["‘", "`"], "'"),
    **dict.fromkeys(["—", "–"], "--"),
    "…": "...",
    "-LRB-": "(",
    "-RRB-": ")",
}


def word_features(words: Strings, known: Ints, parts_of_speech: Bytes) -> Ints:
    """A row of hashes for each word. `known` has a dictionary's words, hashed, in order."""
    data = words.data.tobytes()
    for sign, plain in _PLAIN.items():
        data = data.replace(sign.encode(), plain.encode())
    hashes = np.empty((len(words), COUNT), np.uint32)
    _hash_words(np.frombuffer(data, np.uint8), hashes)
    parts = np.append(parts_of_speech, np.uint8(0))[rows_in(known, hashes[:, WORD])]
    hashes[:, PARTS_OF_SPEECH] = parts
    hashes[:, CASED_PARTS] = hashes[:, SHAPE] + parts + 1
    return hashes


def rows_in(ordered: Ints, hashes: Ints) -> Ints:
    """Where each hash stands in a table, or the table's length if it is not there."""
    # Hashes are spread evenly, so their leading bits lead almost to their place.
    firsts = np.append(0, np.bincount(ordered >> 16, minlength=1 << 16).cumsum())
    rows = np.empty(hashes.shape, np.int32)
    _look_up(ordered, firsts, np.ascontiguousarray(hashes).reshape(-1), rows.reshape(-1))
    return rows


@kernel
def _look_up(ordered: Ints, firsts: Ints, hashes: Ints, rows: Ints) -> None:
    for n in range(len(hashes)):
        rows[n] = len(ordered)
        for row in range(firsts[hashes[n] >> 16], firsts[(hashes[n] >> 16) + 1]):
            if ordered[row] == hashes[n]:
                rows[n] = row
                break


@kernel
def _mixed(state: int, byte: int) -> int:
    return ((state ^ byte) * 16_777_619) & 0xFFFFFFFF  # FNV-1a


@kernel
def _hash_small(data: Bytes, start: int, stop: int, column: int) -> int:
    """In lower case, with all digits alike."""
    state = _mixed(2_166_136_261, column)
    for at in range(start, stop):
        byte = int(data[at])
        state = _mixed(state, byte + 32 if 65 <= byte <= 90 else 48 if 48 <= byte <= 57 else byte)
    return _mixed(state, 0)


@kernel
def _hash_words(data: Bytes, hashes: Ints) -> None:
    start = 0
    for row in hashes:
        stop, shape, last, runs = start, _mixed(2_166_136_261, SHAPE), 0, 0
        while data[stop]:
            byte = int(data[stop])
            is_small = 97 <= byte <= 122 or byte > 127
            kind = 120 if is_small else 88 if 65 <= byte <= 90 else 48 if 48 <= byte <= 57 else byte
            if (kind != last or stop == start + 1) and runs < 6:
                shape, runs = _mixed(shape, kind), runs + 1
            last, stop = kind, stop + 1
        row[WORD] = _hash_small(data, start, stop, WORD)
        row[SHAPE] = _mixed(shape, 0)
        row[INITIAL] = _mixed(_mixed(INITIAL, int(data[start])), 0)
        row[PREFIX] = _hash_small(data, start, min(start + 3, stop), PREFIX)
        for size in range(4):
            row[SUFFIX + size] = _hash_small(data, max(stop - size - 1, start), stop, SUFFIX + size)
        start = stop + 1
