"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator

import numpy as np

from firth.engine.arrays import NOTHING, Ints, distinct
from firth.engine.numbering import Coded
from firth.engine.readers.columns import Block, blocks_of, joined_columns, layout_gaps
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.delimited import field_name
from firth.engine.readers.document import Annotated, Entry, Item, malformed, part_name
from firth.engine.readers.options import MULTIWORD, MULTIWORD_REST, ReadingOptions
from firth.engine.spelling import spelled, standard

_COLUMNS = ["word", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_COMMENT = re.compile(r"#\s*(newdoc|newpar|meta::)\s*(.*?)\s*(?:=\s*(.*?)\s*)?")
_CHUNK = re.compile(r"(?:^|\|)Chunk=([^|]+)")  # as `firth tag` writes it
_WORD, _EMPTY_NODE = 1, 0  # Otherwise an id is a range, and counts its words negatively.


def _kind(word_id: str) -> int | None:
    if found := re.fullmatch(r"\s*(\d{1,9})(?:([-.])(\d{1,9}))?", word_id):
        size = int(found[3] or 0) - int(found[1]) + 1
        return _WORD if not found[2] else _EMPTY_NODE if found[2] == "." else -size if size > 0 else None
    return None


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.size = 0
        self.columns: list[list[Coded]] = []
        self.sentence_starts: list[Ints] = [NOTHING]
        self.paragraph_starts: list[int] = []
        self.documents: dict[int, dict[str, str]] = {0: {}}  # metadata by first token
        self.multiwords: list[tuple[int, int, str, str, int]] = []  # start, size, form, misc, line

    def add(self, block: Block) -> None:
        rows = np.flatnonzero((block.initials != ord("#")) & (block.stops > block.starts))
        ids = block.field(rows, 0)
        is_blank = np.array([not value.strip() for value in ids.values], np.bool_)[ids.ids]
        blanks = np.concatenate([np.flatnonzero(block.stops == block.starts), rows[is_blank]])
        kinds = np.array([_kind(value) for value in ids.values], np.float64)[ids.ids][~is_blank]
        rows = rows[~is_blank]
        for row in rows[(block.widths[rows] < 10) | np.isnan(kinds)][:1].tolist():
            problem = f"{block.widths[row]} columns" if block.widths[row] < 10 else "a bad word number"
            raise malformed(self.name, block.first_line + row, f"{problem}; CoNLL-U has 10, between tabs")

        words = rows[kinds == _WORD]
        self.columns.append([block.field(words, n + 1) for n in range(len(_COLUMNS))])
        self.sentence_starts.append(self.size + words.searchsorted(blanks))
        spans = rows[kinds < 0]
        starts, sizes = self.size + words.searchsorted(spans), -kinds[kinds < 0].astype(np.int64)
        forms, notes = block.field(spans, 1).strings(), block.field(spans, 9).strings()
        lines = (spans + block.first_line).tolist()
        self.multiwords += zip(starts.tolist(), sizes.tolist(), forms, notes, lines, strict=True)
        self._add_comments(block, words)
        self.size += len(words)

    def _add_comments(self, block: Block, words: Ints) -> None:
        rows = np.flatnonzero(block.initials == ord("#"))
        # Nearly all comments are a sentence's id or text, and a few bytes rule those out.
        at = block.starts[rows] + 1
        at += block.data[at] == ord(" ")
        rows = rows[
            np.isin(block.data[at], list(b"nm ")) & (block.data.take(at + 1, mode="clip") != ord("x"))
        ]
        for start, line in zip(
            (self.size + words.searchsorted(rows)).tolist(), block.lines(rows).strings(), strict=True
        ):
            if not (comment := _COMMENT.fullmatch(line)):
                continue
            if comment[1] == "newpar":
                self.paragraph_starts.append(start)
                continue
            if comment[1] == "newdoc":
                self.documents.setdefault(start, {})
            if comment[2] and comment[3]:
                next(reversed(self.documents.values()))[field_name(comment[2])] = comment[3]


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    reader = _Reader(file.name)
    for block in blocks_of(file):
        reader.add(block)
    columns = dict(zip(_COLUMNS, joined_columns(reader.columns), strict=True))
    words, misc = columns.pop("word"), columns["misc"]
    is_glued = np.array(["SpaceAfter=No" in value for value in misc.values], np.bool_)[misc.ids]
    spellings, multiword = _with_multiwords(words, is_glued, reader)

    attributes = {name: column for name, column in columns.items() if column.values != ["_"]}
    if tag := attributes.pop("xpos", attributes.get("upos")):
        attributes = {"tag": tag, **attributes}
    if any(chunks := [next(iter(_CHUNK.findall(value)), "") for value in misc.values]):
        attributes["chunk"] = Coded(chunks, misc.ids)
    if reader.multiwords:
        attributes[MULTIWORD] = multiword
    sentence_starts = distinct(np.concatenate(reader.sentence_starts))
    paragraph_starts = np.array(reader.paragraph_starts, np.int64)
    gaps = layout_gaps(reader.size, np.flatnonzero(is_glued) + 1, sentence_starts, paragraph_starts)
    entries = [
        Entry(part_name(file.name, metadata.get("id", n)), "conllu", metadata)
        for n, metadata in enumerate(reader.documents.values(), 1)
    ]
    if len(entries) == 1:
        entries[0].name = file.name
    yield Annotated(entries, np.array(list(reader.documents)), spellings, gaps, attributes, sentence_starts)


def _with_multiwords(words: Coded, is_glued: Ints, reader: _Reader) -> tuple[Coded, Coded]:
    """The spellings, with `al` written over `a` and `el`, and the attribute by which `al` is found."""
    rows: list[int] = []
    spellings, marks = [], []
    for start, size, form, misc, line in reader.multiwords:
        if start + size > reader.size:
            raise malformed(reader.name, line, f"'{form}' covers words that are not there")
        parts = [words.values[number] for number in words.ids[start : start + size].tolist()]
        written = parts if "".join(parts) == form else [form, *[""] * (size - 1)]
        rows += range(start, start + size)
        spellings += [spelled(piece, standard(part)) for piece, part in zip(written, parts, strict=True)]
        marks += [form, *[MULTIWORD_REST] * (size - 1)]
        is_glued[start : start + size - 1] = True
        is_glued[start + size - 1] |= "SpaceAfter=No" in misc
    at = np.array(rows, np.int64)
    return words.replacing(at, Coded.of(spellings)).compact(), Coded.same("", reader.size).replacing(
        at, Coded.of(marks)
    )
