"""The English model's reader: it scores each word's tags and head from the sentence around it.

Two layers of bidirectional LSTM, run on many sentences at once. training/network.py defines and trains them.
"""

import threading
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from firth.engine.arrays import Flags, Ints, offsets_of, ranges
from firth.engine.index.strings import Strings
from firth.engine.kernel import rough_kernel
from firth.engine.tagging import features
from firth.engine.tagging.decoder import Lattice
from firth.engine.tagging.sentences import LONGEST, Sentences
from firth.engine.work import checkpoint

Matrix = NDArray[Any]

_BATCH = 5_000  # tokens, whose states stay in the cache
ARC = 32  # the size of the vectors whose product scores a head
_MARGIN = 2.5  # Tags that are less likely than the best by more than this never win.


class Network:
    def __init__(self, weights: Mapping[str, Matrix]) -> None:
        self._weights = weights
        self._scratch = threading.local()

    def _hashes(self, words: Strings) -> Ints:
        return features.word_features(words, self._weights["known"], self._weights["parts"])

    def in_dictionary(self, words: Strings) -> Flags:
        return np.asarray(self._hashes(words)[:, features.PARTS_OF_SPEECH] > 0)

    def _product(self, name: str, inputs: Matrix) -> Matrix:
        """Each thread reuses a layer's memory, since fresh pages cost as much as the multiplying."""
        weight = self._weights[f"{name}.weight"]
        if len(getattr(self._scratch, name, ())) < len(inputs):
            setattr(self._scratch, name, np.empty((len(inputs) + LONGEST, weight.shape[1]), np.float32))
        product: Matrix = np.matmul(inputs, weight, out=getattr(self._scratch, name)[: len(inputs)])
        return product

    def _layer(self, name: str, inputs: Matrix, least: float = -1e30) -> Matrix:
        outputs = self._product(name, inputs)
        _add_bias(outputs, self._weights[f"{name}.bias"], np.float32(least))
        return outputs

    def _remembered(self, name: str, inputs: Matrix, rows: Ints, offsets: Ints) -> Matrix:
        """Each token's states from the left and from the right. The sentences come longest first."""
        loop, lengths = self._weights[f"{name}.loop"], np.diff(offsets)
        size, bias = loop.shape[1], self._weights[f"{name}.bias"]
        states, cells = np.zeros((2, 2, len(lengths), size), np.float32)
        gates = np.zeros((2, len(lengths), 4 * size), np.float32)
        outputs = np.empty((len(rows), 2 * size), np.float32)
        for place, active in enumerate((-lengths).searchsorted(-np.arange(lengths[0])).tolist()):
            if place:
                np.matmul(states[:, :active], loop, out=gates[:, :active])
            _step(inputs, bias, rows, offsets[: active + 1], place, gates, cells, states, outputs)
        return outputs

    def _batches(self, text: Sentences) -> Iterator[tuple[Ints, Ints, Matrix]]:
        """Sentences of like length: their tokens' places in the text, their offsets and the first layer."""
        weights = self._weights
        rows = features.rows_in(weights["features"], self._hashes(text.words))
        words = np.zeros((len(rows) + 1, weights["embedding"].shape[1]), np.float32)
        _embed(rows, weights["embedding"], weights["scales"], words)
        # What depends on a word alone is worked out once for each word.
        inputs, direct = (
            self._product("tag_memory", words),
            self._layer("near", words).reshape(len(words), 3, -1),
        )
        lengths = np.diff(text.offsets)
        order = np.argsort(-lengths, kind="stable")
        ends = lengths[order].cumsum()
        for batch in np.split(order, ends.searchsorted(np.arange(_BATCH, ends[-1], _BATCH))):
            checkpoint()
            places, offsets = ranges(text.offsets[batch], text.offsets[batch + 1]), offsets_of(lengths[batch])
            ids = text.ids.take(places)
            hidden = self._product("hidden", self._remembered("tag_memory", inputs, ids, offsets))
            _add_words(hidden, direct, ids, offsets)
            yield places, offsets, hidden

    def read(self, text: Sentences, parsing: bool) -> tuple[Lattice, Ints, Ints, Ints]:
        """Tags as a lattice, and each token's row in it; if `parsing`, its role and its head's distance."""
        size = len(text.ids)
        lattice = Lattice.empty(size)
        rows, roles, distances = np.empty(size, np.int32), np.zeros(size, np.uint8), np.zeros(size, np.int16)
        done = 0
        for places, offsets, hidden in self._batches(text):
            rows[places] = np.arange(done, done + len(places))
            lattice.fill(done, self._layer("tag", hidden), _MARGIN)
            done += len(places)
            if parsing:
                inputs, ids = self._product("parse_memory", hidden), np.arange(len(places), dtype=np.int32)
                middle = self._layer(
                    "middle", self._remembered("parse_memory", inputs, ids, offsets), least=0
                )
                scores = self._layer("arc", middle)
                _attach(scores, offsets, self._weights["distance"], places, roles, distances)
        return lattice, rows, roles, distances


