"""From files to a stored index."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from firth.engine.arrays import Ints, distinct, narrowest, offsets_of
from firth.engine.errors import InputError
from firth.engine.index import storage
from firth.engine.index.parts import Entry, Numbering, Part, read_parts, split_spellings
from firth.engine.index.strings import Strings
from firth.engine.index.suffixes import lcp_arrays, suffix_array
from firth.engine.index.vocabulary import Vocabulary
from firth.engine.index.workers import in_processes
from firth.engine.readers.metadata import apply_metadata_file
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Note, Source, Sources
from firth.engine.spelling import dictionary_key
from firth.engine.work import CORES, Task, on_all_cores, report

MOST_POSITIONS = 2**31 - 1
BATCH_BYTES = 60_000_000  # Larger batches tokenise fewer chunks twice, and take more memory.
_FILE_COST = 10_000  # Opening and decoding a file takes as long as this many bytes.
_SORTED_A_SECOND = 10_000_000  # only to keep the progress bar moving


class _Collection:
    """Parts, with one numbering of spellings and gaps."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.spellings = Numbering([""])
        self.gaps: Numbering[str] = Numbering()
        self.size = 0
        self._forms: list[Ints] = []
        self._streams: list[Ints] = []
        self.sentence_starts: list[Ints] = []

    def add(self, part: Part) -> None:
        spellings = self.spellings.add(part.spellings).astype(np.int64)[part.form_spellings]
        self._forms.append(spellings << 32 | self.gaps.add(part.gaps)[part.form_gaps])
        self._streams.append(part.stream)
        self.sentence_starts.append(part.sentence_starts + self.size)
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


def build(sources: Sources, options: ReadingOptions, folder: Path, facts: dict[str, Any]) -> None:
    """Index the files into a folder whose lock is held. `facts` go into the manifest."""
    collection, notes = _read(sources, options)
    metadata = [entry.metadata for entry in collection.entries]
    for source in sorted(sources.metadata_files, key=lambda source: source.name.count("/")):
        notes += apply_metadata_file(source, [entry.name for entry in collection.entries], metadata)
    with storage.writing(folder) as writer:
        fields = list(dict.fromkeys(field for fields in metadata for field in fields if field != "doc"))
        writer.add(_document_arrays(collection.entries, fields, notes, options.language))
        _write_text(collection, options.language, writer)
        writer.publish(
            {
                **facts,
                "paths": sources.paths,
                "options": options.settings(),
                "tokens": collection.size - len(collection.entries),
                "documents": len(collection.entries),
                "fields": fields,
                "formats": Counter(entry.format for entry in collection.entries),
                "encodings": Counter(entry.encoding for entry in collection.entries),
            }
        )
    report("Done", 1)


def _batches(files: Sequence[Source]) -> Iterator[list[Source]]:
    """Ever smaller batches, so that the cores finish together."""
    remaining = sum(file.size + _FILE_COST for file in files)
    batch: list[Source] = []
    size = 0
    for file in files:
        batch.append(file)
        size += file.size + _FILE_COST
        if size >= min(max(remaining / (2 * CORES), BATCH_BYTES / 6), BATCH_BYTES):
            yield batch
            batch, size, remaining = [], 0, remaining - size
    if batch:
        yield batch


def _read(sources: Sources, options: ReadingOptions) -> tuple[_Collection, list[Note]]:
    report("Reading", 0)
    files = sorted(sources.files, key=lambda file: (dictionary_key(file.name, options.language), file.name))
    batches = list(_batches(files))
    collection, notes = _Collection(), list(sources.skipped)
    with closing(in_processes(partial(read_parts, options=options), batches)) as results:
        for done, (parts, skipped) in zip(accumulate(map(len, batches)), results, strict=True):
            for part in parts:
                collection.add(part)
            notes += skipped
            report("Reading", 0.45 * done / len(files))
    if collection.size == len(collection.entries):
        skips = "; ".join(f"{name}: {reason}" for name, reason in notes[-3:])
        cause = skips or ("no tokens were found" if files else "it has no files")
        raise InputError(f"no text to index in {', '.join(sources.paths)} ({cause})")
    return collection, notes


