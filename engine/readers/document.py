"""What a reader makes of a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from firth.engine.arrays import Ints
from firth.engine.errors import InputError
from firth.engine.numbering import Coded


@dataclass
class Entry:
    """What the index keeps of a document besides its tokens."""

    name: str
    format: str
    metadata: dict[str, str] = field(default_factory=dict)
    encoding: str = ""
    digest: bytes = b""


class Document(NamedTuple):
    """Running text, in pieces that need not all be in memory at once."""

    entry: Entry
    text: Iterable[str]


@dataclass
class Annotated:
    """Documents that came as tokens."""

    entries: list[Entry]
    starts: Ints  # each document's first token
    spellings: Coded  # see `spelled`
    gaps: Coded
    attributes: dict[str, Coded]
    sentence_starts: Ints | None  # None leaves them to the rules for running text


class Note(NamedTuple):
    """Something that was left out, and why."""

    name: str
    reason: str


class MetadataFile(NamedTuple):
    name: str
    text: str


Item = Document | Annotated | Note


class SkippedFileError(Exception):
    """A file that holds no text. The message says why."""


def malformed(name: str, line: int | None, problem: str) -> InputError:
    return InputError(f"{name}, line {line}: {problem}" if line else f"{name}: {problem}")


def part_name(file: str, label: object) -> str:
    """The name of one of a file's several documents."""
    return f"{file}#{label}"
