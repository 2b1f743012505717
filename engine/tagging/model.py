"""A tagging model and its file, which holds arrays of numbers and text and nothing that runs."""

from collections.abc import Sequence
from functools import cache, cached_property
from io import BytesIO
from pathlib import Path
from typing import IO, Self
from zipfile import BadZipFile
from zlib import error as ZlibError  # noqa: N812

import numpy as np

from firth.engine.arrays import Flags, Ints
from firth.engine.errors import InputError
from firth.engine.index.strings import Strings
from firth.engine.tagging.counted import Alternatives, CountedTagger
from firth.engine.tagging.decoder import Grammar
from firth.engine.tagging.dependencies import Parse
from firth.engine.tagging.lemmas import Lemmatizer
from firth.engine.tagging.network import Network
from firth.engine.tagging.phrases import Bracketer
from firth.engine.tagging.sentences import Sentences

FORMAT = 1
FOLDER = Path(__file__).with_name("models")
_COMMON = 10  # times in the training text
_GRAMMAR_WEIGHT = 0.1  # The network has seen the neighbours too, which leaves little for the trigrams to say.


class Model:
    def __init__(
        self, tagger: CountedTagger, lemmatizer: Lemmatizer | None, bracketer: Bracketer | None
    ) -> None:
        self.tagger, self.lemmatizer, self.bracketer = tagger, lemmatizer, bracketer
        self.tags = tagger.tags

    @classmethod
    def load(cls, data: bytes, name: str) -> Self:
        try:
            with np.lib.npyio.NpzFile(BytesIO(data), allow_pickle=False) as arrays:
                if arrays["firth.tagger"].item() > FORMAT:
                    raise InputError(f"{name} was trained by a newer firth; upgrade firth to use it")
                return cls(
                    CountedTagger.load(arrays, "tagger"),
                    Lemmatizer.load(arrays) if "lemmas.rules.data" in arrays else None,
                    Bracketer(CountedTagger.load(arrays, "phrases")) if "phrases.entries" in arrays else None,
                )
        except _UNREADABLE:
            raise InputError(f"{name} is no tagging model, or is damaged; `firth train` makes one") from None

    def save(self, file: IO[bytes]) -> None:
        arrays = {"firth.tagger": np.array(FORMAT), **self.tagger.arrays("tagger")}
        arrays |= self.lemmatizer.arrays() if self.lemmatizer else {}
        arrays |= self.bracketer.tagger.arrays("phrases") if self.bracketer else {}
        np.savez_compressed(file, allow_pickle=False, **arrays)

    def tag(self, text: Sentences) -> Ints:
        """Each token's place in `tags`."""
        return self.tagger.tag(text)

    def tag_words(self, words: Sequence[str]) -> list[str]:
        """The tags of one sentence."""
        return [self.tags[tag] for tag in self.tag(Sentences.of([words])).tolist()] if words else []

    def choose(self, sentence: Sequence[Alternatives]) -> list[tuple[str, str]]:
        """The best (word, tag) for each place, which offers some (word, weight)."""
        return self.tagger.choose(sentence)


class English(Model):
    """The shipped model. A network gives its lexical probabilities, and its dependencies."""

    @cached_property
    def _network(self) -> Network:
        with np.load(FOLDER / "english-network.npz") as weights:
            return Network(dict(weights))

    @cached_property
    def _grammar(self) -> Grammar:
        return Grammar(self.tagger.trigrams, len(self.tags), _GRAMMAR_WEIGHT)

    @cached_property
    def _common_words(self) -> set[str]:
        words, _, counts = self.tagger.entries.T
        return set(self.tagger.words.take(np.flatnonzero(np.bincount(words, counts) >= _COMMON)))

    def knows(self, words: list[str]) -> Flags:
        """Which words, in small letters, are English."""
        is_common = np.array([word in self._common_words for word in words], np.bool_)
        return is_common | self._network.in_dictionary(Strings.of(words))

    def _read(self, text: Sentences, parsing: bool) -> tuple[Ints, Ints, Ints]:
        lattice, rows, roles, distances = self._network.read(text, parsing)
        return self._grammar.decode(lattice, rows, text.offsets), roles, distances

    def tag(self, text: Sentences) -> Ints:
        return self._read(text, parsing=False)[0]

    def parse(self, text: Sentences) -> Parse:
        tags, roles, distances = self._read(text, parsing=True)
        return Parse(roles, distances, np.array([tag.startswith("VB") for tag in self.tags]).take(tags))


@cache
def english() -> English:
    return English.load((FOLDER / "english.npz").read_bytes(), "the English model")


def load_model(path: str | Path) -> Model:
    """A model that `firth train` made."""
    return Model.load(Path(path).read_bytes(), str(path))


_UNREADABLE = (
    *(BadZipFile, ZlibError, EOFError, NotImplementedError, RuntimeError, OSError),
    *(KeyError, IndexError, ValueError, TypeError, AttributeError, SyntaxError),
)
