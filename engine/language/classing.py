"""Word classes that are learnt from a training text and from nothing else."""

import re

import numpy as np

from firth.engine import cache
from firth.engine.arrays import Ints
from firth.engine.contexts.options import InductionOptions
from firth.engine.contexts.word_classes import word_classes
from firth.engine.index.index import Index
from firth.engine.index.strings import Strings
from firth.engine.language.training import IndexedText, TrainingText
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import find_sources
from firth.engine.spelling import in_bulk, lower, standard
from firth.engine.work import checkpoint, report

_BLOCK = 1 << 19


def classes_of(text: TrainingText, most: int) -> Ints:
    """One of `most` classes for each id that the text has."""
    options, language = InductionOptions(classes=most), text.lexicon.language
    words = list(text.lexicon.strings)
    if isinstance(text, IndexedText) and text.corpus.mask is None:
        index = text.corpus.index
    else:
        words = in_bulk(_without_spaces, words)
        checkpoint()
        index = _index_of(text.ids(), words, language)
    labels = word_classes(index, options).labels.tolist()
    found = dict(zip(index.words.lexicon.strings, labels, strict=True))
    checkpoint()
    normalised = in_bulk(lambda word: lower(standard(word), language), words)
    checkpoint()
    return np.array([found.get(word, 0) for word in normalised], np.uint8)


def _without_spaces(words: str) -> str:
    return re.sub(r"\s", "␣", words)


def _index_of(ids: Ints, words: list[str], language: str | None) -> Index:
    """The clustering reads all of an index, spellings too, so a part of a corpus gets one of its own."""
    from firth.engine.index.build import build

    checkpoint()
    spellings = Strings.of([*words, "\n"])
    reading = ReadingOptions(reader="text", tokenizer="spaces", encoding="utf-8", language=language)
    with cache.private_folder() as scratch:
        paths, folder = [], scratch / "index"
        for start in range(0, len(ids), _BLOCK):  # Many files are read on all cores, and in less memory.
            report("Setting the training text apart", start / len(ids))
            paths.append(scratch / f"{start:010}.txt")
            text = spellings.subset(ids[start : start + _BLOCK]).data.tobytes()
            paths[-1].write_bytes(text.replace(b"\0", b" "))
        build(find_sources(paths, exclude=[]), reading, folder, {})
        return Index(folder)  # It stays mapped when its files are gone.
