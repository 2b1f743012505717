"""A part of a corpus: some documents as tokens, numbered without regard to any other part."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from firth.engine.arrays import Ints, number_pairs, offsets_of, ranges
from firth.engine.index.chunks import find_chunks
from firth.engine.readers import sentences
from firth.engine.readers.document import Document
from firth.engine.readers.files import read_file
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Note, Source
from firth.engine.readers.tokenizers import TEXT_START, Tokenizer, tokenizer
from firth.engine.spelling import END, in_bulk, standard
from firth.engine.work import checkpoint

K = TypeVar("K", bound=Hashable)

_STEM_END = re.compile(f"(?!{TEXT_START}){END}")
_SLICE = 1 << 18  # characters that the tokeniser takes in one call, during which no other thread runs


class Numbering(Generic[K]):
    """Numbers values in the order in which they first come."""

    def __init__(self, first: Iterable[K] = ()) -> None:
        self._numbers: dict[K, int] = defaultdict(count().__next__)
        self.add(list(first))

    def add(self, values: Sequence[K]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, values), np.int32, len(values))

    def values(self) -> list[K]:
        return list(self._numbers)


class Entry(NamedTuple):
    """What the index keeps of a document besides its tokens."""

    name: str
    digest: bytes
    format: str
    encoding: str
    metadata: dict[str, str]


@dataclass
class Part:
    """A form is a spelling and the gap after it. Spelling 0 is the boundary that starts each document."""

    entries: list[Entry]
    spellings: list[str]  # as written; then END and the word, if that is not the standard spelling
    gaps: list[str]
    form_spellings: Ints
    form_gaps: Ints
    stream: Ints  # the form at each position
    sentence_starts: Ints


def read_parts(sources: Sequence[Source], options: ReadingOptions) -> tuple[list[Part], list[Note]]:
    documents, notes = [], []
    for source in sources:
        checkpoint()
        for item in read_file(source, options):
            if isinstance(item, Note):
                notes.append(item)
            else:
                documents.append(item)
    return [_tokenize(documents, tokenizer(options.tokenizer, options.language))] if documents else [], notes


def split_spellings(spellings: Sequence[str]) -> tuple[list[str], list[str]]:
    """The written form and the word of each spelling."""
    written = list(spellings)
    irregular = {n: spelling.split(END) for n, spelling in enumerate(spellings) if END in spelling}
    for n, (form, _) in irregular.items():
        written[n] = form
    words = written.copy()
    unusual = [n for n, form in enumerate(written) if not form.isascii()]
    for n, word in zip(unusual, in_bulk(standard, [written[n] for n in unusual]), strict=True):
        words[n] = word
    for n, (_, word) in irregular.items():
        words[n] = word
    return written, words


def _tokenize(documents: list[Document], tokenizer: Tokenizer) -> Part:
    texts = [document.text.encode() for document in documents]
    entries = [
        Entry(
            document.name, sha256(text).digest()[:16], document.format, document.encoding, document.metadata
        )
        for document, text in zip(documents, texts, strict=True)
    ]
    chunks = find_chunks(TEXT_START.encode().join([b"", *texts]), tokenizer.name)
    del texts
    matches, match_ids, gaps, gap_ids = _match_tokens(chunks.stems, tokenizer)
    spellings, spelling_ids, gap_ids = _split_clitics(matches, match_ids, gap_ids, tokenizer)

    # From the tokens of each stem to those of each chunk, whose last gap takes the chunk's white space.
    closes_stem = np.array([gap.endswith(END) for gap in gaps])
    stem_edges = np.concatenate([[0], np.flatnonzero(closes_stem[gap_ids]) + 1])
    starts, stops = stem_edges[chunks.stem_ids], stem_edges[chunks.stem_ids + 1]
    tokens, edges = ranges(starts, stops), offsets_of(stops - starts)
    spelling_ids, gap_ids = spelling_ids[tokens], gap_ids[tokens]
    spaces = chunks.spaces.split(END)
    last_gaps, inverse = number_pairs(gap_ids[edges[1:] - 1], chunks.space_ids)
    gap_ids[edges[1:] - 1] = len(gaps) + inverse
    gaps = [gap.removesuffix(END) for gap in gaps]
    gaps += [gaps[gap] + spaces[space] for gap, space in last_gaps.tolist()]

    forms, chunk_forms = number_pairs(spelling_ids, gap_ids)
    form_spellings, form_gaps = forms.T
    blocks = np.array_split(chunks.sequence, len(chunks.sequence) // 50_000 + 1)  # to stay in the cache
    stream = np.concatenate([chunk_forms.take(ranges(edges[block], edges[1:][block])) for block in blocks])

    if tokenizer.name == "spaces":
        traits = np.array([sentences.BREAK * ("\n" in gap) for gap in gaps], np.uint16)[form_gaps]
    else:
        traits = sentences.token_traits(spellings)[form_spellings] | sentences.gap_traits(gaps)[form_gaps]
    traits[form_spellings == 0] = sentences.BREAK
    starts = sentences.last_tokens(np.append(traits[stream], np.uint16(sentences.BREAK)))[:-1] + 1
    starts = starts[starts < len(stream)]
    starts = starts[form_spellings[stream[starts]] != 0]
    return Part(entries, spellings, gaps, form_spellings, form_gaps, stream, starts)


def _match_tokens(stems: str, tokenizer: Tokenizer) -> tuple[list[str], Ints, list[str], Ints]:
    """The distinct matches and gaps in the stems, and the sequence of each."""
    matches, gaps = Numbering([TEXT_START]), Numbering([""])
    match_ids, gap_ids = [], []
    start = 0
    while start < len(stems):
        checkpoint()
        closer = _STEM_END.search(stems, start + _SLICE)
        stop = closer.end() if closer else len(stems)
        pieces = tokenizer.pattern.split(stems[start:stop])
        match_ids.append(matches.add(pieces[1::2]))
        gap_ids.append(gaps.add(pieces[2::2]))
        start = stop
    return matches.values(), np.concatenate(match_ids), gaps.values(), np.concatenate(gap_ids)


def _split_clitics(
    matches: list[str], match_ids: Ints, gap_ids: Ints, tokenizer: Tokenizer
) -> tuple[list[str], Ints, Ints]:
    """Spellings, and the sequences with each match replaced by its tokens."""
    spellings = ["", *matches[1:]]
    sizes = np.ones(len(matches), np.int64)
    changed, replacements = tokenizer.may_split(matches), []
    for number in changed:
        tokens = tokenizer.split(matches[number])
        spellings[number], *others = (w if standard(w) == word else w + END + word for w, word in tokens)
        replacements += [number, *range(len(spellings), len(spellings) + len(others))]
        spellings += others
        sizes[number] = len(tokens)
    offsets = offsets_of(sizes)
    table = np.arange(len(matches)).repeat(sizes)
    table[ranges(offsets[:-1][changed], offsets[1:][changed])] = replacements
    spelling_ids = table.take(ranges(offsets[match_ids], offsets[match_ids + 1]))
    spread_gap_ids = np.zeros(len(spelling_ids), np.int32)
    spread_gap_ids[sizes[match_ids].cumsum() - 1] = gap_ids
    return spellings, spelling_ids, spread_gap_ids
