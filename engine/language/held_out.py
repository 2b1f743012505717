"""Text that is set aside, to tune a model on or to test it."""

from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.language.predictor import NO_WORD, windows
from firth.engine.language.suffix_search import every_rank, narrowed
from firth.engine.language.training import TrainingText
from firth.engine.work import checkpoint

MOST_HELD_OUT = 200_000  # tokens
_STRETCH = 5_000  # tokens. Shorter ones would be easy to predict from the text around them.


class Split(NamedTuple):
    training: TrainingText
    held_out: Ints  # with NO_WORD wherever the text breaks off

    @property
    def words(self) -> Ints:
        return self.held_out.compress(self.held_out != NO_WORD)

    def histories(self, reach: int) -> Ints:
        """What precedes each of `words`."""
        return windows(self.held_out, reach).compress(self.held_out != NO_WORD, axis=0)

    def known_pairs(self, reach: int) -> tuple[Ints, Ints]:
        """The histories and the words, for those words that the training text has."""
        words = self.words
        starts, stops = narrowed(self.training, *every_rank(self.training, len(words)), 0, words)
        return self.histories(reach)[starts < stops], words[starts < stops]


def split(text: TrainingText, at_end: bool = False) -> Split:
    """Hold out a tenth of a text, in evenly spaced stretches or at its end. No n-gram spans a cut."""
    ids = text.ids()
    checkpoint()
    boundaries = np.flatnonzero(ids == text.boundary)
    tokens = len(ids) - len(boundaries)
    held = min(tokens // 10, MOST_HELD_OUT)
    stretches = 1 if at_end else max(held // _STRETCH, 1)
    stops = np.arange(1, stretches + 1) * tokens // stretches
    cuts = np.column_stack([stops - held // stretches, stops]).ravel()
    cuts += (boundaries - np.arange(len(boundaries))).searchsorted(cuts, "right")  # tokens to positions
    pieces = np.split(ids, cuts)

    def joined(chosen: list[Ints]) -> Ints:
        return np.concatenate([part for piece in chosen for part in (piece, ids[:1])])

    checkpoint()
    held_out = joined(pieces[1::2]).astype(np.int64)
    held_out[held_out == text.boundary] = NO_WORD
    return Split(TrainingText(joined(pieces[::2]), text.boundary), held_out)


def tuning_split(text: TrainingText) -> Split:
    """A model's free parameters are those that would have let the rest of its text predict this part."""
    return text.shared("tuning", lambda: split(text))
