"""The models that come with firth: the channel, and English words with their frequencies and company."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.correction.channel import Channel
from firth.engine.errors import InputError
from firth.engine.spelling import END

FORMAT = 1
FOLDER = Path(__file__).with_name("models")
SOUND, NAME, RARE = range(3)  # a word's standing: in dictionaries, there only with a capital, or merely seen
RARITY_STEPS, LIFT_STEPS = 10, 4  # stored values to the nat


def read(name: str) -> dict[str, Ints]:
    try:
        with np.load(FOLDER / name, allow_pickle=False) as stored:
            if stored["format"] == FORMAT:
                return dict(stored)
    except (OSError, ValueError, KeyError, BadZipFile):
        pass
    raise InputError(f"{FOLDER / name} is damaged or belongs to another version; install firth again")


def strings_in(array: Ints) -> list[str]:
    return array.tobytes().decode().split(END)


@cache
def channel() -> Channel:
    stored = read("channel.npz")
    return Channel(
        stored["tables"], list(zip(*map(strings_in, (stored["typed"], stored["meant"])), strict=True))
    )


class English:
    """Words in sorted order. Those whose company is known have a rank, and rank 0 is a sentence's edge."""

    def __init__(self, stored: Mapping[str, Ints]) -> None:
        self.words = strings_in(stored["words"])
        self.probabilities = np.exp(stored["rarity"] / -RARITY_STEPS)
        self.standing = stored["standing"]
        self.ranks = np.full(len(self.words), -1)
        self.ranks[stored["ranked"]] = 1 + np.arange(len(stored["ranked"]))
        self.edge_probability = float(stored["edge"])
        # Each byte of the gaps between pairs is stored apart, which compresses far better.
        self._pairs = np.ascontiguousarray(stored["gaps"].T).view("<u4").ravel().cumsum(dtype=np.int64)
        self._lifts = stored["lifts"]
        self._unseen = np.pad(stored["unseen"] / LIFT_STEPS, ((0, 0), (0, 1)))

    def lift(self, firsts: Ints, seconds: Ints) -> Floats:
        """Pr(second | first) / Pr(second), for ranks. A word without one is -1."""
        keys = np.where(seconds < 0, -1, firsts * (self._unseen.shape[1] - 1) + seconds)
        order = keys.argsort()  # Searches in order stay in the cache.
        rows = np.empty_like(order)
        rows[order] = np.minimum(self._pairs.searchsorted(keys[order]), len(self._pairs) - 1)
        unseen = np.where(firsts < 0, 0, self._unseen[0, firsts] + self._unseen[1, seconds])
        return np.asarray(np.exp(np.where(self._pairs[rows] == keys, self._lifts[rows] / LIFT_STEPS, unseen)))


@cache
def english() -> English:
    return English(read("english.npz"))