@rough_kernel
def _embed(rows: Ints, embedding: Matrix, scales: Matrix, words: Matrix) -> None:
    for word in range(len(rows)):
        for row in rows[word]:
            for n in range(words.shape[1]):
                words[word, n] += scales[row] * np.float32(embedding[row, n])


@rough_kernel
def _add_bias(outputs: Matrix, bias: Matrix, least: Any) -> None:
    for row in range(len(outputs)):
        for n in range(len(bias)):
            outputs[row, n] = max(outputs[row, n] + bias[n], least)


@rough_kernel
def _add_words(hidden: Matrix, direct: Matrix, ids: Ints, offsets: Ints) -> None:
    """Add what the word and its two neighbours say, and rectify. The last row of `direct` is for no word."""
    words = np.empty(hidden.shape[1], np.float32)
    for sentence in range(len(offsets) - 1):
        for token in range(offsets[sentence], offsets[sentence + 1]):
            before = ids[token - 1] if token > offsets[sentence] else len(direct) - 1
            after = ids[token + 1] if token + 1 < offsets[sentence + 1] else len(direct) - 1
            own = ids[token]
            for n in range(len(words)):
                words[n] = direct[before, 0, n] + direct[own, 1, n] + direct[after, 2, n]
            for n in range(len(words)):
                hidden[token, n] = max(hidden[token, n] + words[n], np.float32(0))


@rough_kernel
def _tanh(x: Any) -> Any:
    """A Padé approximant, within 0.0001, that the compiler can run on many numbers at once."""
    x = min(max(x, np.float32(-4.97)), np.float32(4.97))
    square = x * x
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (
        np.float32(62370) + square * (np.float32(3150) + np.float32(28) * square)
    )
    return x * above / below


@rough_kernel
def _step(
    inputs: Matrix,
    bias: Matrix,
    rows: Ints,
    offsets: Ints,
    place: int,
    gates: Matrix,
    cells: Matrix,
    states: Matrix,
    outputs: Matrix,
) -> None:
    """Read one more word from each end of each sentence.

    The gates are first copied into four flat rows, and indexes are unsigned, so that the loops vectorise.
    """
    size, count, half = np.uint64(states.shape[2]), len(offsets) - 1, np.float32(0.5)
    sums = np.empty((4, count * states.shape[2]), np.float32)
    for way in range(2):
        tokens = offsets[1:] - 1 - place if way else offsets[:-1] + place
        for sentence in range(count):
            row, first = rows[tokens[sentence]], np.uint64(sentence) * size
            for gate in range(4):
                looped, given = np.uint64(gate) * size, np.uint64(4 * way + gate) * size
                for n in range(size):
                    sums[gate, first + n] = (
                        gates[way, sentence, looped + n] + inputs[row, given + n] + bias[given + n]
                    )
        cell, state = cells[way].reshape(-1), states[way].reshape(-1)
        for n in range(sums.shape[1]):
            # The weights of the sigmoids come halved, which makes each a shifted tanh.
            taken, kept = half + half * _tanh(sums[0, n]), half + half * _tanh(sums[1, n])
            cell[n] = kept * cell[n] + taken * _tanh(sums[2, n])
            state[n] = (half + half * _tanh(sums[3, n])) * _tanh(cell[n])
        for sentence in range(count):
            for n in range(size):
                outputs[tokens[sentence], np.uint64(way) * size + n] = states[way, sentence, n]


@rough_kernel
def _attach(
    scores: Matrix, offsets: Ints, nearness: Matrix, places: Ints, roles: Ints, distances: Ints
) -> None:
    """A row of scores has a vector as a dependent, one as a head, and then a score for each role."""
    reach = len(nearness) // 2
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for token in range(start, stop):
            role = scores[token, 2 * ARC :].argmax()
            if not role:
                continue
            best, found = np.float32(-1e30), token
            for head in range(max(start, token - 2 * reach), min(stop, token + 2 * reach)):
                score = nearness[min(max(head - token, -reach), reach) + reach]
                for n in range(ARC):
                    score += scores[token, n] * scores[head, ARC + n]
                if score > best:
                    best, found = score, head
            if found != token:
                roles[places[token]], distances[places[token]] = role, found - token
