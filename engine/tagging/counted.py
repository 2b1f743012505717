"""Church's tagger: a dictionary and a grammar, both counted in tagged text."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from firth.engine.arrays import Floats, Ints, number_pairs, offsets_of, ranges, tally
from firth.engine.errors import UsageError
from firth.engine.index.strings import Strings
from firth.engine.numbering import Coded
from firth.engine.tagging.decoder import WIDEST, Grammar, Lattice
from firth.engine.tagging.sentences import Sentences

MOST_TAGS = 3_000
_RARE = 10  # Words that are seen no more often than this stand in for the unknown ones.
_LONGEST_ENDING = 6
_ENDING_DOUBT, _SMALL_DOUBT, _WORD_DOUBT = 2.0, 0.4, 0.35  # the tokens that a vaguer estimate is worth
_MARGIN = 7.0
_CELLS = 2_000_000  # of probabilities, at a time

Alternatives = Sequence[tuple[str, float]]


class _Tallies:
    """For each of some keys, how often it had each tag."""

    def __init__(self, keys: Coded, tags: Ints, counts: Ints) -> None:
        pairs, rows = number_pairs(keys.ids, tags)
        self._numbers = {key: number for number, key in enumerate(keys.values)}
        self._offsets = offsets_of(np.bincount(pairs[:, 0], minlength=len(keys.values) + 1))
        self._tags, self._counts = pairs[:, 1], np.bincount(rows, counts)

    def of(self, keys: Sequence[str], size: int) -> Floats:
        unseen = len(self._offsets) - 2
        numbers = np.fromiter(map(self._numbers.get, keys, repeat(unseen)), np.int64, len(keys))
        starts, stops = self._offsets[numbers], self._offsets[numbers + 1]
        counts, cells = np.zeros((len(keys), size)), ranges(starts, stops)
        counts[np.arange(len(keys)).repeat(stops - starts), self._tags[cells]] = self._counts[cells]
        return counts


def _endings(words: Sequence[str]) -> list[list[str]]:
    """For each length from 0, each word's ending with the kind of word that it is."""
    kinds = [
        ("A" if word[:1].isupper() else "a" if word[:1].isalpha() else "0" if word[:1].isdigit() else ".")
        + "- "["-" not in word]
        for word in words
    ]
    return [
        [kind + f" {word}"[-size:] if size else kind for kind, word in zip(kinds, words, strict=True)]
        for size in range(_LONGEST_ENDING + 1)
    ]


def _refined(vague: Floats, counts: Floats, doubt: float) -> Floats:
    return np.asarray((counts + doubt * vague) / (counts.sum(axis=1, keepdims=True) + doubt))


