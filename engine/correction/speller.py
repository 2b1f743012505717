"""What can be said of a word without its context: whether it is one, and what else it could be."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Flags, Floats, Ints, distinct
from firth.engine.correction.likeness import revised_costs
from firth.engine.correction.novelty import LetterModel
from firth.engine.correction.search import Effort, Found, Trie
from firth.engine.correction.shipped import SOUND, channel
from firth.engine.correction.vocabulary import NONE, Vocabulary
from firth.engine.language.models import language_model
from firth.engine.spelling import without_accents
from firth.engine.work import Task, on_all_cores, report, watched

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

LOG_ERROR_RATE = np.log(0.02)  # The channel was learnt from misspelt words alone.
PRIOR_WEIGHT = 0.88  # Rare words are misspelt more often than common ones.
FAR = Effort(narrow=8.5, wide=13, margin=6.5, limit=45, space=6.2)  # for what is no word
NEAR = Effort(narrow=9, wide=0, margin=8, limit=8, space=5.5)  # for what may well be right

_BATCH = 200
_VETTED_AT_ONCE = 4_000
_MOST_REMEMBERED = 50_000
_LOG_NEW_WORD = {True: np.log(0.02), False: np.log(0.3)}  # the share of unlisted words, if there is a list
_REPEATED = 0.02  # A typo may be this frequent, against its correction, before its frequency speaks for it.
_RARER = 20  # With no list, only frequency tells a typo from an inflection.


class Speller:
    def __init__(self, corpus: "Corpus") -> None:
        self.vocabulary = words = Vocabulary(corpus)
        self.language = "en" if words.is_english else corpus.index.options.language
        is_part = words.standing == SOUND if words.is_english else words.counts >= 3
        self._trie = Trie(
            words.words, -PRIOR_WEIGHT * words.log_priors[: words.edge], is_part[: words.edge], channel()
        )
        self._remembered: dict[Effort, dict[str, tuple[Ints, Floats]]] = {}
        self._odds = np.where(words.is_listed | (words.counts == 0), -np.inf, np.nan)  # NaN until asked for
        self._odds[words.edge] = -np.inf
        self._meant = np.full(len(self._odds), NONE)
        models = np.flatnonzero((words.is_listed if words.is_english else words.counts)[: words.edge])
        self.letters = LetterModel([words.words[n] for n in models[:: len(models) // 100_000 + 1].tolist()])
        self.search([], FAR)  # Any compiling is done here.
        language_model(corpus, order=2)

    def search(self, forms: Sequence[str], effort: Effort) -> Found:
        batches = [forms[start : start + _BATCH] for start in range(0, max(len(forms), 1), _BATCH)]
        found = on_all_cores(lambda batch: self._trie.search(batch, effort), batches)
        return Found(*map(np.concatenate, zip(*found, strict=True)))

    def candidates(self, forms: Sequence[str], effort: Effort) -> Found:
        """As `search`, without the corpus's own typos, and remembered for the next key."""
        known = self._remembered.setdefault(effort, {})
        if len(known) > _MOST_REMEMBERED:
            known = self._remembered[effort] = {}
        fresh = [form for form in forms if form not in known]
        found = self.search(fresh, effort)
        found.words[self.are_typos(found.words).any(axis=2)] = NONE
        for row, form in enumerate(fresh):
            if not form.isascii():  # A word of another script is no slip for one with none of its letters.
                letters = set(without_accents(form, None))
                texts = (
                    self.vocabulary.text_of(ids) if ids[0] != NONE else ""
                    for ids in found.words[row].tolist()
                )
                found.words[row, [letters.isdisjoint(without_accents(text, None)) for text in texts]] = NONE
        if effort is FAR and self.vocabulary.is_english:
            rows, columns = np.nonzero(found.words[:, :, 0] != NONE)
            meant = list(map(self.vocabulary.text_of, found.words[rows, columns].tolist()))
            found.costs[rows, columns] = revised_costs(fresh, rows, meant, found.costs[rows, columns])
        known.update(zip(fresh, zip(*found, strict=True), strict=True))
        if len(fresh) == len(forms):
            return found
        return Found(*map(np.array, zip(*map(known.__getitem__, forms), strict=True)))

    def are_typos(self, ids: Ints) -> Flags:
        """Which words owe their place in the vocabulary to slips in the corpus."""
        return self.typo_odds(ids)[0] > 0

    def typo_odds(self, ids: Ints) -> tuple[Floats, Ints]:
        """The log odds that each word of the corpus is a slip for a commoner one, and that one."""
        fresh = distinct(ids[np.isnan(self._odds[ids])])
        for start in range(0, len(fresh), _VETTED_AT_ONCE):
            if start:
                report("Looking for the corpus's own typos", start / len(fresh))
            self._vet(fresh[start : start + _VETTED_AT_ONCE])
        return self._odds[ids], self._meant[ids]

    def _vet(self, ids: Ints) -> None:
        words = self.vocabulary
        forms = [words.words[number] for number in ids.tolist()]
        found = self.search(forms, NEAR._replace(limit=12, margin=3, space=np.inf))
        others, counts = found.words[:, :, 0], words.counts[ids]
        if words.is_english:
            is_rival = words.is_listed[others] & ~np.array([[words.is_loan(form)] for form in forms])
        else:
            is_rival = words.counts[others] >= _RARER * counts[:, None]
        scores = np.where(is_rival, LOG_ERROR_RATE - found.costs + words.log_priors[others], -np.inf)
        best = others[np.arange(len(ids)), scores.argmax(axis=1)]
        repetition = np.log1p(counts / (1 + _REPEATED * words.counts[best]))
        as_new_word = _LOG_NEW_WORD[words.is_english] + self.letters.log_probabilities(forms) + repetition
        self._meant[ids], self._odds[ids] = best, scores.max(axis=1) - as_new_word


_made = lru_cache(2)(Speller)
_making = threading.Lock()


def speller_of(corpus: "Corpus") -> Speller:
    """Made once, even if the work that first asked for it is cancelled: each key typed cancels the last."""

    began = monotonic()

    def make() -> Speller:
        with _making, watched(lambda _: None, cancel=threading.Event()):
            return _made(corpus)

    return Task(make).result(lambda: report("Preparing to check spelling", 1 - 1 / (1 + monotonic() - began)))
