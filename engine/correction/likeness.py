"""What the channel misses by taking edits one at a time: a misspelling keeps its word's sound and outline."""

import re
from collections.abc import Sequence
from operator import eq

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from firth.engine.arrays import Floats, Ints
from firth.engine.spelling import in_bulk

# In nats, fitted to held-out typos. A typical slip gains nothing.
_SAME_PART = ((slice(1), 0.7), (slice(3), 0.7), (slice(-1, None), 0.45), (slice(-3, None), 0.35))
_SAME_LETTERS = 0.9
_SAME_SOUND, _TYPICAL_COST, _FORGIVEN = 0.7, 6, 0.19  # The same sound also forgives a share of a high cost.
_TYPICAL = 2.5
# Fitted to learners' misspellings, since the channel's own pairs are mostly programmers' slips.
_TRUST = 0.8  # in the difference between two costs
_LONGER, _CHANGED = 0.4, 3.6  # for each letter gained; for the share of letters edited

_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in {
        "ph": "f",
        "gh": "",
        "[ts]io|sh|[ct]ia": "sa",
        "c(?=[eiy])|z": "s",
        "g(?=[eiy])": "j",
        r"\0[aeiou]": "\0A",
    }.items()
]
_CONSONANTS = str.maketrans("cq", "kk", "aeiouyhw' ")
_DOUBLE = re.compile(r"([a-z])(?=\1)")


def consonants(words: str) -> str:
    """Roughly the consonants that are heard in English words, with a zero between two words."""
    words = "\0" + words
    for spelling, sound in _SOUNDS:
        words = spelling.sub(sound, words)
    return _DOUBLE.sub("", words[1:].replace("x", "ks").translate(_CONSONANTS))


def revised_costs(typos: list[str], rows: Ints, corrections: list[str], costs: Floats) -> Floats:
    """`rows` say which typo each is for."""

    def same(typed: Sequence[object], meant: Sequence[object]) -> Floats:
        return np.fromiter(map(eq, map(typed.__getitem__, rows.tolist()), meant), float, len(rows))

    sounds = same(in_bulk(consonants, typos), in_bulk(consonants, corrections))
    bonus = sounds * (_SAME_SOUND + _FORGIVEN * (costs - _TYPICAL_COST))
    bonus += _SAME_LETTERS * same([*map(set, typos)], [*map(set, corrections)])
    for part, weight in _SAME_PART:
        bonus += weight * same([typo[part] for typo in typos], [word[part] for word in corrections])
    return _for_learners(
        list(map(typos.__getitem__, rows.tolist())), corrections, rows, costs - bonus + _TYPICAL
    )


def _for_learners(typed: list[str], corrections: list[str], rows: Ints, costs: Floats) -> Floats:
    """Only a typo's own corrections are weighed anew. Its least cost, and so whether it is flagged, stays."""
    sizes = np.array([len(word) - word.count(" ") - word.count("'") for word in corrections])
    gained = np.clip(sizes - np.array(list(map(len, typed))), 0, 3)
    changed = cpdist(typed, corrections, scorer=OSA.distance) / np.maximum(sizes, 1)
    revised = _TRUST * costs + _LONGER * gained + _CHANGED * changed
    before, after = np.full((2, rows.max(initial=0) + 1), np.inf)
    np.minimum.at(before, rows, costs)
    np.minimum.at(after, rows, revised)
    return np.asarray(revised + before[rows] - after[rows])
