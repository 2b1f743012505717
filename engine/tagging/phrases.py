"""Church's noun-phrase brackets, which follow from the tags alone."""

from typing import Self

import numpy as np

from firth.engine.arrays import Ints, number_pairs
from firth.engine.numbering import Coded
from firth.engine.tagging.counted import CountedTagger
from firth.engine.tagging.decoder import Lattice
from firth.engine.tagging.sentences import Sentences

CHUNKS = ["B", "I", "O"]  # at the beginning of a phrase, inside one, outside
_BEGINS, _INSIDE, _OUTSIDE = range(3)
_LETTERS = {"B": _BEGINS, "B-NP": _BEGINS, "I": _INSIDE, "I-NP": _INSIDE}


class Bracketer:
    """A tagger whose words are tags, and whose tags are those again, each with a chunk letter."""

    def __init__(self, tagger: CountedTagger) -> None:
        self.tagger = tagger
        self._chunks = np.array([CHUNKS.index(state[:1]) for state in tagger.tags], np.uint8)

    @classmethod
    def learn(cls, tags: Sentences, chunks: Coded) -> Self:
        letters = np.array([_LETTERS.get(chunk.upper(), _OUTSIDE) for chunk in chunks.values])[chunks.ids]
        pairs, rows = number_pairs(tags.ids, letters)
        states = [CHUNKS[letter] + tags.words[tag] for tag, letter in pairs.tolist()]
        return cls(CountedTagger.learn(tags, Coded(states, rows)))

    def bracket(self, tags: Sentences) -> Ints:
        """Each word's place in CHUNKS."""
        # A state gives its own tag for certain, so all is up to the grammar. Any may give an unknown tag.
        is_possible = np.array([[state[1:] == tag for state in self.tagger.tags] for tag in tags.words])
        is_possible[~is_possible.any(axis=1)] = self._chunks == self._chunks.max()
        lattice = Lattice.of(is_possible - 1.0, 0.5)
        chunks: Ints = self._chunks[self.tagger.grammar.decode(lattice, tags.ids, tags.offsets)]
        follows_none = np.roll(chunks, 1) == _OUTSIDE
        follows_none[tags.offsets[:-1]] = True
        chunks[(chunks == _INSIDE) & follows_none] = _BEGINS
        return chunks
