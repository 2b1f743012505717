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


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    is_gutenberg = _GUTENBERG_START.search(file.first_block, 0, 20_000)
    yield Document(
        Entry(file.name, "text"), [without_gutenberg_licence("".join(file))] if is_gutenberg else file
    )


def without_gutenberg_licence(text: str) -> str:
    """What lies between each start and end mark: a file may hold several books."""
    if not _GUTENBERG_START.search(text, 0, 20_000):
        return text
    return "".join(_GUTENBERG_END.split(book, 1)[0] for book in _GUTENBERG_START.split(text)[1:])
