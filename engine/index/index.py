"""A stored index, opened."""

from functools import cached_property
from pathlib import Path

import numpy as np

from firth.engine.arrays import Flags
from firth.engine.errors import UsageError
from firth.engine.index import storage
from firth.engine.index.attributes import Attribute
from firth.engine.index.derived import Derived
from firth.engine.index.documents import Documents
from firth.engine.index.layers import Layer, paired
from firth.engine.index.sorted_text import SortedText
from firth.engine.index.strings import Strings
from firth.engine.index.text import Text
from firth.engine.index.words import CasedWords, Words
from firth.engine.readers.document import Note
from firth.engine.readers.options import ReadingOptions
from firth.engine.room import require_memory
from firth.engine.work import report

_FACTS = {"paths": list, "tokenised": bool, "formats": dict, "encodings": dict}


class Index:
    def __init__(self, folder: Path) -> None:
        self.is_new = False  # whether this call built it
        self.manifest, self._arrays = storage.load(folder)
        if not all(isinstance(self.manifest.get(name), kind) for name, kind in _FACTS.items()):
            raise storage.DamagedIndexError(folder)
        try:
            self.options = ReadingOptions(**self.manifest["options"])
            self.text = Text(self._arrays)
            self.documents = Documents(self._arrays, self.manifest["fields"])
            self.words = Words(self._arrays, self.options.language)
            self.cased_words = CasedWords(self._arrays, self.words)
            names = self.manifest["attributes"]
            self.layers = {name: Layer.load(self._arrays, name, self.options.language) for name in names}
            self.sentences = self._arrays["sentences"]  # each one's first position, and then the end
            self.derived = Derived(folder / self.manifest["file"])
        except (KeyError, TypeError, ValueError, UsageError):
            raise storage.DamagedIndexError(folder) from None

        self.computed: dict[str, Attribute] = {}  # the layers that the input lacked
        self._pairs: dict[tuple[Attribute, Attribute], Layer] = {}
        self._sorted: dict[Attribute, SortedText] = {self.words: self.words.sorted_text}

    @property
    def tagger(self) -> bytes | None:
        """The content of the model file that the index was built with."""
        return self._arrays["tagger"].tobytes() if "tagger" in self._arrays else None

    def documents_without(self, layer: Layer) -> Flags:
        """Which documents have tokens and no annotation of this kind."""
        blank = np.array([0])  # The empty value comes first.
        if layer.lexicon[0] or not layer.counts(blank)[0]:
            return np.zeros(len(self.documents), np.bool_)
        counts = np.diff(layer.candidates(blank).searchsorted(self.documents.boundaries))
        return np.asarray((counts == self.documents.lengths) & (counts > 0))

    def require_memory(self, bytes_a_token: int, purpose: str) -> None:
        """For work that holds something for the whole text."""
        require_memory(bytes_a_token * len(self.text), purpose)

    def sorted_text(self, attribute: Attribute) -> SortedText:
        """The words' is stored. Another attribute's is made on first use."""
        if attribute not in self._sorted:
            self.require_memory(18, f"sort the text by {attribute.name}")
            report(f"Sorting the text by {attribute.name}", 0.3)
            self._sorted[attribute] = SortedText.of(attribute.everywhere(), attribute.boundary)
        return self._sorted[attribute]

    def pair(self, first: Attribute, second: Attribute) -> Layer:
        if (first, second) not in self._pairs:
            self._pairs[first, second] = paired(first, second)
        return self._pairs[first, second]

    @cached_property
    def notes(self) -> list[Note]:
        """What was left out of the index, and why."""
        texts = list(Strings.load(self._arrays, "notes"))
        return [Note(*pair) for pair in zip(texts[::2], texts[1::2], strict=True)]
