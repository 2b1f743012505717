"""The class-based model, Pr(word | class) Pr(class | classes before), alone and mixed with Kneser-Ney."""

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.language.counts import NgramCounts
from firth.engine.language.held_out import tuning_split
from firth.engine.language.kneser_ney import kneser_ney_model
from firth.engine.language.mixing import COUNT_BUCKETS, Opinion, count_buckets, fit_weights, mix_in
from firth.engine.language.predictor import LanguageModel
from firth.engine.language.training import RelabelledText, TrainingText


class ClassModel(LanguageModel):
    """The sequence of classes has a Kneser-Ney model of its own."""

    def __init__(self, text: TrainingText, order: int, classes: int) -> None:
        super().__init__(NgramCounts.of(text, order), order - 1)
        key = f"classes-{classes}"
        labels = text.stored(key, lambda: {"labels": _learn_classes(text, classes)})["labels"]
        words, count = self.counts.levels[0], int(labels.max()) + 1
        # An unknown word has an unknown class, and so has the boundary.
        self._labels = np.where(self.is_known, np.append(labels, count), count)
        self._within_class = np.zeros(len(self._labels))
        own = self._labels[words.keys]
        self._within_class[words.keys] = words.counts / np.bincount(own, words.counts)[own]
        of_classes = text.shared(f"{key}-text", lambda: RelabelledText(text, self._labels, key))
        self._sequence = kneser_ney_model(of_classes, order)

    def among_known(self, histories: Ints, words: Ints) -> Floats:
        of_class = self._sequence.among_known(self._labels[histories], self._labels[words])
        return np.asarray(of_class * self._within_class[words])

    def all_known(self, history: Ints) -> Floats:
        return self._sequence.all_known(self._labels[history]).take(self._labels) * self._within_class


class MixedModel(LanguageModel):
    """The classes count for more when the words of the history are rare."""

    def __init__(self, text: TrainingText, order: int, classes: int) -> None:
        self._words, self._classes = kneser_ney_model(text, order), ClassModel(text, order, classes)
        super().__init__(self._words.counts, order - 1)
        fitted = text.stored(f"mixed-{classes}-{order}", lambda: {"weights": _fit(text, order, classes)})
        self._weights = fitted["weights"]

    def among_known(self, histories: Ints, words: Ints) -> Floats:
        p = self._words.among_known(histories, words)
        of_classes = self._classes.among_known(histories, words)
        mix_in(p, Opinion(np.arange(len(p)), of_classes, _buckets(self.counts, histories)), self._weights)
        return p

    def all_known(self, history: Ints) -> Floats:
        weight = float(self._weights[_buckets(self.counts, history[None])[0]])
        return (1 - weight) * self._words.all_known(history) + weight * self._classes.all_known(history)


def _buckets(counts: NgramCounts, histories: Ints) -> Ints:
    """By how often the last word was seen."""
    if not histories.shape[1]:
        return np.zeros(len(histories), np.int64)
    return count_buckets(counts.frequencies(histories[:, -1:]) + 1)


def _learn_classes(text: TrainingText, classes: int) -> Ints:
    from firth.engine.language.classing import classes_of  # Stored classes need none of what it loads.

    return classes_of(text, classes)


def _fit(text: TrainingText, order: int, classes: int) -> Floats:
    """Classes that had seen the tuning text would be trusted too much, so the rest gets its own."""
    tuning = tuning_split(text)
    histories, words = tuning.known_pairs(order - 1)
    base, other = kneser_ney_model(tuning.training, order), ClassModel(tuning.training, order, classes)
    buckets = _buckets(base.counts, histories)
    opinion = Opinion(np.arange(len(words)), other.probabilities(histories, words), buckets)
    return np.asarray(fit_weights(base.probabilities(histories, words), [opinion], COUNT_BUCKETS)[0])
