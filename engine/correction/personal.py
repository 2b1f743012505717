"""The words that the user has accepted: a text file with a word a line."""

from pathlib import Path

from firth.engine import home
from firth.engine.errors import InputError
from firth.engine.readers.decoding import TextFile
from firth.engine.spelling import lower, standard

_HEADING = "# firth personal words, format 1"


def path() -> Path:
    return home.folder("state") / "words.txt"


def personal_words(language: str | None) -> frozenset[str]:
    """Read afresh, since it may have been edited or added to by another firth."""
    if not path().exists():
        return frozenset()
    with path().open("rb") as file:
        lines = [line.strip() for line in TextFile(file, str(path()), None).lines()]
    if lines and lines[0].startswith(_HEADING[:-1]) and lines[0] != _HEADING:
        raise InputError(f"{path()} was written by a newer firth; upgrade firth to use it")
    return frozenset(lower(standard(line), language) for line in lines if line[:1] not in ("", "#"))


def add_personal_word(word: str) -> None:
    home.create("state")
    with path().open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        start = {b"": _HEADING + "\n", b"\n": ""}.get(file.read(), "\n")
        file.write(f"{start}{word}\n".encode())
