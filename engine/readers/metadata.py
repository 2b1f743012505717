"""Metadata from outside the texts: their folders' names and metadata.csv."""

import re
from collections import defaultdict
from collections.abc import Sequence
from posixpath import basename, dirname, splitext
from unicodedata import normalize

from firth.engine.errors import InputError
from firth.engine.readers.delimited import read_rows, split_header
from firth.engine.readers.document import MetadataFile, Note

METADATA_FILE = "metadata.csv"


def folder_fields(name: str) -> dict[str, str]:
    """`fiction/1990/a.txt` has folder=fiction and folder2=1990."""
    folders = name.split("/")[:-1]
    return {f"folder{depth if depth > 1 else ''}": folder for depth, folder in enumerate(folders, 1)}


def _typed(name: str) -> str:
    return normalize("NFC", name).replace("\\", "/").removeprefix("./")


class _Names:
    """Finds documents by path or bare name, with or without the extension, in any case.

    A file's name stands for all of its documents.
    """

    def __init__(self, names: Sequence[str], folder: str) -> None:
        prefix = folder + "/" if folder else ""
        self.documents: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            if name.startswith(prefix):
                path = _typed(name.removeprefix(prefix))
                for alias in {path, re.sub(r"(\.\w+)#.*", r"\1", path)}:
                    self.documents[alias].append(number)
        self._loose: dict[str, list[str]] = defaultdict(list)
        for path in self.documents:
            file, is_part, label = path.partition("#")
            bare = [] if is_part and "." in file else [splitext(path)[0], splitext(basename(path))[0]]
            for alias in {path, basename(path), label, *bare} - {""}:
                self._loose[alias.lower()].append(path)

    def find(self, cell: str) -> list[str]:
        path = _typed(cell)
        return [path] if path in self.documents else self._loose.get(path.lower(), [])


def apply_metadata_file(
    source: MetadataFile, names: Sequence[str], metadata: list[dict[str, str]]
) -> list[Note]:
    """Add each row's fields to the document that it names, and return the rows that name none."""
    fields, body = split_header(read_rows([source.text], source.name), source.name)
    rows = list(body)
    if not rows:
        return [Note(source.name, "has no rows below its headings")]
    documents = _Names(names, dirname(source.name))
    found = [len({n for row in rows for n in documents.find(row.cells[c])}) for c in range(len(fields))]
    key = found.index(max(found))
    if not found[key]:
        raise InputError(f"{source.name}: no column names the texts; add one with names like {names[0]}")
    notes = []
    described: dict[str, list[str]] = {}
    for line, cells in rows:
        place = f"{source.name}, line {line}"
        match documents.find(cells[key]):
            case []:
                notes.append(Note(place, f"no text is called {cells[key]}"))
            case [path]:
                if described.setdefault(path, cells) != cells:
                    raise InputError(f"{place}: a second, different row for {cells[key]}; keep one")
                row = {
                    field: cell
                    for field, cell in zip(fields, cells, strict=True)
                    if cell and field != fields[key]
                }
                for number in documents.documents[path]:
                    metadata[number] |= row
            case [first, second, *_]:
                raise InputError(f"{place}: {cells[key]} could be {first} or {second}")
    return notes
