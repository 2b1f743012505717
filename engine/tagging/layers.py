"""A corpus's tags, lemmas, noun phrases and dependencies: the input's, or else a model's, stored."""

from collections.abc import Callable, Mapping
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.index.index import Index
from firth.engine.index.layers import Layer

if TYPE_CHECKING:
    from firth.engine.tagging.annotating import Annotator

REVISION = 2  # Raise it when a model or a rule changes, so that stored layers are worked out again.
_PURPOSES = {"tag": "tag the texts", "lemma": "find the lemmas", "chunk": "find the noun phrases"}


class Annotation:
    """Opening what is stored loads no model."""

    def __init__(self, index: Index, model: bytes | None = None) -> None:
        """`model` is a model file's content. Without one, it is the index's own, or else the English."""
        self.index = index
        self.model = model or index.tagger
        self._key = f"{sha256(self.model).hexdigest()[:16] if self.model else 'english'}-{REVISION}"

    @cached_property
    def _annotator(self) -> "Annotator":
        from firth.engine.tagging.annotating import Annotator

        return Annotator(self)

    def stored(
        self, name: str, purpose: str, compute: Callable[["Annotator"], Mapping[str, Ints]]
    ) -> Mapping[str, Ints]:
        return self.index.derived.get(f"{name}-{self._key}", purpose, lambda: compute(self._annotator))

    def layer(self, name: str) -> Layer:
        given = self.index.layers.get(name)
        if given and not self.index.documents_without(given).any():
            return given
        return self._loaded(name, self.stored(name, _PURPOSES[name], lambda a: a.layer(name).arrays()))

    def model_tags(self) -> Layer:
        """The tags that the model gives, whatever the input has."""
        if "tag" not in self.index.layers:
            return self.layer("tag")
        return self._loaded("tag", self.stored("own", _PURPOSES["tag"], lambda a: a.tags().arrays()))

    def _loaded(self, name: str, arrays: Mapping[str, Ints]) -> Layer:
        return Layer.load(arrays, name, self.index.options.language)

    def note(self, documents: Ints) -> dict[str, str]:
        """A table's fact, if some of these documents were passed over."""
        if self.model or self.index.options.language or "tag" in self.index.layers:
            return {}
        others = np.intersect1d(np.flatnonzero(self.index.documents_without(self.layer("tag"))), documents)
        names = ", ".join(self.index.documents.names.take(others[:3])) + " and others" * (len(others) > 3)
        return {"note": f"not tagged, as not English: {names}; --language en overrules"} if names else {}


def layer(index: Index, name: str) -> Layer:
    return Annotation(index).layer(name)
