"""A stored index, opened."""

from functools import cached_property
from pathlib import Path

from firth.engine.index import storage
from firth.engine.index.documents import Documents
from firth.engine.index.strings import Strings
from firth.engine.index.text import Text
from firth.engine.index.words import CasedWords, Words
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Note


class Index:
    def __init__(self, folder: Path) -> None:
        self.manifest, self._arrays = storage.load(folder)
        try:
            self.options = ReadingOptions(**self.manifest["options"])
            self.text = Text(self._arrays)
            self.documents = Documents(self._arrays, self.manifest["fields"])
            self.words = Words(self._arrays, self.options.language)
            self.cased_words = CasedWords(self._arrays, self.words)
            self.sentences = self._arrays["sentences"]  # each one's first position, and then the end
        except (KeyError, TypeError, ValueError):
            raise storage.DamagedIndexError(folder) from None

    @cached_property
    def notes(self) -> list[Note]:
        """What was left out of the index, and why."""
        texts = list(Strings.load(self._arrays, "notes"))
        return [Note(*pair) for pair in zip(texts[::2], texts[1::2], strict=True)]
