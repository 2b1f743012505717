"""Word classes from the classes of their neighbours: the exchange algorithm, with spelling as a prior.

Two contexts are of one class if their neighbours are, so the classes of one round define the contexts of
the next. Each word moves to the class under which the text is likeliest, in the model
Pr(class | class before) Pr(word | class).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.contexts.clustering import sums_by
from firth.engine.contexts.neighbours import Neighbours
from firth.engine.contexts.windows import blocks
from firth.engine.index.index import Index
from firth.engine.kernel import kernel
from firth.engine.work import checkpoint

_DAMPING = 0.85  # the power to which counts are raised, so that a few fixed phrases do not decide
_TRAIT_WEIGHTS = np.array([5.0, 1.5, 1.0, 0.5])  # the shape, and the last one, two and three letters
# Each class is taken to have this many words of average spelling, or small ones would draw in oddities.
_SMOOTHING = 100
_OPENNESS = 1.5  # the pull of a class that has many words
_FINE_ROUNDS, _FINAL_ROUNDS = 6, 4
_FINE_WORDS = 60_000  # Rarer words wait for the final rounds.
_STEPS = 1 << 20  # between checks for cancelling


class _Model(NamedTuple):
    pairs: Ints  # how often each class follows each
    terms: Ints  # x log x of those
    masses: Ints  # the pairs that each class is in
    members: Ints  # its words
    having: Ints  # for each trait, the words of each class that have it


@kernel
def _x_log_x(x: float) -> float:
    return float(x * np.log(x)) if x > 1e-6 else 0.0


@kernel
def _count(word: int, label: int, sign: int, around: Ints, own: float, traits: Ints, model: _Model) -> None:
    """Add a word to a class, or take it out. `around` has its neighbours' classes, and `own` its repeats."""
    pairs, terms, masses, members, having = model
    pairs[label, label] += sign * own
    masses[label] += sign * 2 * own
    for other in range(len(pairs)):
        if around[0, other] or around[1, other] or other == label:
            pairs[other, label] += sign * around[0, other]
            pairs[label, other] += sign * around[1, other]
            masses[label] += sign * (around[0, other] + around[1, other])
            terms[other, label] = _x_log_x(pairs[other, label])
            terms[label, other] = _x_log_x(pairs[label, other])
    members[label] += sign
    for trait in traits[word]:
        having[trait, label] += sign


@kernel
def _exchange(
    words: Ints,
    labels: Ints,
    sides: tuple[tuple[Ints, Ints, Ints], ...],
    traits: Ints,
    trust: float,
    model: _Model,
) -> None:
    """Move each word to its best class. The last label is for the edges of texts and for unclassed words."""
    pairs, terms, masses, members, having = model
    count = len(pairs) - 1
    around, gains = np.zeros((2, count + 1)), np.zeros(count)
    for word in words:
        around.fill(0)
        own = mass = 0.0
        for side in range(2):
            offsets, others, counts = sides[side]
            for entry in range(offsets[word], offsets[word + 1]):
                mass += counts[entry]
                if others[entry] == word:
                    own += counts[entry] / 2
                else:
                    around[side, labels[others[entry]]] += counts[entry]
        _count(word, labels[word], -1, around, own, traits, model)
        for label in range(count):
            inner, before, after = pairs[label, label], around[0, label], around[1, label]
            gain = _x_log_x(masses[label]) - _x_log_x(masses[label] + mass)
            if own or (before and after):  # The loop below counts the two sides of this cell apart.
                gain += _x_log_x(inner + before + after + own) + terms[label, label]
                gain -= _x_log_x(inner + before) + _x_log_x(inner + after)
            prior = _OPENNESS * np.log(members[label] + 0.5)
            for n, trait in enumerate(traits[word]):
                prior += _TRAIT_WEIGHTS[n] * np.log(having[trait, label] / (members[label] + _SMOOTHING))
            gains[label] = gain + trust * prior
        for other in range(count + 1):
            for label in range(count if around[0, other] else 0):
                gains[label] += _x_log_x(pairs[other, label] + around[0, other]) - terms[other, label]
            for label in range(count if around[1, other] else 0):
                gains[label] += _x_log_x(pairs[label, other] + around[1, other]) - terms[label, other]
        labels[word] = gains.argmax()
        _count(word, labels[word], 1, around, own, traits, model)


def class_pairs(neighbours: Neighbours, labels: Ints, count: int) -> Ints:
    """How often each class follows each other. `labels` has one for the edges of texts too."""
    after, pairs = neighbours.after, np.zeros(count * count)
    firsts = labels.repeat(np.diff(after.offsets))
    for start in range(0, len(firsts), _STEPS):
        checkpoint()
        block = slice(start, start + _STEPS)
        pairs += np.bincount(
            firsts[block] * count + labels[after.columns[block]], after.values[block], count**2
        )
    return pairs.reshape(count, count)


def apartness(pairs: Ints) -> Ints:
    """From 0 to 2 for each two classes: the squared Hellinger distances of what precedes and follows."""
    roots = [np.sqrt(side / np.maximum(side.sum(axis=1, keepdims=True), 1e-9)) for side in (pairs, pairs.T)]
    return np.asarray(np.clip(2 - sum(root @ root.T for root in roots), 0, 2))


