"""Metadata from outside the texts: their folders' names and metadata.csv."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from posixpath import basename, dirname, splitext
from unicodedata import normalize

from firth.engine.errors import InputError
from firth.engine.readers.decoding import decode
from firth.engine.readers.delimited import read_rows, split_header
from firth.engine.readers.document import SkippedFileError
from firth.engine.readers.sources import Note, Source


def folder_fields(name: str) -> dict[str, str]:
    """`fiction/1990/a.txt` has folder=fiction and folder2=1990."""
    folders = name.split("/")[:-1]
    return {f"folder{depth if depth > 1 else ''}": folder for depth, folder in enumerate(folders, 1)}


def _typed(name: str) -> str:
    return normalize("NFC", name).replace("\\", "/").removeprefix("./")


class _Names:
    """Finds documents by path or bare name, with or without the extension, in any case."""

    def __init__(self, names: Sequence[str], folder: str) -> None:
        prefix = folder + "/" if folder else ""
        self._exact: dict[str, int] = {}
        self._loose: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            if name.startswith(prefix):
                path = _typed(name.removeprefix(prefix))
                self._exact[path] = number
                for alias in {path, splitext(path)[0], basename(path), splitext(basename(path))[0]}:
                    self._loose[alias.lower()].append(number)

    def find(self, cell: str) -> list[int]:
        path = _typed(cell)
        return [self._exact[path]] if path in self._exact else self._loose.get(path.lower(), [])


def apply_metadata_file(source: Source, names: Sequence[str], metadata: list[dict[str, str]]) -> list[Note]:
    """Add each row's fields to the document that it names, and return the rows that name none."""
    try:
        text, _ = decode(Path(source.path).read_bytes(), source.name, None)
    except SkippedFileError:
        raise InputError(f"{source.name}: not a text file; save it as CSV") from None
    fields, rows = split_header(read_rows(text, source.name), source.name)
    if not rows:
        return [Note(source.name, "has no rows below its headings")]
    documents = _Names(names, dirname(source.name))
    found = [len({n for row in rows for n in documents.find(row.cells[c])}) for c in range(len(fields))]
    key = found.index(max(found))
    if not found[key]:
        raise InputError(f"{source.name}: no column names the texts; add one with names like {names[0]}")
    notes = []
    described: dict[int, list[str]] = {}
    for line, cells in rows:
        place = f"{source.name}, line {line}"
        match documents.find(cells[key]):
            case []:
                notes.append(Note(place, f"no text is called {cells[key]}"))
            case [number]:
                if described.setdefault(number, cells) != cells:
                    raise InputError(f"{place}: a second, different row for {cells[key]}; keep one")
                pairs = enumerate(zip(fields, cells, strict=True))
                metadata[number] |= {field: cell for column, (field, cell) in pairs if cell and column != key}
            case [first, second, *_]:
                raise InputError(f"{place}: {cells[key]} could be {names[first]} or {names[second]}")
    return notes
