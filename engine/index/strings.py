"""Many strings in two flat arrays, so that opening them builds no Python object for each."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from firth.engine.arrays import Bytes, Flags, Ints, narrowest, offsets_of, ranges
from firth.engine.spelling import END


class Strings:
    """UTF-8 strings end to end, each closed by a zero byte, with the offset of each."""

    def __init__(self, data: Bytes, offsets: Ints) -> None:
        self.data = data
        self.offsets = offsets

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        data = np.frombuffer(END.join([*strings, ""]).encode(), np.uint8)
        return cls(data, narrowest(np.concatenate([[0], np.flatnonzero(data == 0) + 1])))

    @classmethod
    def load(cls, arrays: Mapping[str, Ints], name: str) -> Self:
        return cls(arrays[f"{name}.data"], arrays[f"{name}.offsets"])

    def arrays(self, name: str) -> dict[str, Ints]:
        return {f"{name}.data": self.data, f"{name}.offsets": self.offsets}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        return self.data.data, self.offsets.data  # Single items come far quicker from these.

    def __getitem__(self, number: int) -> str:
        data, offsets = self._views
        return str(data[offsets[number] : offsets[number + 1] - 1], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(str(self.data.data, "utf-8").split(END)[:-1])

    def take(self, numbers: Ints) -> list[str]:
        return list(self.subset(numbers))

    def subset(self, numbers: Ints) -> "Strings":
        starts, stops = self.offsets[:-1].take(numbers), self.offsets[1:][numbers]
        return Strings(self.data.take(ranges(starts, stops)), narrowest(offsets_of(stops - starts)))

    def then(self, others: "Strings") -> "Strings":
        offsets = np.concatenate([self.offsets[:-1], others.offsets.astype(np.int64) + len(self.data)])
        return Strings(np.concatenate([self.data, others.data]), narrowest(offsets))

    def having(self, flags: Flags) -> Flags:
        """Which strings have a byte whose flag is set."""
        return np.logical_or.reduceat(flags, self.offsets[:-1]) if len(self) else flags
