"""A part of a corpus: some documents as tokens, numbered without regard to any other part."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import pairwise
from zlib import crc32

import numpy as np

from firth.engine.arrays import Ints, distinct, number_pairs, slices
from firth.engine.index.strings import Strings
from firth.engine.numbering import Coded
from firth.engine.readers.document import Annotated, Document, Entry, MetadataFile, Note
from firth.engine.readers.files import read_file
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sentences import sentence_starts
from firth.engine.readers.sources import Source
from firth.engine.readers.tokenizers import TEXT_START, tokenizer
from firth.engine.spelling import unspelled
from firth.engine.work import report

_PART_BYTES = 80_000_000
_READ_AHEAD = 128  # files


@dataclass
class Part:
    """A form is a spelling and the gap after it. Spelling 0 is the boundary that starts each document."""

    entries: list[Entry]
    written: Strings  # by spelling
    words: Strings  # by spelling, with their capitals
    form_spellings: Ints
    gaps: Coded  # by form
    stream: Ints  # the form at each position
    sentence_starts: Ints
    attributes: dict[str, Coded] | None = None  # by position, if the text came as tokens


@dataclass
class Harvest:
    parts: list[Part] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    metadata_files: list[MetadataFile] = field(default_factory=list)


def read_parts(sources: Sequence[Source], options: ReadingOptions) -> Harvest:
    harvest = Harvest()
    text = _RunningText(options)
    for source in _announced(sources):
        for item in read_file(source, options):
            match item:
                case Note():
                    harvest.notes.append(item)
                case MetadataFile():
                    harvest.metadata_files.append(item)
                case Document(entry, pieces):
                    if not text.add(entry, pieces):
                        harvest.notes.append(Note(entry.name, "empty"))
                    if len(text) > _PART_BYTES:
                        harvest.parts += text.parts()
                case Annotated() if len(item.spellings.ids):
                    harvest.parts += [*text.parts(), _annotated_part(item)]
                case Annotated():
                    harvest.notes.append(Note(item.entries[0].name, "no tokens"))
    harvest.parts += text.parts()
    return harvest


def _announced(sources: Sequence[Source]) -> Iterator[Source]:
    """The system is told of files a little before they are read, so that it can fetch many at once."""
    for block in slices(len(sources), _READ_AHEAD):
        for source in (group := sources[block]):
            with suppress(OSError, AttributeError), open(source.path, "rb", buffering=0) as file:  # noqa: PTH123
                os.posix_fadvise(file.fileno(), 0, 1 << 20, os.POSIX_FADV_WILLNEED)
        yield from group


class _RunningText:
    """Documents that wait to be tokenised together."""

    def __init__(self, options: ReadingOptions) -> None:
        self._tokenizer = tokenizer(options.tokenizer, options.language)
        self._entries: list[Entry] = []
        self._text = bytearray()

    def __len__(self) -> int:
        return len(self._text)

    def add(self, entry: Entry, pieces: Iterable[str]) -> bool:
        """False if there was nothing but white space."""
        start, digest, has_text = len(self._text), sha256(), False
        self._text += TEXT_START.encode()
        for piece in pieces:
            has_text = has_text or bool(piece and not piece.isspace())
            digest.update(data := piece.encode())
            self._text += data
            if len(self._text) - start > _PART_BYTES:
                report(f"Reading {entry.name}: {(len(self._text) - start) // 10**6:,} MB", 0)
        if has_text:
            entry.digest = digest.digest()[:16]
            self._entries.append(entry)
        else:
            del self._text[start:]
        return has_text

    def parts(self) -> list[Part]:
        """What has been added since the last call, if anything."""
        entries, text, self._entries, self._text = self._entries, self._text, [], bytearray()
        if not entries:
            return []
        from firth.engine.index.tokenizing import tokenize  # A process that only merges parts does without.

        spellings, gaps, stream = tokenize(text, self._tokenizer)
        starts = sentence_starts(spellings, gaps, stream, by_line=self._tokenizer.name == "spaces")
        return [Part(entries, *_packed(spellings), gaps, stream, starts)]


def _packed(spellings: Coded) -> tuple[Strings, Strings, Ints]:
    """As arrays, which pass between processes and merge far quicker than Python's strings."""
    written, words = unspelled(spellings.values)
    return Strings.of(written), Strings.of(words), spellings.ids


def _annotated_part(documents: Annotated) -> Part:
    size = len(documents.spellings.ids)
    has_tokens = np.diff(documents.starts, append=size) > 0
    starts = documents.starts[has_tokens]
    entries = [
        entry for entry, is_kept in zip(documents.entries, has_tokens.tolist(), strict=True) if is_kept
    ]

    unempty = [spelling or "_" for spelling in documents.spellings.values]  # Only a boundary is empty.

    def with_boundaries(column: Coded) -> Coded:
        return Coded(["", *column.values], np.insert(column.ids + 1, starts, 0))

    spellings, gaps = (
        with_boundaries(Coded(unempty, documents.spellings.ids)),
        with_boundaries(documents.gaps),
    )
    forms, stream = number_pairs(spellings.ids, gaps.ids)
    spellings, gaps = Coded(spellings.values, forms[:, 0]), Coded(gaps.values, forms[:, 1])
    if documents.sentence_starts is None:
        sentences = sentence_starts(spellings, gaps, stream, by_line=False)
    else:
        sentences = distinct(np.concatenate([starts, documents.sentence_starts]))
        sentences = sentences[sentences < size]
        sentences = sentences + starts.searchsorted(sentences, "right")

    checksums = np.array([crc32(spelling.encode()) for spelling in spellings.values], "<u4")[spellings.ids]
    gap_sizes = np.array(list(map(len, gaps.values)), np.uint8)[gaps.ids]
    edges = [*(starts + np.arange(len(starts))).tolist(), len(stream)]
    for entry, (start, stop) in zip(entries, pairwise(edges), strict=True):
        forms = stream[start:stop]
        digest = sha256(checksums.take(forms).data)
        digest.update(gap_sizes.take(forms).data)
        entry.digest = digest.digest()[:16]
    attributes = {name: with_boundaries(column) for name, column in documents.attributes.items()}
    return Part(entries, *_packed(spellings), gaps, stream, sentences, attributes)
