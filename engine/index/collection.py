"""Parts put together, under one numbering."""

from collections import Counter, defaultdict

import numpy as np

from firth.engine.arrays import Ints, distinct, number_pairs, offsets_of
from firth.engine.index.layers import Layer
from firth.engine.index.parts import Part
from firth.engine.index.strings import Strings
from firth.engine.index.vocabulary import Vocabulary
from firth.engine.numbering import Numbering
from firth.engine.readers.document import Entry
from firth.engine.spelling import in_bulk, standard
from firth.engine.work import on_all_cores


def _merged(pieces: list[Strings]) -> tuple[Strings, Ints]:
    """The distinct strings, in order of first appearance, and the number of each string."""
    from firth.engine.interning import PADDING, intern

    data = np.concatenate([*(strings.data for strings in pieces), np.frombuffer(PADDING, np.uint8)])
    offsets = offsets_of(np.concatenate([np.diff(strings.offsets.astype(np.int64)) for strings in pieces]))
    interned = intern(data, offsets[:-1], offsets[1:])
    return Strings(data, offsets).subset(interned.firsts), interned.numbers


class Collection:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._written: list[Strings] = []
        self._words: list[Strings] = []
        self._spelling_count = 0
        self.gaps: Numbering[str] = Numbering()
        self.size = 0
        self.came_as_tokens = False
        self._forms: list[tuple[Ints, Ints]] = []
        self._streams: list[Ints] = []
        self.sentence_starts: list[Ints] = []
        self.values: dict[str, Numbering[str]] = {}  # by attribute
        self._columns: dict[str, list[tuple[int, Ints]]] = defaultdict(list)
        self._names: Counter[str] = Counter()

    def add(self, part: Part) -> None:
        self._written.append(part.written)
        self._words.append(part.words)
        spellings = part.form_spellings.astype(np.int64) + self._spelling_count
        self._spelling_count += len(part.written)
        self._forms.append((spellings, self.gaps.add(part.gaps.values)[part.gaps.ids]))
        self._streams.append(part.stream)
        self.sentence_starts.append((part.sentence_starts + self.size).astype(np.int32))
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

    def spellings(self) -> tuple[Strings, Strings, Ints, Ints]:
        """Each spelling as written, the words, each spelling's word, and the parts' spellings' numbers."""
        (written, written_ids), (words, word_ids) = on_all_cores(_merged, [self._written, self._words])
        pairs, numbers = number_pairs(written_ids, word_ids)
        return written.subset(pairs[:, 0]), words, pairs[:, 1], numbers

    def forms(self, spelling_numbers: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """The stream, closed by a boundary, and each form's spelling, gap and count."""
        by_part = [spelling_numbers[ids].astype(np.int64) << 32 | gaps for ids, gaps in self._forms]
        forms = distinct(np.concatenate(by_part))
        stream = np.zeros(self.size + 1, np.int32)
        counts = np.zeros(len(forms), np.int64)
        counts[0] = 1  # Boundaries' forms come first.
        stop = self.size
        while self._streams:
            part, ids = self._streams.pop(), forms.searchsorted(by_part.pop()).astype(np.int32)
            ids.take(part, out=stream[stop - len(part) : stop], mode="clip")
            np.add.at(counts, ids, np.bincount(part, minlength=len(ids)))
            stop -= len(part)
        return stream, forms >> 32, forms & 0xFFFFFFFF, counts

    def layer(self, name: str, boundaries: Ints, language: str | None) -> Layer:
        """An attribute, which is empty in the documents that lack it."""
        vocabulary = Vocabulary(Strings.of(in_bulk(standard, self.values[name].values())), language)
        ids = np.full(self.size + 1, vocabulary.ids[0], np.int32)
        for start, column in self._columns.pop(name):
            vocabulary.ids.take(column, out=ids[start : start + len(column)], mode="clip")
        ids[boundaries] = len(vocabulary.lexicon)
        return Layer.of(name, vocabulary.lexicon, ids)
