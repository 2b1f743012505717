"""The documents of an index: where each lies, its name and its metadata."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.errors import UsageError
from firth.engine.index.strings import Strings


def as_number(text: str) -> float:
    """NaN if the text is no number."""
    try:
        return float(text) if text[-1:].isdigit() and "_" not in text else np.nan
    except ValueError:
        return np.nan


class Field(NamedTuple):
    """A value for each document, which is empty where it has none."""

    values: Strings
    ids: Ints

    @classmethod
    def load(cls, arrays: Mapping[str, Ints], name: str) -> Self:
        return cls(Strings.load(arrays, name), arrays[f"{name}.ids"])

    def numbers(self) -> Floats:
        return np.array([as_number(value) for value in self.values])

    def order(self) -> Ints:
        """The ids with numbers first, by size, and then words in dictionary order."""
        return np.argsort(self.numbers(), kind="stable")

    def of(self, document: int) -> str:
        return self.values[int(self.ids[document])]


class Documents:
    """Document d has the positions between boundaries[d] and boundaries[d + 1], both excluded."""

    def __init__(self, arrays: Mapping[str, Ints], fields: Sequence[str]) -> None:
        self.boundaries = arrays["documents.boundaries"]
        self.names = Strings.load(arrays, "documents.names")
        self.formats = Field.load(arrays, "documents.formats")
        self.encodings = Field.load(arrays, "documents.encodings")
        self.fields = {name: Field.load(arrays, f"field.{name}") for name in fields}
        self._digests = arrays["documents.digests"].reshape(len(self.names), -1)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.boundaries.astype(np.int64)) - 1

    def at(self, positions: Ints) -> Ints:
        """The document of each position, in any order."""
        return self.boundaries.searchsorted(positions.astype(self.boundaries.dtype), "right") - 1

    def extent(self, documents: Ints) -> tuple[Ints, Ints]:
        """Each document's first position, and the position after its last."""
        return self.boundaries[documents].astype(np.int64) + 1, self.boundaries[documents + 1].astype(
            np.int64
        )

    def digest(self, document: int) -> str:
        """A hash of the document's text, whatever its encoding and line ends were."""
        return bytes(self._digests[document]).hex()

    def field(self, name: str) -> Field:
        if name == "doc":
            return Field(self.names, np.arange(len(self)))
        if name not in self.fields:
            raise UsageError(
                f"there is no field '{name}'; this corpus has {', '.join(['doc', *self.fields])}"
            )
        return self.fields[name]

    def metadata(self, document: int) -> dict[str, str]:
        return {name: value for name, field in self.fields.items() if (value := field.of(document))}
