"""Plain text."""

import re
from collections.abc import Iterator

from firth.engine.readers.decoding import TextFile
from firth.engine.readers.document import Document, Entry, Item
from firth.engine.readers.options import ReadingOptions

_GUTENBERG_START = re.compile(r"\*\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")
_GUTENBERG_END = re.compile(
    r"\n(?:\*\*\* ?END OF TH(?:E|IS) |End of (?:[Tt]he |this )?)(?i:Project Gutenberg)"
)
_LONGEST_FOOTER = 25_000  # characters


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    is_gutenberg = _GUTENBERG_START.search(file.first_block, 0, 20_000) or _footer_at(file.first_block)
    yield Document(
        Entry(file.name, "text"), [without_gutenberg_licence("".join(file))] if is_gutenberg else file
    )


def _footer_at(text: str) -> int | None:
    """Where the licence starts, in a book that has lost its header."""
    tail = max(len(text) - _LONGEST_FOOTER, 0)
    has_mark = text.find(" PROJECT GUTENBERG E", tail) > 0 and "\n***" in text[tail:]
    return end.start() if has_mark and (end := _GUTENBERG_END.search(text, tail)) else None


def without_gutenberg_licence(text: str) -> str:
    """What lies between each start and end mark: a file may hold several books."""
    if not _GUTENBERG_START.search(text, 0, 20_000):
        return text[: _footer_at(text)]
    return "".join(_GUTENBERG_END.split(book, 1)[0] for book in _GUTENBERG_START.split(text)[1:])