class CountedTagger:
    def __init__(self, words: Strings, tags: Strings, entries: Ints, trigrams: Ints) -> None:
        """`entries` has rows of word, tag and count; `trigrams` of three tags and a count."""
        self.words, self.tags, self.entries, self.trigrams = words, list(tags), entries, trigrams

    @classmethod
    def learn(cls, text: Sentences, tags: Coded) -> Self:
        edge = len(tags.values)
        if edge > MOST_TAGS:
            raise UsageError(f"a tagger has at most {MOST_TAGS:,} tags, and this corpus has {edge:,}")
        pairs, rows = number_pairs(text.ids, tags.ids)
        padded = np.insert(tags.ids.astype(np.int64), text.offsets.repeat(2), edge)
        packed = padded[:-2] << 32 | padded[1:-1] << 16 | padded[2:]
        seen, counts = tally(packed[(padded[1:-1] != edge) | (padded[2:] != edge)])
        trigrams = np.stack([seen >> 32, seen >> 16 & 0xFFFF, seen & 0xFFFF, counts], axis=1)
        entries = np.column_stack([pairs, np.bincount(rows)])
        return cls(text.words, Strings.of(tags.values), entries.astype(np.int32), trigrams.astype(np.int32))

    @classmethod
    def load(cls, arrays: Mapping[str, Ints], name: str) -> Self:
        """Raises ValueError for numbers that would lead the decoder outside its tables."""
        words, tags = (Strings.of(list(Strings.load(arrays, f"{name}.{part}"))) for part in ("words", "tags"))
        entries, trigrams = (arrays[f"{name}.{part}"].astype(np.int32, casting="equiv") for part in _COUNTS)
        for table, limits in ((entries, [len(words), len(tags)]), (trigrams, [len(tags) + 1] * 3)):
            if table.shape[1:] != (len(limits) + 1,) or table.min() < 0 or (table[:, :-1] >= limits).any():
                raise ValueError(name)
        if len(tags) > MOST_TAGS:
            raise ValueError(name)
        return cls(words, tags, entries, trigrams)

    def arrays(self, name: str) -> dict[str, Ints]:
        own = {f"{name}.{part}": getattr(self, part) for part in _COUNTS}
        return own | self.words.arrays(f"{name}.words") | Strings.of(self.tags).arrays(f"{name}.tags")

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar(self.trigrams, len(self.tags))

    @cached_property
    def _by_word(self) -> _Tallies:
        return _Tallies(Coded(list(self.words), self.entries[:, 0]), self.entries[:, 1], self.entries[:, 2])

    @cached_property
    def _by_ending(self) -> _Tallies:
        words, tags, counts = self.entries.T
        is_rare = np.bincount(words, counts)[words] <= _RARE
        keys = Coded.of([key for keys in _endings(self.words.take(words[is_rare])) for key in keys])
        return _Tallies(keys, np.tile(tags[is_rare], _LONGEST_ENDING + 1), np.ones(len(keys.ids)))

    def frequencies(self, words: Sequence[str]) -> Floats:
        return np.asarray(self._by_word.of(words, len(self.tags)).sum(axis=1))

    def dictionary(self, words: Sequence[str], open_sentences: bool = False) -> Floats:
        """Pr(tag | word), a row a word. Its ending and its form in small letters speak for a rare word."""
        size, priors = len(self.tags), self.grammar.priors[:-1]
        own, small = self._by_word.of(words, size), self._by_word.of([word.lower() for word in words], size)
        small[[word == word.lower() for word in words]] = 0
        if open_sentences:  # where a capital says nothing
            own, small = own + small, np.zeros_like(small)
        probabilities = _refined(np.zeros_like(own), own, 1e-9)
        rare = np.flatnonzero(own.sum(axis=1) <= 3 * _RARE)
        guesses = np.tile(priors / priors.sum(), (len(rare), 1))
        for endings in _endings([words[number] for number in rare.tolist()]):
            guesses = _refined(guesses, self._by_ending.of(endings, size), _ENDING_DOUBT)
        small = small[rare] / np.maximum(small[rare].sum(axis=1, keepdims=True), 1)
        probabilities[rare] = _refined(_refined(guesses, small, _SMALL_DOUBT), own[rare], _WORD_DOUBT)
        return probabilities

    def _lattice(self, words: Sequence[str], open_sentences: bool) -> Lattice:
        probabilities = self.dictionary(words, open_sentences)
        lattice = Lattice.of(np.log(probabilities + 1e-30), _MARGIN)
        # Pr(word | tag) is Pr(tag | word) / Pr(tag), but for a factor that no tag changes.
        lattice.scores[:] -= np.log(self.grammar.priors).take(lattice.tags, mode="clip")
        return lattice

    def tag(self, text: Sentences) -> Ints:
        openers, opener_rows = np.unique(text.ids[text.offsets[:-1]], return_inverse=True)
        step = _CELLS // len(self.tags)
        pieces = [
            self._lattice(words[start : start + step], open_sentences)
            for words, open_sentences in ((list(text.words), False), (text.words.take(openers), True))
            for start in range(0, len(words), step)
        ]
        rows = text.ids.copy()
        rows[text.offsets[:-1]] = len(text.words) + opener_rows
        lattice = Lattice(*map(np.concatenate, zip(*pieces, strict=True)))
        return self.grammar.decode(lattice, rows, text.offsets)

    def choose(self, sentence: Sequence[Alternatives]) -> list[tuple[str, str]]:
        """The best word and tag for each place, from words with weights, as a character reader gives them."""
        if not all(choices and min(weight for _, weight in choices) > 0 for choices in sentence):
            raise UsageError("each place needs at least one word, and each word a weight above 0")
        size, priors = len(self.tags), self.grammar.priors[:-1]
        places = []
        for place, choices in enumerate(sentence):
            words = [word for word, _ in choices]
            shares = (self.frequencies(words) + 0.5) * [weight for _, weight in choices]
            joint = self.dictionary(words, open_sentences=not place) * shares[:, None] / priors
            places.append(Lattice.of(np.log(joint.reshape(1, -1) + 1e-30), 2 * _MARGIN))
        if not places:
            return []
        sizes, cells, scores = map(np.concatenate, zip(*places, strict=True))
        rows, offsets = np.arange(len(places)), Sentences.of([[""] * len(places)]).offsets
        best = cells.take(
            rows * WIDEST + self.grammar.choose(Lattice(sizes, cells % size, scores), rows, offsets)
        )
        return [
            (sentence[n][cell // size][0], self.tags[cell % size]) for n, cell in enumerate(best.tolist())
        ]


_COUNTS = ("entries", "trigrams")
