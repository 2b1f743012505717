"""What every analysis returns."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.errors import UsageError
from firth.engine.options import Options, flagged
from firth.engine.work import report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

_PAGE = 2_000


class Column(NamedTuple):
    name: str
    kind: type[str] | type[int] | type[float]
    explanation: str = ""


class Row(dict[str, Any]):
    """A row's cells, by key or as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Origin(NamedTuple):
    """All that went into a table."""

    command: str | None  # None if no command could give the table again
    corpus: "Corpus"
    options: Options
    hits: "Hits | None" = None
    facts: Mapping[str, Any] = {}
    operands: tuple[str, ...] = ()  # those of the command that follow the corpus and the query

    def command_line(self) -> str | None:
        """The command that prints the table again."""
        if not self.command or (self.hits is not None and self.hits.query.syntax == "fixed"):
            return None
        operands, flags = [self.corpus.source], self.corpus.arguments()
        if (hits := self.hits) is not None:
            operands.append(hits.query.text)
            flags += hits.options.arguments()
            flags += [word for step in hits.steps for word in flagged("--step", str(step))]
        operands += self.operands
        flags += self.options.arguments()
        needs_guard = any(operand.startswith("-") and operand != "-" for operand in operands)
        return shlex.join(
            ["firth", self.command, *([*flags, "--", *operands] if needs_guard else operands + flags)]
        )

    def meta(self) -> dict[str, Any]:
        corpus, hits = self.corpus, self.hits
        meta: dict[str, Any] = {
            "corpus": corpus.source,
            "tokens": corpus.tokens,
            "documents": corpus.documents,
        }
        if hits is not None:
            meta |= {
                "query": hits.query.text,
                "syntax": hits.query.syntax,
                "cql": hits.cql,
                "hits": len(hits),
            }
            meta |= {
                "per_million": None if hits.is_sample else hits.per_million,
                "texts": hits.texts,
                "marked": hits.marked,
            }
            meta |= {"steps": hits.trail[1:], **hits.options.settings()}
        meta |= {"where": list(corpus.conditions), **corpus.index.options.settings()}
        meta |= {fact: corpus.index.manifest[fact] for fact in ("formats", "encodings")}
        meta |= {**self.options.settings(), **self.facts}
        return meta | {"command": self.command_line()}


class Table(ABC):
    """Typed columns, whose rows become Python values only when they are asked for."""

    is_two_sided = False  # whether the last rows matter as much as the first
    own_formats: Mapping[str, Callable[[int | None], Iterator[str]]] = {}  # each writes up to so many rows

    def __init__(self, columns: Sequence[Column], origin: Origin | None) -> None:
        self.columns = columns
        self.origin = origin

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def cells(self, start: int, stop: int) -> list[list[Any]]:
        """A list for each column, of the cells of some rows that exist."""

    def hits(self, row: int, column: str | None = None) -> "Hits":
        """Exactly the lines that a row counts."""
        raise UsageError("this table's rows have no lines behind them")

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def meta(self) -> dict[str, Any]:
        """Sizes, settings and the command that gives the table again."""
        return {**(self.origin.meta() if self.origin else {}), "total": len(self)}

    def pages(self, start: int = 0, stop: int | None = None) -> Iterator[list[list[Any]]]:
        rows = range(len(self))[start:stop]
        for first in rows[::_PAGE]:
            if len(rows) > _PAGE:
                report("Writing rows", (first - rows.start) / len(rows))
            yield self.cells(first, min(first + _PAGE, rows.stop))

    def rows(self, start: int = 0, stop: int | None = None) -> list[Row]:
        names = self.names
        cells = (row for page in self.pages(start, stop) for row in zip(*page, strict=True))
        return [Row(zip(names, row, strict=True)) for row in cells]


class Labels(NamedTuple):
    """A text column: numbers in the alphabetical order of their texts, and the way to those."""

    keys: Ints
    texts: Callable[[Ints], list[str]]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Labels":
        ordered, keys = np.unique(np.array(texts, object), return_inverse=True)
        return cls(keys, lambda chosen: list(ordered[chosen]))


class Computed(NamedTuple):
    """A column of numbers that are worked out only for the rows that are wanted."""

    of: Callable[[Ints], Ints]


Values = Ints | Labels | Computed
Opener = Callable[[int, str | None], "Hits"]


class ArrayTable(Table):
    def __init__(
        self,
        data: Mapping[Column, Values],
        origin: Origin | None = None,
        opener: Opener | None = None,
    ) -> None:
        """`opener` gives the hits behind a row, by the row's place in `data`."""
        super().__init__(list(data), origin)
        self._data = data
        self._opener = opener
        first = data[self.columns[0]]
        self._order = np.arange(len(first.keys if isinstance(first, Labels) else first))
        self.sorted_by = self.columns[0]

    def _keys(self, column: Column, rows: Ints) -> Ints:
        values = self._data[column]
        if isinstance(values, Computed):
            return values.of(rows)
        return (values.keys if isinstance(values, Labels) else values)[rows]

    def numbers(self, name: str) -> Ints:
        """A whole column, in the table's order."""
        return self._keys(self.columns[self.names.index(name)], self._order)

    def __len__(self) -> int:
        return len(self._order)

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        keys = {column: self._keys(column, self._order[start:stop]) for column in self.columns}
        return [
            values.texts(keys[column]) if isinstance(values, Labels) else keys[column].tolist()
            for column, values in self._data.items()
        ]

    def subset(self, rows: Ints) -> "ArrayTable":
        """Some rows, in the order given."""
        table = copy(self)
        table._order = self._order[rows]
        return table

    def hits(self, row: int, column: str | None = None) -> "Hits":
        return self._opener(int(self._order[row]), column) if self._opener else super().hits(row)

    def sort(self, name: str, reverse: bool = False) -> "ArrayTable":
        """Numbers descend and text ascends. Ties keep the order in which the rows were made."""
        column = next((column for column in self.columns if column.name.lower() == name.lower()), None)
        if column is None:
            raise UsageError(f"cannot sort by '{name}'; the columns are {', '.join(self.names)}")
        rows = np.sort(self._order)
        keys = self._keys(column, rows)
        sign = (1 if column.kind is str else -1) * (-1 if reverse else 1)
        if keys.dtype.kind in "iu" and keys.max(initial=0) < 2**31:  # Packed, a stable sort is much quicker.
            order = np.sort(sign * keys.astype(np.int64) << 32 | rows) & 0xFFFFFFFF
        else:
            order = rows[np.argsort(sign * keys.astype(np.float64), kind="stable")]
        origin = self.origin
        if origin and hasattr(origin.options, "sort"):
            origin = origin._replace(options=origin.options.but(sort=column.name))
        table = copy(self)
        table.origin, table.sorted_by, table._order = origin, column, order
        return table
