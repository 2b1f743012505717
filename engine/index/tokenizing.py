"""Running text to a stream of forms."""

import re

import numpy as np

from firth.engine.arrays import Ints, number_pairs, offsets_of, ranges
from firth.engine.index.chunks import find_chunks
from firth.engine.numbering import Coded, Numbering
from firth.engine.readers.tokenizers import TEXT_START, Tokenizer
from firth.engine.spelling import END, spelled
from firth.engine.work import checkpoint

_STEM_END = re.compile(f"(?!{TEXT_START}){END}")
_SLICE = 1 << 18  # characters that the tokeniser takes in one call, during which no other thread runs


def tokenize(text: bytearray, tokenizer: Tokenizer) -> tuple[Coded, Coded, Ints]:
    """Each form's spelling and gap, and the stream of forms. TEXT_START precedes each document."""
    chunks = find_chunks(text, tokenizer.name)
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
    blocks = np.array_split(chunks.sequence, len(chunks.sequence) // 50_000 + 1)  # to stay in the cache
    stream = np.concatenate([chunk_forms.take(ranges(edges[block], edges[1:][block])) for block in blocks])
    return Coded(spellings, forms[:, 0]), Coded(gaps, forms[:, 1]), stream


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
        spellings[number], *others = (spelled(*token) for token in tokens)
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
