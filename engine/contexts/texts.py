"""Aligning and comparing a few texts that the user types."""

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from firth.engine.contexts.alignment import GAP, align, edit_table
from firth.engine.contexts.measures import Contexts, Costs, Measure
from firth.engine.contexts.options import MEASURES, AlignOptions
from firth.engine.contexts.tables import GAP_SIGN
from firth.engine.errors import UsageError
from firth.engine.options import number_between
from firth.engine.readers.tokenizers import tokenizer
from firth.engine.spelling import lower, standard
from firth.engine.table import ArrayTable, Column, Labels, Values

_MOST_TEXTS = 100
_MOST_TOKENS = 100


class Alignment(ArrayTable):
    """A row for each text, unless the options ask for the columns' words or for the edit table."""

    def __init__(self, texts: Sequence[str], options: AlignOptions) -> None:
        self._texts, self._options = texts, options
        if not 2 <= len(texts) <= _MOST_TEXTS:
            raise UsageError(f"give 2 to {_MOST_TEXTS} texts, each in its own quotation marks")
        if options.distributions and options.edit_table:
            raise UsageError("choose one of --distributions and --edit-table")
        cut = tokenizer(options.tokenizer, None).tokens
        tokens = [[self._normal(token.word) for token in cut(text)] for text in texts]
        if max(map(len, tokens)) > _MOST_TOKENS or not any(tokens):
            raise UsageError(f"texts to align have 1 to {_MOST_TOKENS} tokens")
        words = sorted({word for text in tokens for word in text})
        ids = {word: number for number, word in enumerate(words)}
        sequences = [[ids[word] for word in text] for text in tokens]

        local = Measure("edit", options.weights, options.half_weight, self._costs(ids))
        plain = local._replace(weights="none")
        pair = Contexts.of(sequences[:2])
        self.distances = {
            prefix + name: float(str(measure._replace(name=name).distances(pair, pair)[0, 1]))
            for prefix, measure in (("", plain), ("local_", local))
            for name in MEASURES
        }
        self.shared = len({*tokens[0]} & {*tokens[1]})
        arrays, chosen = [np.array(text, np.int32) for text in sequences], local if options.local else plain
        table = align(arrays, chosen)
        self.alignment = [[None if n == GAP else words[n] for n in row] for row in table.tolist()]
        columns = [[word or GAP_SIGN for word in column] for column in zip(*self.alignment, strict=True)]
        data: dict[Column, Values] = {Column(str(n), str): Labels.of(c) for n, c in enumerate(columns, 1)}
        if options.edit_table:
            across = [Column(f"{n} {word}".strip(), float) for n, word in enumerate(["", *tokens[0]])]
            data = {Column("word", str): Labels.of([GAP_SIGN, *tokens[1]])}
            data |= zip(across, edit_table(arrays[0], arrays[1], chosen).T, strict=True)
        super().__init__(_distributions(columns) if options.distributions else data)

    def _normal(self, word: str) -> str:
        return word if self._options.case else lower(word, None)

    def _costs(self, ids: dict[str, int]) -> Costs | None:
        if not self._options.costs:
            return None
        prices, gaps = np.full((len(ids), len(ids)), 2, np.float32), np.ones(len(ids), np.float32)
        for entry in self._options.costs.split():
            named, _, number = self._normal(standard(entry)).rpartition("=")
            words = [named] if named in ids else named.split(":", 1)
            try:
                cost = number_between(0, 2)(number)
                if not all(word in ids for word in words):
                    raise ValueError("expected WORD=COST or WORD:WORD=COST, with words of the texts")
            except ValueError as error:
                raise UsageError(f"--costs {entry}: {error}") from None
            first, last = ids[words[0]], ids[words[-1]]
            if len(words) == 1:
                gaps[first] = cost
            else:
                prices[first, last] = prices[last, first] = cost
        return Costs(np.arange(len(ids), dtype=np.int32), prices, gaps)

    @property
    def meta(self) -> dict[str, Any]:
        facts = {"distances": self.distances, "shared": self.shared, "alignment": self.alignment}
        command = shlex.join(["firth", "align", *self._options.arguments(), "--", *self._texts])
        return {**self._options.settings(), **facts, "gap": GAP_SIGN, "command": command, **super().meta}


def _distributions(columns: list[list[str]]) -> dict[Column, Values]:
    rows = [(n, *pair) for n, column in enumerate(columns, 1) for pair in Counter(column).most_common()]
    numbers, words, counts = zip(*rows, strict=True)
    return {
        Column("column", int): np.array(numbers),
        Column("word", str): Labels.of(words),
        Column("f", int): np.array(counts),
        Column("p", float): np.array(counts) / len(columns[0]),
    }
