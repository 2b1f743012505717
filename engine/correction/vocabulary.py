"""The words that a corpus and English know between them, with the prior and the context of each."""

from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Flags, Floats, Ints
from firth.engine.correction.channel import LONGEST_WORD
from firth.engine.correction.prose import is_word
from firth.engine.correction.shipped import RARE, SOUND, english
from firth.engine.language.models import language_model
from firth.engine.readers.options import MULTIWORD
from firth.engine.spelling import lower, standard, without_accents

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

NONE = -1  # no word. Arrays by word end with a row for it.
_MOST_WEIGHT = 0.3  # of a corpus against the shipped frequencies
_HALF_WEIGHT_AT = 2_000  # tokens
_ENGLISH_SHARE = 0.6  # of a corpus's tokens that are common English words; German and French have under 0.45
_COMMON = 2e-6
_TRUST = np.array([1, 0.15, 0.04])  # by standing: how far a frequency is believed of a correction


def _corpus_words(corpus: "Corpus") -> dict[str, int]:
    attribute = corpus.attribute("word")
    present = np.flatnonzero(corpus.counts(attribute, np.arange(attribute.boundary)))
    pairs = zip(attribute.lexicon.strings.take(present), present.tolist(), strict=True)
    return {word: number for word, number in pairs if len(word) <= LONGEST_WORD and is_word(word)}


def _is_english(corpus: "Corpus", words: dict[str, int]) -> bool:
    if language := corpus.index.options.language:
        return language == "en"
    shipped = english()
    is_common = (shipped.standing == SOUND) & (shipped.probabilities > _COMMON)
    found = [
        words[word] for word in map(shipped.words.__getitem__, np.flatnonzero(is_common)) if word in words
    ]
    common, every = (
        corpus.counts(corpus.attribute("word"), np.array(ids, np.int64)).sum()
        for ids in (found, [*words.values()])
    )
    return bool(common >= _ENGLISH_SHARE * every)


class Vocabulary:
    """A word's id is its place in `words`. The next id, `edge`, stands between sentences."""

    def __init__(self, corpus: "Corpus") -> None:
        self.corpus = corpus
        own = _corpus_words(corpus)
        self.is_english = _is_english(corpus, own)
        listed = english().words if self.is_english else []
        self.words = sorted([*listed, *sorted(own.keys() - listed)])
        self.ids = {word: number for number, word in enumerate(self.words)}
        self.edge = len(self.words)

        attribute, size = corpus.attribute("word"), len(self.words) + 2
        self.corpus_ids = np.full(size, NONE)
        self.corpus_ids[self.ids_of(list(own))] = list(own.values())
        if (stop := attribute.lexicon.find(".")) is not None:
            self.corpus_ids[self.edge] = stop
        self.counts = np.zeros(size, np.int64)
        self.counts[self.corpus_ids >= 0] = corpus.counts(attribute, self.corpus_ids[self.corpus_ids >= 0])

        self.standing = np.full(size, RARE, np.uint8)
        self._ranks, self._listed = np.full(size, -1), np.zeros(size)
        self.weight = 1.0  # of the corpus
        if self.is_english:
            shipped, ids = english(), self.ids_of(listed)
            self.standing[ids], self._ranks[ids] = shipped.standing, shipped.ranks
            self._listed[ids] = shipped.probabilities
            self._ranks[self.edge], self._listed[self.edge] = 0, shipped.edge_probability
            self.weight = _MOST_WEIGHT * corpus.tokens / (corpus.tokens + _HALF_WEIGHT_AT)
        self.is_listed: Flags = self._listed > 0
        self._own = self.counts / max(corpus.tokens, 1)
        self.probabilities = self.weight * self._own + (1 - self.weight) * self._listed
        trust = _TRUST[self.standing] if self.is_english else 1
        self.log_priors: Floats = np.log(np.maximum(self.probabilities * trust, 1e-30))

    def ids_of(self, words: list[str]) -> Ints:
        return np.fromiter(map(self.ids.get, words, repeat(NONE)), np.int64, len(words))

    def text_of(self, ids: list[int]) -> str:
        """Some words in a row, and then perhaps NONE."""
        return self.words[ids[0]] if ids[1] == NONE else " ".join(self.words[n] for n in ids if n != NONE)

    def is_loan(self, form: str) -> bool:
        """English may keep a borrowed word's accents or drop them."""
        return not form.isascii() and bool(self.is_listed[self.ids.get(without_accents(form, None), NONE)])

    @cached_property
    def _other_forms(self) -> set[str]:
        """What the corpus writes but does not count as words: `au`, or the `либо` of `какой-либо`."""
        index, forms = self.corpus.index, set()
        if (multiwords := index.layers.get(MULTIWORD)) is not None:
            forms |= {lower(standard(form), index.options.language) for form in multiwords.lexicon.strings}
        if not self.is_english:  # whose lists have the parts, and catch the typos among them
            strings = index.words.lexicon.strings
            ids = np.flatnonzero(strings.having(strings.data == ord("-")))
            forms |= {*"-".join(strings.take(ids[self.corpus.counts(index.words, ids) > 0])).split("-")}
        return forms

    def accepts(self, form: str) -> bool:
        """Whether a form is right, although it is none of `words`."""
        return self.is_loan(form) or (form not in self.ids and form in self._other_forms)

    def links(self, firsts: Ints, seconds: Ints) -> Floats:
        """ln Pr(second | first) / Pr(second), which is 0 where either is unknown."""
        links = np.zeros(len(firsts))
        rows = np.flatnonzero((self.probabilities[firsts] > 0) & (self.probabilities[seconds] > 0))
        firsts, seconds = firsts[rows], seconds[rows]
        own, listed = self._own[seconds], self._listed[seconds]
        if len(both := np.flatnonzero((self.counts[firsts] > 0) & (own > 0))):
            model = language_model(self.corpus, order=2)
            found = model.probabilities(self.corpus_ids[firsts[both], None], self.corpus_ids[seconds[both]])
            own[both] = found / (1 - model.unknown_share)
        if self.is_english:
            listed *= english().lift(self._ranks[firsts], self._ranks[seconds])
        links[rows] = np.log((self.weight * own + (1 - self.weight) * listed) / self.probabilities[seconds])
        return links
