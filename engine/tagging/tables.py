"""The tables of a corpus's tokens and of its triples."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from firth.engine.arrays import Ints, offsets_of, ranges
from firth.engine.errors import UsageError
from firth.engine.index.attributes import Attribute
from firth.engine.options import Options, option
from firth.engine.table import Column, Origin, Table
from firth.engine.visible import visible

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

_LAYERS = ("tag", "lemma", "chunk")
_TRIPLE_TEXTS = ("doc", "subject", "verb", "preposition", "object")


class TagOptions(Options):
    model: str | None = option(
        None, "a model from `firth train` (default: the corpus's own, or English)", metavar="FILE"
    )


class Tokens(Table):
    """A row a token."""

    def __init__(self, corpus: "Corpus", options: TagOptions) -> None:
        from firth.engine.tagging.layers import Annotation

        model = None
        if options.model:
            from firth.engine.tagging.model import Model

            Model.load(model := Path(options.model).expanduser().read_bytes(), options.model)
        annotation, self._corpus = Annotation(corpus.index, model), corpus
        self._layers: list[Attribute | None] = [annotation.layer("tag"), None, None]
        for number, name in enumerate(_LAYERS):
            try:
                self._layers[number] = annotation.layer(name)
            except UsageError:
                continue  # Tags are worth listing without lemmas or phrases.
        self._offsets = offsets_of(corpus.index.documents.lengths[corpus.document_ids])
        facts = annotation.note(corpus.document_ids)
        if model and "tag" in corpus.index.layers:
            facts = {"note": "these texts have their own tags, which are kept"}
        columns = [Column("doc", str), Column("position", int), *(Column(n, str) for n in ("word", *_LAYERS))]
        super().__init__(columns, Origin("tag", corpus, options, None, facts))
        self.own_formats = {"conllu": self._conllu}

    def __len__(self) -> int:
        return self._corpus.tokens

    def _places(self, start: int, stop: int) -> tuple[Ints, Ints, Ints]:
        """The rows' documents, their places in those, and their positions."""
        rows = np.arange(start, stop)
        numbers = self._offsets.searchsorted(rows, "right") - 1
        documents, places = self._corpus.document_ids[numbers], rows - self._offsets[numbers]
        return documents, places, self._corpus.index.documents.boundaries[documents] + 1 + places

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        index = self._corpus.index
        documents, places, positions = self._places(start, stop)
        values = [
            layer.values_at(positions) if layer else [None] * len(positions)
            for layer in (index.cased_words, *self._layers)
        ]
        return [index.documents.names.take(documents), places.tolist(), *values]

    def _conllu(self, limit: int | None) -> Iterator[str]:
        from firth.engine.tagging.conllu import conllu_text

        stop, done = len(range(len(self))[:limit]), 0
        yield f"# command = {visible(self.meta['command'].replace(' tag ', ' tag --format conllu ', 1))}\n"
        for page in self.pages(0, stop):
            positions = self._places(done, done := done + len(page[0]))[2]
            text = conllu_text(self._corpus, positions, page)
            yield text.rstrip("\n") + "\n\n" if done == stop else text


class TripleOptions(Options):
    sort: str = option("doc", "the column to sort by", choices=_TRIPLE_TEXTS)


class TripleTable(Table):
    def __init__(self, corpus: "Corpus", options: TripleOptions) -> None:
        from firth.engine.tagging.layers import Annotation
        from firth.engine.tagging.links import lemmas_or_words, stored_relations

        arrays, self._corpus = stored_relations(corpus.index), corpus
        self._parts = {name[8:]: array for name, array in arrays.items() if name.startswith("triples.")}
        self._lemmas = lemmas_or_words(corpus.index)
        extents = corpus.index.documents.extent(corpus.document_ids)
        self._rows = ranges(*(self._parts["verbs"].searchsorted(edges.astype(np.int32)) for edges in extents))
        if options.sort != "doc":  # A missing part is a boundary, and so comes last.
            parts = ["particles"] * (options.sort == "verb") + [f"{options.sort}s"]
            keys = [self._lemmas.at(self._parts[part][self._rows]) for part in parts]
            self._rows = self._rows[np.lexsort(keys)]
        columns = [
            *(Column(name, str) for name in _TRIPLE_TEXTS),
            *(Column(f"{name}_at", int) for name in ("subject", "verb", "object")),
            Column("passive", bool),
        ]
        facts = Annotation(corpus.index).note(corpus.document_ids)
        super().__init__(columns, Origin("triples", corpus, options, None, facts))

    def __len__(self) -> int:
        return len(self._rows)

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        documents = self._corpus.index.documents
        at = {name: part[self._rows[start:stop]] for name, part in self._parts.items()}
        words = {name: self._lemmas.values_at(part) for name, part in at.items() if name != "is_passive"}
        owners = documents.at(at["verbs"])
        places = (at[name] - documents.boundaries[owners] - 1 for name in ("subjects", "verbs", "objects"))
        return [
            documents.names.take(owners),
            words["subjects"],
            ["_".join(filter(None, pair)) for pair in zip(words["verbs"], words["particles"], strict=True)],
            words["prepositions"],
            words["objects"],
            *([None if place < 0 else place for place in column.tolist()] for column in places),
            at["is_passive"].tolist(),
        ]

    def hits(self, row: int, column: str | None = None) -> "Hits":
        label = " ".join(cells[0] for cells in self.cells(row, row + 1)[1:5] if cells[0])
        return self._corpus.fixed_hits(label, self._parts["verbs"][self._rows[row : row + 1]], 1)
