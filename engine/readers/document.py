"""What a reader makes of a file."""

from dataclasses import dataclass, field


@dataclass
class Document:
    name: str
    text: str
    format: str
    encoding: str
    metadata: dict[str, str] = field(default_factory=dict)


class SkippedFileError(Exception):
    """A file that holds no text. The message says why."""
