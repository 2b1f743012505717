"""A short text as tokens and sentences, cut as an index would cut it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from firth.engine.numbering import Coded
from firth.engine.readers.sentences import sentence_starts
from firth.engine.readers.tokenizers import tokenizer


class Word(NamedTuple):
    start: int
    end: int
    text: str


def words_of(text: str, language: str | None = "en") -> list[Word]:
    cutter = tokenizer("words", language)
    words: list[Word] = []
    for found in cutter.pattern.finditer(text.replace("\0", " ")):
        start = found.start()
        for written, word in cutter.split(found[0]):
            if not written:  # the n't of won't
                start -= len(word)
                words[-1] = words[-1]._replace(end=start)
            words.append(Word(start, start := start + len(written or word), word))
    return words


def sentences_of(text: str, words: list[Word]) -> list[list[Word]]:
    gaps = [text[word.end : following.start] for word, following in pairwise(words)]
    spellings = Coded.of(["", *(word.text for word in words)])
    spaces = Coded.of(["", *gaps, ""][: len(words) + 1])
    starts = (sentence_starts(spellings, spaces, np.arange(len(words) + 1), by_line=False) - 1).tolist()
    return [words[start:stop] for start, stop in zip(starts, [*starts[1:], len(words)], strict=False)]
