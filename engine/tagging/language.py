"""Which texts the English model may be used on."""

import re

import numpy as np

from firth.engine.arrays import Flags, Ints, ranges
from firth.engine.index.index import Index
from firth.engine.tagging.model import english

_CODES = ("en", "eng")
_SAMPLE = 300  # tokens of each text
_ENOUGH = 0.6  # of the words are English in an English text. Other languages reach 0.4.
_CORPUS_WEIGHT = 8  # words' worth of the whole corpus's share, which decides for a very short text
# Other languages' commonest words, some of which English quotes often enough to pass for its own.
_FOREIGN_WORDS = """de la le les des du et une est dans sur pas je il der das und ist ein eine nicht ich el
los las que del y en una es di che non è het een van da um não och att og na nie się"""
# And the English words that mark even a manual, full of code, as English.
_ENGLISH_WORDS = "the and that this with which from"
_TELLING = dict.fromkeys(_FOREIGN_WORDS.split(), -1) | dict.fromkeys(_ENGLISH_WORDS.split(), 5)
_LETTERS = re.compile(r"[^\x00-@[-`{-\x7f]+")  # with no ASCII sign or digit, which names in code have


def english_texts(index: Index) -> Flags:
    """For each document, whether its words are mostly English. Names do not count."""
    documents = index.documents
    if index.options.language:
        return np.full(len(documents), index.options.language in _CODES)
    sizes = np.minimum(documents.lengths, _SAMPLE)
    owners = np.arange(len(documents)).repeat(sizes)
    places = ranges(np.zeros_like(sizes), sizes) * documents.lengths[owners] // sizes[owners]
    ids, rows = np.unique(
        index.cased_words.at(documents.boundaries[owners] + 1 + places), return_inverse=True
    )
    known, seen = (
        np.bincount(owners, weights[rows], len(documents))
        for weights in _evidence(index.cased_words.lexicon.strings.take(ids))
    )
    return np.asarray(known + _CORPUS_WEIGHT * _share(known, seen) >= _ENOUGH * (seen + _CORPUS_WEIGHT))


def seems_english(words: list[str], language: str | None) -> bool:
    return language in _CODES if language else _share(*_evidence(words)) >= _ENOUGH


def _evidence(words: list[str]) -> tuple[Ints, Flags]:
    """What each word adds to the English ones, and whether it counts at all."""
    counts = np.array(
        [word[0].isalpha() and _LETTERS.fullmatch(word) and not word.istitle() for word in words], np.bool_
    )
    small = [word.lower() for word in words]
    telling = np.array([_TELLING.get(word, 0) for word in small])
    return np.where(telling, telling, english().knows(small)) * counts, counts


def _share(known: Ints, seen: Ints) -> float:
    """A few words get the benefit of the doubt."""
    return float((known.sum() + 2) / (seen.sum() + 2))
