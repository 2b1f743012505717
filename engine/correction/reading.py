"""A text, read by the noisy channel: every word against what else could have been meant there."""

from collections.abc import Container
from functools import cached_property
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Flags, Floats, Ints
from firth.engine.correction.prose import CAPITAL, HYPHEN, SMALL, SPACE, STOP, UPPER, words_of, written_like
from firth.engine.correction.search import MOST_FOUND, MOST_PARTS
from firth.engine.correction.shipped import NAME, SOUND
from firth.engine.correction.speller import FAR, LOG_ERROR_RATE, NEAR, PRIOR_WEIGHT, Speller
from firth.engine.correction.vocabulary import NONE

# Each word has a row of hypotheses: the candidates, then joined to the next word, then as written.
_JOINED, _WRITTEN = MOST_FOUND, MOST_FOUND + 1
_STRAY_SPACE = 5.0  # its cost
_COMPOUND_ODDS = 3.5  # Two real words are seldom joined: per cent and any more are the writer's choice.
_REAL_WORD_CONTEXT = 3.0  # how strongly its neighbours must prefer another word before a real one is flagged
# The next three are logarithms of priors, with an entry for each way of writing a word.
_UNLISTED = np.array([-7, -12, -1, -1])  # of a word that is on no list
_SUSPICION = np.array([[4, 4, 0, 0], [5.5, 1, 0, 0], [3.5, 3.5, 0, 0]])  # of a word as written, by standing
_NAME_BONUS = np.log([1, 1, 20, 5])  # given to a name


class Factors(NamedTuple):
    """Weighted natural logarithms, whose sum ranks a correction."""

    channel: float  # Pr(what was typed | it)
    prior: float  # Pr(it)
    left: float  # Pr(it | the word before) / Pr(it)
    right: float  # Pr(the word after | it) / Pr(the word after)


class Suggestion(NamedTuple):
    word: str
    probability: float
    stop: int  # of the text that it replaces, which may take in the next word
    factors: Factors
    is_as_written: bool


WEIGHTS = Factors(1, PRIOR_WEIGHT, 0.68, 0.68)  # fitted to held-out typos


