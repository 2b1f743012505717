"""Parts put together, under one numbering."""

from collections import Counter, defaultdict

import numpy as np

from firth.engine.arrays import Ints, distinct
from firth.engine.errors import InputError
from firth.engine.index.layers import Layer
from firth.engine.index.parts import Part
from firth.engine.index.vocabulary import Vocabulary
from firth.engine.numbering import Numbering
from firth.engine.readers.document import Entry
from firth.engine.spelling import in_bulk, standard

MOST_POSITIONS = 2**31 - 1


class Collection:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.spellings = Numbering([""])
        self.gaps: Numbering[str] = Numbering()
        self.size = 0
        self.came_as_tokens = False
        self._forms: list[Ints] = []
        self._streams: list[Ints] = []
        self.sentence_starts: list[Ints] = []
        self.values: dict[str, Numbering[str]] = {}  # by attribute
        self._columns: dict[str, list[tuple[int, Ints]]] = defaultdict(list)
        self._names: Counter[str] = Counter()

    def add(self, part: Part) -> None:
        spellings = self.spellings.add(part.spellings.values).astype(np.int64)[part.spellings.ids]
        self._forms.append(spellings << 32 | self.gaps.add(part.gaps.values)[part.gaps.ids])
        self._streams.append(part.stream)
        self.sentence_starts.append(part.sentence_starts + self.size)
        for name, column in (part.attributes or {}).items():
            self.values.setdefault(name, Numbering([""]))
            self._columns[name].append((self.size, self.values[name].add(column.values).take(column.ids)))
        for entry in part.entries:
            self._names[entry.name] += 1
            if (count := self._names[entry.name]) > 1:  # A file may give two of its documents one id.
                entry.name += f"~{count}"
        self.came_as_tokens |= part.attributes is not None
        self.entries += part.entries
        self.size += len(part.stream)
        if self.size >= MOST_POSITIONS:
            raise InputError(f"a corpus holds at most {MOST_POSITIONS:,} tokens; split the texts in two")

    def forms(self) -> tuple[Ints, Ints, Ints, Ints]:
        """The stream, closed by a boundary, and each form's spelling, gap and count."""
        forms = distinct(np.concatenate(self._forms))
        stream = np.zeros(self.size + 1, np.int32)
        counts = np.zeros(len(forms), np.int64)
        counts[0] = 1  # Boundaries' forms come first.
        stop = self.size
        while self._streams:
            part, ids = self._streams.pop(), forms.searchsorted(self._forms.pop()).astype(np.int32)
            ids.take(part, out=stream[stop - len(part) : stop], mode="clip")
            np.add.at(counts, ids, np.bincount(part, minlength=len(ids)))
            stop -= len(part)
        return stream, forms >> 32, forms & 0xFFFFFFFF, counts

    def layer(self, name: str, boundaries: Ints, language: str | None) -> Layer:
        """An attribute, which is empty in the documents that lack it."""
        vocabulary = Vocabulary(in_bulk(standard, self.values[name].values()), language)
        ids = np.full(self.size + 1, vocabulary.ids[0], np.int32)
        for start, column in self._columns.pop(name):
            vocabulary.ids.take(column, out=ids[start : start + len(column)], mode="clip")
        ids[boundaries] = len(vocabulary.lexicon)
        return Layer.of(name, vocabulary.lexicon, ids)
