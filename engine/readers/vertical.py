"""Vertical text, as CWB and Sketch Engine take it: a token a line, between structure tags."""

import re
from collections import Counter
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import NOTHING, distinct
from firth.engine.errors import UsageError
from firth.engine.numbering import Coded
from firth.engine.readers.columns import Block, blocks_of, joined_columns, layout_gaps
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.delimited import field_name
from firth.engine.readers.document import Annotated, Entry, Item, malformed, part_name
from firth.engine.readers.formats import VERTICAL_HEADINGS
from firth.engine.readers.options import ReadingOptions

_TAG = re.compile(r"""<(/?)([^\W\d][\w.:-]*)((?:\s+[^\s=]+\s*=\s*(?:".*?"|'.*?'|[^\s"'>]+))*)\s*(/?)>""")
_REMARK = re.compile(r"<!--.*-->|<\?.*\?>|<!DOCTYPE.*>")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"(.*?)"|'(.*?)'|([^\s"'>]+))(?=\s+[^\s=]+\s*=|\s*$)""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9A-Fa-f]{1,6});")
_DECLARED = re.compile(r"<!-- #vrt positional-attributes: (.*?) -->")
_DOCUMENT_TAGS = ("text", "doc", "document", "story", "article", "file")
_TOKEN, _BLANK, _SENTENCE, _PARAGRAPH, _GLUE, _STRUCTURE, _IGNORED, _BROKEN = range(8)
_KINDS = {"s": _SENTENCE, "sentence": _SENTENCE, "p": _PARAGRAPH, "paragraph": _PARAGRAPH, "g": _GLUE}
_SAMPLE = 5_000


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text


def _kind(line: str) -> int:
    """What a line that may be no token is. A token's line has its columns, and so does not end a tag."""
    line = line.strip()
    if not line:
        return _BLANK
    if tag := _TAG.fullmatch(line):
        return _KINDS.get(tag[2].lower(), _IGNORED if tag[4] else _STRUCTURE)
    if _REMARK.fullmatch(line):
        return _IGNORED
    return _BROKEN if re.match(r"<\w+ +[\w:]+=[^\t]*$", line) else _TOKEN


class _Structure(NamedTuple):
    start: int
    name: str
    is_closing: bool
    attributes: str


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.size = 0
        self.columns: list[list[Coded]] = []
        self.places = {kind: [NOTHING] for kind in (_BLANK, _SENTENCE, _PARAGRAPH, _GLUE)}
        self.structures: list[_Structure] = []

    def add(self, block: Block) -> None:
        rows = np.flatnonzero((block.initials == ord("<")) | (block.initials <= ord(" ")))
        lines = block.lines(rows)
        kinds = np.zeros(len(block), np.uint8)
        kinds[rows] = np.array([_kind(line) for line in lines.values], np.uint8)[lines.ids]
        for row in np.flatnonzero(kinds == _BROKEN)[:1].tolist():
            raise malformed(self.name, block.first_line + row, "a tag that is not closed; end it with >")
        tokens = np.flatnonzero(kinds == _TOKEN)
        columns = [block.field(tokens, n) for n in range(int(block.widths[tokens].max(initial=1)))]
        for column in columns:
            column.values[:] = [_decoded(value.strip(" ")) for value in column.values]
        if "" in columns[0].values:
            row = tokens[columns[0].ids == columns[0].values.index("")][0]
            raise malformed(self.name, block.first_line + row, "the first column is empty; it holds the word")
        self.columns.append(columns)
        places, kinds = self.size + tokens.searchsorted(rows), kinds[rows]
        for kind, found in self.places.items():
            found.append(places[kinds == kind])
        structural = kinds == _STRUCTURE
        for place, line in zip(places[structural].tolist(), lines.where(structural).strings(), strict=True):
            if tag := _TAG.fullmatch(line.strip()):
                self.structures.append(_Structure(place, tag[2].lower(), bool(tag[1]), tag[3]))
        self.size += len(tokens)


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    reader = _Reader(file.name)
    if headings := VERTICAL_HEADINGS.match(file.first_block):
        file.first_block = file.first_block[headings.end() - 1 :]
    is_spaced = _has_spaced_columns(file.first_block[:10_000])
    for block in blocks_of(map(_with_tabs, file) if is_spaced else file):
        reader.add(block)
    columns = joined_columns(reader.columns)
    while len(columns) > 1 and not any(columns[-1].values):  # from tabs at the ends of lines
        columns.pop()
    declared = _DECLARED.search(file.first_block, 0, 5_000)
    given = options.columns or (declared and ",".join(declared[1].replace("/", "").split()))
    given = given or (headings and ",".join(["word", *headings[0].lower().split()[1:]]))
    names = _column_names(columns, given.split(",") if given else None, file.name)
    named = dict(zip(names, columns, strict=True))
    words = named.pop("word")
    named.pop("-", None)

    blanks, sentences, paragraphs, glued = (
        distinct(np.concatenate(found)) for found in reader.places.values()
    )
    if not len(sentences):
        sentences = blanks[(blanks > 0) & (blanks < reader.size)]
    format = f"vertical ({', '.join(names)})"
    documents = _documents(reader.structures, reader.size)
    entries = [
        Entry(part_name(file.name, fields.get("id", n)) if len(documents) > 1 else file.name, format, fields)
        for n, fields in enumerate(documents.values(), 1)
    ]
    gaps = layout_gaps(reader.size, glued, sentences, paragraphs)
    starts = np.array(list(documents))
    yield Annotated(entries, starts, words, gaps, named, sentences if len(sentences) else None)


def _has_spaced_columns(sample: str) -> bool:
    widths = Counter(len(line.split()) for line in sample.split("\n") if line.strip() and line[0] != "<")
    return "\t" not in sample and any(width > 1 and n > 0.9 * widths.total() for width, n in widths.items())


def _with_tabs(text: str) -> str:
    return re.sub(r"(?m)^(?!<\S).*", lambda line: "\t".join(line[0].split()), text)


def _documents(structures: list[_Structure], size: int) -> dict[int, dict[str, str]]:
    """Each document's first token, with the attributes of its tag and of the tags around that."""
    openings = [structure for structure in structures if not structure.is_closing]
    counts = Counter(structure.name for structure in openings)
    known = [name for name in counts if name in _DOCUMENT_TAGS]
    others = [s.name for s in openings if s.attributes and s.start == 0 and counts[s.name] > 1]
    chosen = max(known, key=counts.__getitem__) if known else next(iter([*others, *counts]), None)
    documents: dict[int, dict[str, str]] = {0: {}}
    around: dict[str, str] = {}
    for start, name, is_closing, attributes in structures:
        around.pop(name, None)
        if not is_closing:
            around[name] = attributes
        if name == chosen and start < size:
            found = (
                [] if is_closing else [pair for text in around.values() for pair in _ATTRIBUTE.findall(text)]
            )
            documents[start] = {field_name(key): _decoded("".join(value)) for key, *value in found}
    return documents


def _column_names(columns: list[Coded], given: list[str] | None, file: str) -> list[str]:
    """The names given, or those that the values suggest: a lemma resembles its word, and tags are few."""
    names = ["word", *(f"column{n + 1}" for n in range(1, len(columns)))]
    if given:
        if len(given) > len(columns) or "word" not in given:
            raise UsageError(f"--columns must name `word` and at most the {len(columns)} columns of {file}")
        return [{"pos": "tag"}.get(name, name) if "tag" not in given else name for name in given] + names[
            len(given) :
        ]
    words, *others = (Coded(column.values, column.ids[:_SAMPLE]).strings() for column in columns)

    def likeness(values: list[str]) -> float:
        alike = [v[:3].lower() == w[:3].lower() for v, w in zip(values, words, strict=True) if w.isalpha()]
        return sum(alike) / max(len(alike), 1)

    def is_like_tags(values: list[str]) -> bool:
        lettered = sum(value[:1] != '"' and any(map(str.isalpha, value)) for value in values)
        return lettered > len(values) / 2 and max(map(len, values)) <= 60

    lemmas = [n for n, values in enumerate(others, 1) if likeness(values) >= 0.3]
    for n in lemmas[:1]:
        is_lempos = all(re.search("-[a-z]$", value) for value in others[n - 1])
        names[n] = "lempos" if is_lempos else "lemma"
    for n in [n for n, values in enumerate(others, 1) if n not in lemmas and is_like_tags(values)][:1]:
        names[n] = "tag"
    return names