def _document_arrays(
    entries: list[Entry], fields: list[str], notes: list[Note], language: str | None
) -> dict[str, Ints]:
    arrays = {
        **Strings.of([entry.name for entry in entries]).arrays("documents.names"),
        "documents.digests": np.frombuffer(b"".join(entry.digest for entry in entries), np.uint8),
        **Strings.of([text for note in notes for text in note]).arrays("notes"),
    }
    columns = {f"field.{field}": [entry.metadata.get(field, "") for entry in entries] for field in fields}
    columns["documents.formats"] = [entry.format for entry in entries]
    columns["documents.encodings"] = [entry.encoding for entry in entries]
    for name, values in columns.items():
        numbering: Numbering[str] = Numbering()
        numbers = numbering.add(values)
        vocabulary = Vocabulary(numbering.values(), language)
        arrays |= {**vocabulary.lexicon.arrays(name), f"{name}.ids": narrowest(vocabulary.ids[numbers])}
    return arrays


def _write_text(collection: _Collection, language: str | None, writer: storage.Writer) -> None:
    report("Numbering the words", 0.45)
    merging = Task(collection.forms)
    written, cased = split_spellings(collection.spellings.values())
    vocabulary = Vocabulary(cased[1:], language)
    lexicon, cased_lexicon = vocabulary.lower_lexicon, vocabulary.lexicon
    cased_words = np.empty(len(cased_lexicon), np.int32)
    cased_words[vocabulary.ids] = vocabulary.lower_ids
    stream, form_spellings, form_gaps, form_counts = merging.result()
    form_cased = np.concatenate([[len(cased_lexicon)], vocabulary.ids])[form_spellings]
    form_words = np.concatenate([cased_words, [len(lexicon)]], dtype=np.int32)[form_cased]
    word_counts = np.bincount(form_words, form_counts).astype(np.int64)
    words = np.empty_like(stream)
    blocks = [slice(start, start + 100_000) for start in range(0, len(stream), 100_000)]
    on_all_cores(lambda block: form_words.take(stream[block], out=words[block], mode="clip"), blocks)

    # The sort frees the GIL, so the other arrays are written meanwhile.
    began = time.monotonic()
    sorting = Task(partial(suffix_array, words, word_counts))

    def show_progress() -> None:
        share = (time.monotonic() - began) * _SORTED_A_SECOND / len(words)
        report("Sorting", 0.55 + 0.35 * min(share, 1))

    boundaries = np.flatnonzero(words == len(lexicon))
    show_progress()
    writer.add(
        {
            "stream": narrowest(stream),
            "documents.boundaries": boundaries.astype(np.int32),
            "sentences": np.concatenate([*collection.sentence_starts, [len(stream)]], dtype=np.int32),
            **Strings.of([*written, *collection.gaps.values()]).arrays("pieces"),
            "forms.pieces": narrowest(np.stack([form_spellings, form_gaps + len(written)], axis=1)),
            **lexicon.arrays("word"),
            "word.of_form": narrowest(form_words),
            "word.ranks": offsets_of(word_counts[:-1]).astype(np.int32),
            **cased_lexicon.arrays("cased"),
            "cased.of_form": narrowest(form_cased),
            "cased.counts": narrowest(np.bincount(form_cased, form_counts)[:-1].astype(np.int64)),
            "cased.words": narrowest(cased_words),
        }
    )
    del written, cased
    suffixes = sorting.result(show_progress)
    report("Measuring repeats", 0.9)
    saving = Task(partial(writer.add, {"suffixes": suffixes}))
    writer.add(lcp_arrays(words, suffixes, len(lexicon)))
    saving.result()
