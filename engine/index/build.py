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

from firth.engine.arrays import Ints, narrowest, offsets_of
from firth.engine.errors import InputError
from firth.engine.index import storage
from firth.engine.index.collection import Collection
from firth.engine.index.parts import read_parts
from firth.engine.index.sizing import require_room, require_room_for
from firth.engine.index.sorted_text import SortedText, gathered
from firth.engine.index.strings import Strings
from firth.engine.index.vocabulary import Vocabulary
from firth.engine.index.workers import in_processes
from firth.engine.numbering import Coded
from firth.engine.readers.document import Entry, Note
from firth.engine.readers.metadata import apply_metadata_file
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Source, Sources
from firth.engine.spelling import dictionary_key
from firth.engine.work import CORES, Task, report

BATCH_BYTES = 50_000_000  # Larger batches tokenise fewer chunks twice, and take more memory.
_FILE_COST = 10_000  # Opening and decoding a file takes as long as this many bytes.
_SORTED_A_SECOND = 10_000_000  # only to keep the progress bar moving


def build(sources: Sources, options: ReadingOptions, folder: Path, facts: dict[str, Any]) -> None:
    """Index the files into a folder whose lock is held. `facts` go into the manifest."""
    collection, notes = _read(sources, options, folder)
    with storage.writing(folder) as writer:
        fields = list(dict.fromkeys(field for entry in collection.entries for field in entry.metadata))
        writer.add(_document_arrays(collection.entries, fields, notes, options.language))
        if options.tagger:  # The index keeps a copy, and so outlives the file.
            writer.add({"tagger": np.fromfile(options.tagger, np.uint8)})
        _write_text(collection, options.language, writer)
        writer.publish(
            {
                **facts,
                "paths": sources.paths,
                "options": options.settings(),
                "tokens": collection.size - len(collection.entries),
                "documents": len(collection.entries),
                "fields": fields,
                "tokenised": collection.came_as_tokens,
                "attributes": list(collection.values),
                "formats": Counter(entry.format for entry in collection.entries),
                "encodings": Counter(entry.encoding for entry in collection.entries if entry.encoding),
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


def _read(sources: Sources, options: ReadingOptions, folder: Path) -> tuple[Collection, list[Note]]:
    report("Reading", 0)
    files = sorted(sources.files, key=lambda file: (dictionary_key(file.name, options.language), file.name))
    require_room_for(files, options, folder)
    batches = list(_batches(files))
    collection, notes = Collection(), list(sources.skipped)
    metadata_files = []
    with closing(in_processes(partial(read_parts, options=options), batches)) as results:
        for done, harvest in zip(accumulate(map(len, batches)), results, strict=True):
            if done < len(files) and not collection.size:
                SortedText.of(np.array([1, 0, 1]), 1)  # loads the sorting kernels while the workers read
            for part in harvest.parts:
                collection.add(part)
            require_room(collection.size, len(collection.values), folder)
            notes += harvest.notes
            metadata_files += harvest.metadata_files
            report("Reading", 0.45 * done / len(files))
    if collection.size == len(collection.entries):
        skips = "; ".join(f"{name}: {reason}" for name, reason in notes[-3:])
        cause = skips or ("no tokens were found" if files else "it has no files")
        raise InputError(f"no text to index in {', '.join(sources.paths)} ({cause})")
    names, metadata = (
        [entry.name for entry in collection.entries],
        [entry.metadata for entry in collection.entries],
    )
    for file in sorted(metadata_files, key=lambda file: file.name.count("/")):
        notes += apply_metadata_file(file, names, metadata)
    for fields in metadata:
        if "doc" in fields:  # which is always the document's name
            fields["doc_field"] = fields.pop("doc")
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
        coded = Coded.of(values)
        vocabulary = Vocabulary(Strings.of(coded.values), language)
        arrays |= {**vocabulary.lexicon.arrays(name), f"{name}.ids": narrowest(vocabulary.ids[coded.ids])}
    return arrays


def _write_text(collection: Collection, language: str | None, writer: storage.Writer) -> None:
    report("Numbering the words", 0.45)
    from firth.engine.index.suffixes import lcp_arrays, suffix_array

    written, cased, spelling_words, spelling_numbers = collection.spellings()
    merging = Task(partial(collection.forms, spelling_numbers))
    vocabulary = Vocabulary(cased.subset(np.arange(1, len(cased))), language)  # The first is the boundary's.
    lexicon, cased_lexicon = vocabulary.lower_lexicon, vocabulary.lexicon
    cased_words = np.empty(len(cased_lexicon), np.int32)
    cased_words[vocabulary.ids] = vocabulary.lower_ids
    stream, form_spellings, form_gaps, form_counts = merging.result()
    form_cased = np.concatenate([[len(cased_lexicon)], vocabulary.ids])[spelling_words][form_spellings]
    form_words = np.concatenate([cased_words, [len(lexicon)]], dtype=np.int32)[form_cased]
    word_counts = np.bincount(form_words, form_counts).astype(np.int64)
    words = gathered(form_words, stream)

    # The sort frees the GIL, so the other arrays are written meanwhile.
    began = time.monotonic()
    sorting = Task(partial(suffix_array, words, word_counts))

    def show_progress() -> None:
        share = (time.monotonic() - began) * _SORTED_A_SECOND / len(words)
        report("Sorting", 0.55 + 0.35 * min(share, 1))

    writer.add({"stream": narrowest(stream)})
    del stream  # The sort is about to want its memory.
    boundaries = np.flatnonzero(words == len(lexicon))
    show_progress()
    writer.add(
        {
            "documents.boundaries": boundaries.astype(np.int32),
            "sentences": np.concatenate([*collection.sentence_starts, [len(words)]], dtype=np.int32),
            **written.then(Strings.of(collection.gaps.values())).arrays("pieces"),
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
    for name in collection.values:
        show_progress()
        writer.add(collection.layer(name, boundaries, language).arrays())
    suffixes = sorting.result(show_progress)
    report("Measuring repeats", 0.9)
    saving = Task(partial(writer.add, {"suffixes": suffixes}))
    writer.add(lcp_arrays(words, suffixes, len(lexicon)))
    saving.result()