def _traits(index: Index) -> Ints:
    """For each word, numbers for its shape and its endings. No two columns share a number."""
    lexicon, cased = index.words.lexicon, index.cased_words
    is_capital = np.array([*(word[:1].isupper() for word in cased.lexicon.strings), False])
    capitals, seen = np.zeros((2, len(lexicon) + 1))
    for block in blocks(len(index.text), "Reading spellings", 1 << 22):
        ids = index.words.between(block.start, block.stop)
        # A capital that starts a sentence, or follows punctuation, says little.
        weights = np.where(np.roll(ids, 1) < lexicon.first_word, 0.1, 1)
        first, stop = index.sentences.searchsorted(np.array([block.start, block.stop], index.sentences.dtype))
        weights[index.sentences[first:stop] - block.start] = 0.1
        seen += np.bincount(ids, weights, len(seen))
        capitals += np.bincount(ids, weights * is_capital[cased.between(block.start, block.stop)], len(seen))
    is_name = (capitals > (seen + 0.1) / 2).tolist()
    numbers: dict[tuple[int, str], int] = {}
    traits = np.empty((len(lexicon), len(_TRAIT_WEIGHTS)), np.int32)
    for block in blocks(len(lexicon), "Reading spellings"):
        ids = np.arange(block.start, block.stop)
        for n, word in zip(ids.tolist(), lexicon.strings.take(ids), strict=True):
            shape = "9" if word[:1].isdigit() else "A" if is_name[n] else "-" if "-" in word else "a"
            endings = [word[-size:] if len(word) > size + 1 else "" for size in (1, 2, 3)]
            found = enumerate(["." if n < lexicon.first_word else shape, *endings])
            traits[n] = [numbers.setdefault(trait, len(numbers)) for trait in found]
    return traits


class _Exchange:
    def __init__(self, index: Index, neighbours: Neighbours) -> None:
        self._neighbours = Neighbours(*(side._replace(values=side.values**_DAMPING) for side in neighbours))
        self._traits = _traits(index)
        self._commonness = np.bincount(self._traits.ravel()) / len(self._traits)

    def round(self, labels: Ints, count: int, words: Ints, trust: float, stage: str) -> Ints:
        """New labels. `trust` is how much spelling counts."""
        labels, size = labels.astype(np.int32), count + 1
        pairs = class_pairs(self._neighbours, labels, size)
        cells = self._traits.astype(np.int64) * size + labels[:-1, None]
        having = np.bincount(cells.ravel(), minlength=len(self._commonness) * size).reshape(-1, size)
        model = _Model(
            pairs,
            pairs * np.log(np.maximum(pairs, 1e-9)),
            pairs.sum(axis=0) + pairs.sum(axis=1),
            np.bincount(labels[:-1], minlength=size),
            having + _SMOOTHING * self._commonness[:, None],
        )
        sides = tuple(side[:3] for side in self._neighbours)
        for block in blocks(len(words), stage, max(8 * _STEPS // size**2, 100)):
            _exchange(words[block], labels, sides, self._traits, float(trust), model)
        return labels

    def merged(self, labels: Ints, count: int, wanted: int, f: Ints) -> Ints:
        """Ward's method on the classes themselves: those with the most alike company are joined."""
        pairs, masses = (
            class_pairs(self._neighbours, labels, count + 1),
            np.bincount(labels[:-1], f, count + 1),
        )
        for left in range(count, wanted, -1):
            checkpoint()
            loss = apartness(pairs) * masses * masses[:, None] / (masses + masses[:, None] + 1e-9)
            loss[np.tril_indices(left + 1)] = np.inf
            kept, gone = divmod(int(loss[:left, :left].argmin()), left)
            new = np.insert(np.arange(left), gone, kept)
            pairs = sums_by(new, sums_by(new, pairs, left).T, left).T
            labels, masses = new[labels], np.bincount(new, masses)
        return labels


def rounds(index: Index, neighbours: Neighbours, f: Ints, wanted: int) -> Iterator[Ints]:
    """The words' labels at the start and after each round.

    Twice as many classes as are wanted are found first and then merged, which escapes poor local optima.
    """
    exchange, by_frequency = _Exchange(index, neighbours), np.argsort(-f, kind="stable")
    count, common = min(2 * wanted, len(f)), by_frequency[:_FINE_WORDS]
    labels = np.full(len(f) + 1, count)
    labels[common] = np.minimum(np.arange(len(common)), count - 1)
    yield labels[:-1]
    for number in range(total := _FINE_ROUNDS + _FINAL_ROUNDS):
        if number == _FINE_ROUNDS and count > wanted:
            labels, count = exchange.merged(labels, count, wanted, f), wanted
        words = common if number < _FINE_ROUNDS else by_frequency
        stage = f"Classing words, round {number + 1} of {total}"
        labels = exchange.round(labels, count, words, min(number / 3, 1), stage)
        yield labels[:-1]
