"""Plain text."""

import re

from firth.engine.readers.decoding import decode
from firth.engine.readers.document import Document
from firth.engine.readers.options import ReadingOptions

_GUTENBERG_START = re.compile(r"\*\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")
_GUTENBERG_END = re.compile(
    r"\n(?:\*\*\* ?END OF TH(?:E|IS) |End of (?:[Tt]he |this )?)(?i:Project Gutenberg)"
)


def read(data: bytes, name: str, options: ReadingOptions) -> list[Document]:
    text, encoding = decode(data, name, options.encoding)
    return [Document(name, _without_gutenberg_licence(text), "text", encoding)]


def _without_gutenberg_licence(text: str) -> str:
    if start := _GUTENBERG_START.search(text, 0, 20_000):
        end = _GUTENBERG_END.search(text, start.end())
        return text[start.end() : end.start() if end else None]
    return text
