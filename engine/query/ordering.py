"""Putting lines in order. The vocabulary is numbered alphabetically, so this is sorting integers."""

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Flags, Ints, in_long_runs, run_starts
from firth.engine.errors import UsageError
from firth.engine.index.attributes import Attribute
from firth.engine.query.matches import Spans
from firth.engine.query.positions import FARTHEST, parse_position, position_name, slots
from firth.engine.work import checkpoint

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

Key = int | str  # a position, "node", "doc" or a metadata field

ALPHABETICAL: tuple[Key, ...] = ("node", 1, 2, 3)
_SHORTHANDS: dict[str, list[Key]] = {"left": [-1, -2, -3], "right": [1, 2, 3]}


def parse_keys(text: str, fields: Sequence[str]) -> tuple[Key, ...]:
    keys: list[Key] = []
    for name in text.lower().replace(",", " ").split() or [""]:
        if offset := parse_position(name):
            keys.append(offset)
        elif name in _SHORTHANDS:
            keys += _SHORTHANDS[name]
        elif name in ("node", "doc", "position", *fields):
            keys.append("doc" if name == "position" else name)
        else:
            known = ", ".join(["node", "doc", *fields])
            raise UsageError(
                f"cannot sort lines by '{name}'; use L1 to L{FARTHEST}, R1 to R{FARTHEST}, {known}"
            )
    return tuple(keys)


def key_names(keys: Sequence[Key]) -> str:
    return ",".join(position_name(key) if isinstance(key, int) else key for key in keys)


def _dense_ranks(values: Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1]


def _run_firsts(is_new: Flags) -> Ints:
    """For each item, where its run starts."""
    return np.maximum.accumulate(np.where(is_new, np.arange(len(is_new)), 0))


class Ordering:
    """Sorts matches that are in text order. Ties stay in it, and a missing word comes first."""

    def __init__(self, corpus: "Corpus", attribute: Attribute, keys: Sequence[Key]) -> None:
        self._corpus = corpus
        self._attribute = attribute
        self._keys = keys

    def column(self, spans: Spans, key: Key) -> Ints:
        """Numbers from 0 that order the matches by one key."""
        if isinstance(key, int):
            positions = slots(spans, key)
            ids = self._attribute.at(positions).astype(np.int32, copy=False) + 1
            if abs(key) == 1:
                ids[ids > self._attribute.boundary] = 0
            else:
                first, stop = self._corpus.limits(spans.starts)
                ids[positions < first if key < 0 else positions >= stop] = 0
            return ids
        if key == "node":
            return self._node_ranks(spans)
        documents = self._corpus.documents_of(spans.starts)
        if key == "doc":
            return documents
        field = self._corpus.index.documents.field(key)
        return field.order().argsort()[field.ids[documents]]

    def _node_column(self, spans: Spans, depth: int) -> Ints:
        positions = spans.starts + depth
        ids = self._attribute.at(positions).astype(np.int32, copy=False) + 1
        if depth:
            ids[positions >= spans.ends] = 0
        return ids

    def _node_ranks(self, spans: Spans) -> Ints:
        """Token by token, looking further only at the nodes that have tied so far."""
        if (spans.ends - spans.starts).max(initial=0) <= 1:
            return self._node_column(spans, 0)
        ranks, tied = np.zeros(len(spans), np.int64), np.arange(len(spans))
        for depth in count():
            if not len(tied):
                break
            checkpoint()
            packed = ranks[tied] << 32 | self._node_column(Spans(spans.starts[tied], spans.ends[tied]), depth)
            order = packed.argsort()
            tied, packed = tied[order], packed[order]
            # A node's rank is the number of nodes before its group.
            is_new = run_starts(packed)
            ranks[tied] += _run_firsts(is_new) - _run_firsts(run_starts(packed >> 32))
            tied = tied[in_long_runs(is_new) & (packed & 0xFFFFFFFF != 0)]
        return ranks

    def all_rows(self, spans: Spans) -> Ints:
        rows = numbers = np.arange(len(spans))
        for key in reversed(self._keys):
            checkpoint()
            # Sorting values with their places packed in is a stable argsort, and much quicker.
            packed = self.column(spans, key)[rows].astype(np.int64) << 32 | numbers
            packed.sort()
            rows = rows[packed & 0xFFFFFFFF]
        return rows

    def first_rows(self, spans: Spans, wanted: int) -> Ints:
        """The start of `all_rows`, without sorting the rest."""
        chosen = []
        tied, rest = np.arange(len(spans)), Spans(spans.starts, spans.ends)
        for key in self._keys:
            for depth in count():
                if len(tied) <= wanted:
                    break
                values = self._node_column(rest, depth) if key == "node" else self.column(rest, key)
                last = np.partition(values, wanted - 1)[wanted - 1]
                chosen.append(tied[values < last])
                wanted -= len(chosen[-1])
                if len(rows := np.flatnonzero(values == last)) < len(tied):
                    tied, rest = tied[rows], rest.take(rows)
                if key != "node" or (rest.ends - rest.starts).max() <= depth + 1:
                    break
        rows = np.sort(np.concatenate([*chosen, tied[:wanted]]))
        return rows[self.all_rows(spans.take(rows))]

    def distinct_rows(self, spans: Spans) -> Ints:
        """The first of each group of matches that agree on every key, in text order."""
        firsts = []
        rows, groups = np.arange(len(spans)), np.zeros(len(spans), np.int64)
        for key in self._keys:
            checkpoint()
            groups = _dense_ranks(
                groups << 32 | self.column(Spans(spans.starts[rows], spans.ends[rows]), key)
            )
            alone = np.bincount(groups)[groups] == 1
            firsts.append(rows[alone])
            rows, groups = rows[~alone], groups[~alone]
        packed = np.sort(groups << 32 | rows)
        return np.sort(np.concatenate([*firsts, packed[run_starts(packed >> 32)] & 0xFFFFFFFF]))