class Reading:
    def __init__(self, speller: Speller, text: str, personal: Container[str] = ()) -> None:
        self.text = text
        self._speller, self._vocabulary = speller, speller.vocabulary
        *self.words, end = words_of(text, self._vocabulary.ids, speller.language)
        self._forms = [word.form for word in self.words]
        self._cases = np.array([word.case for word in self.words], np.int64)
        self._gaps = np.array([word.gap for word in [*self.words, end]])
        self._ids = self._vocabulary.ids_of(self._forms)
        self._ids[speller.are_typos(self._ids)] = NONE
        self._is_sound = self._sound_words()

        shape = len(self.words), _WRITTEN + 1
        self._parts = np.full((*shape, MOST_PARTS), NONE)
        self._factors = np.zeros((*shape, len(WEIGHTS)))
        self._propose()
        joins = self._propose_joins()
        self._add_context()
        self._scores = self._weighed(joins[self._gaps[joins + 1] == SPACE])
        self._is_doubtful = self._judge(personal, joins[self._gaps[joins + 1] == HYPHEN])
        self.doubts: list[int] = np.flatnonzero(self._is_doubtful).tolist()

    def _sound_words(self) -> Flags:
        """Those that only their context can speak against."""
        standing, is_known = self._vocabulary.standing[self._ids], self._ids != NONE
        is_unlisted = ~self._vocabulary.is_listed[self._ids]
        return np.asarray(is_known & (is_unlisted | (standing == SOUND) | (self._cases >= CAPITAL)))

    def _propose(self) -> None:
        vocabulary, is_unknown = self._vocabulary, self._ids == NONE
        for effort, is_chosen in ((FAR, ~self._is_sound), (NEAR, self._is_sound)):
            rows = np.flatnonzero(is_chosen)
            numbers: dict[str, int] = {}
            types = [numbers.setdefault(self._forms[row], len(numbers)) for row in rows.tolist()]
            found = self._speller.candidates(list(numbers), effort)
            self._parts[rows, :MOST_FOUND] = found.words[types]
            self._factors[rows, :MOST_FOUND, 0] = LOG_ERROR_RATE - found.costs[types]
        self._parts[:, _WRITTEN, 0] = self._ids
        self._is_possible = self._parts[:, :, 0] != NONE
        self._is_possible[:, _WRITTEN] = True
        firsts = self._parts[:, :, 0]
        is_name = vocabulary.standing[firsts] == NAME
        self._factors[:, :, 1] = vocabulary.log_priors[firsts] + is_name * _NAME_BONUS[self._cases, None]
        suspicion = _SUSPICION[vocabulary.standing[self._ids], self._cases] * ~is_unknown
        self._factors[:, _WRITTEN, 0] = -PRIOR_WEIGHT * suspicion  # The prior stays the word's frequency.
        if len(rows := np.flatnonzero(is_unknown)):
            spellings = self._speller.letters.log_probabilities([self._forms[row] for row in rows.tolist()])
            self._factors[rows, _WRITTEN, 1] = _UNLISTED[self._cases[rows]] + spellings
        for part in range(1, MOST_PARTS):
            rows, columns = np.nonzero(self._is_possible & (self._parts[:, :, part] != NONE))
            before, word = self._parts[rows, columns, part - 1], self._parts[rows, columns, part]
            self._factors[rows, columns, 1] += vocabulary.log_priors[word] + vocabulary.links(before, word)

    def _propose_joins(self) -> Ints:
        """The words that make another with the next."""
        rows = np.flatnonzero(np.isin(self._gaps[1:-1], (SPACE, HYPHEN)))
        ids = self._vocabulary.ids_of([self._forms[row] + self._forms[row + 1] for row in rows.tolist()])
        is_word = (ids != NONE) & ~self._speller.are_typos(ids)
        rows, ids = rows[is_word], ids[is_word]
        self._parts[rows, _JOINED, 0] = ids
        self._is_possible[rows, _JOINED] = self._gaps[rows + 1] == SPACE
        self._factors[rows, _JOINED, 0] = LOG_ERROR_RATE - _STRAY_SPACE
        self._factors[rows, _JOINED, 1] = self._vocabulary.log_priors[ids]
        return np.asarray(rows)

    def _add_context(self) -> None:
        # A neighbour that is itself misspelt counts as its likeliest correction.
        is_typo = (self._ids == NONE) & (self._cases == SMALL) & self._is_possible[:, 0]
        self._taken = np.where(is_typo & (self._parts[:, 0, 1] == NONE), self._parts[:, 0, 0], self._ids)
        across = [self._gaps == SPACE, self._gaps == STOP]
        before = np.select(across, [np.append(NONE, self._taken), self._vocabulary.edge], NONE)
        after = np.select(across, [np.append(self._taken, NONE), self._vocabulary.edge], NONE)
        rows, columns = np.nonzero(self._is_possible)
        parts = self._parts[rows, columns]
        lasts = parts[np.arange(len(parts)), np.count_nonzero(parts[:, 1:] != NONE, axis=1)]
        self._factors[rows, columns, 2] = self._vocabulary.links(before[rows], parts[:, 0])
        self._factors[rows, columns, 3] = self._vocabulary.links(
            lasts, after[rows + 1 + (columns == _JOINED)]
        )

    def _weighed(self, joins: Ints) -> Floats:
        # A joined word explains the next one too, which the other hypotheses leave to be explained.
        following = np.where(
            self._is_possible[joins + 1], (self._factors[joins + 1] * WEIGHTS).sum(axis=2), -np.inf
        )
        shared = self._vocabulary.links(self._taken[joins], self._taken[joins + 1])
        self._factors *= WEIGHTS
        self._factors[joins, _JOINED, 1] -= (
            np.delete(following, _JOINED, axis=1).max(axis=1) - WEIGHTS.left * shared
        )
        return np.where(self._is_possible, self._factors.sum(axis=2), -np.inf)

    def _judge(self, personal: Container[str], hyphenated: Ints) -> Flags:
        rows, best = np.arange(len(self.words)), self._scores[:, :_WRITTEN].argmax(axis=1)
        odds = self._scores[rows, best] - self._scores[:, _WRITTEN]
        context = (self._factors[rows, best, 2:] - self._factors[:, _WRITTEN, 2:]).sum(axis=1)
        is_join = (best == _JOINED) & self._is_possible[:, _JOINED]
        is_sound = self._is_sound & ~(is_join & ~np.append(self._is_sound, True)[1:])
        is_against = np.where(is_join, odds > _COMPOUND_ODDS, context > _REAL_WORD_CONTEXT)
        is_against &= self._cases < CAPITAL
        is_doubtful: Flags = (odds > 0) & (is_against | ~is_sound)
        is_doubtful |= (self._ids == NONE) & (self._cases == SMALL)
        is_doubtful[hyphenated] = is_doubtful[hyphenated + 1] = False  # to-morrow, co-operate
        for row in np.flatnonzero(is_doubtful).tolist():
            forms = self._forms[row : row + 1 + is_join[row]]
            is_short = len(forms[0]) < (5 if self._cases[row] == UPPER else 2) and not is_join[row]
            if is_short or any(form in personal for form in forms) or self._vocabulary.accepts(forms[0]):
                is_doubtful[row] = False
        self._is_split = is_doubtful & is_join
        is_doubtful[1:] &= ~self._is_split[:-1]
        return is_doubtful

    def stop_of(self, number: int) -> int:
        """Where a word ends, or the next if the two are taken for one."""
        return self.words[number + bool(self._is_split[number])].stop

    def is_doubtful(self, number: int) -> bool:
        return bool(self._is_doubtful[number])

    @cached_property
    def _ranking(self) -> tuple[Ints, Floats]:
        """For each word, its hypotheses in order, and their probabilities."""
        scores = self._scores.copy()
        scores[self._is_doubtful & (self._ids == NONE), _WRITTEN] = -np.inf
        scores[self._is_split, :_JOINED] = -np.inf
        order = np.argsort(-scores, axis=1)
        scores = np.take_along_axis(scores, order, axis=1)
        p = np.exp(scores - np.nan_to_num(scores[:, :1], neginf=0))
        return order, p / np.maximum(p.sum(axis=1, keepdims=True), 1)

    def suggestions(self, number: int, most: int) -> list[Suggestion]:
        """The best readings of a word. One that is, or may be, a word is among them itself."""
        columns, probabilities = (values[number, :most].tolist() for values in self._ranking)
        suggestions = []
        for column, probability in zip(columns, probabilities, strict=True):
            if not probability:
                break
            stop = self.words[number + (column == _JOINED)].stop
            word = self.text[self.words[number].start : stop]
            if column != _WRITTEN:
                meant = self._vocabulary.text_of(self._parts[number, column].tolist())
                word = written_like(meant, word, self._speller.language)
            factors = Factors(*self._factors[number, column].tolist())
            suggestions.append(Suggestion(word, probability, stop, factors, column == _WRITTEN))
        return suggestions
