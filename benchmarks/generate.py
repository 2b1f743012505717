"""Make the benchmarks' other corpora from a large one.

usage: python benchmarks/generate.py CORPUS FOLDER [KIND...]

The text is a random walk through the corpus. It follows a passage for a few tokens and then jumps to another
place that has the same word, so it has natural n-grams and no long repeats. Now and then two words are
joined, so that the vocabulary goes on growing.
"""

import sys
from pathlib import Path

import numpy as np

from firth.engine import open_corpus
from firth.engine.kernel import kernel
from firth.engine.work import on_all_cores

JUMP, JOIN = 0.3, 0.004  # chances at each token
TEXT_TOKENS = 40_000
CYRILLIC = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "абцдефгхийклмнопщрстувшжызАБЦДЕФГХИЙКЛМНОПЩРСТУВШЖЫЗ",
)
KINDS = ("tenfold", "billion", "cyrillic", "tiny-files", "one-file", "one-token")


@kernel
def _walk(stream, of_form, ranks, suffixes, pieces, offsets, data, seed, tokens, out):
    np.random.seed(seed)
    size, at = 0, suffixes[np.random.randint(len(suffixes))]
    for _ in range(tokens):
        word, chance = of_form[stream[at]], np.random.random()
        if word == len(ranks) - 1:
            at = suffixes[np.random.randint(len(suffixes))]
        elif chance < JUMP:
            at = suffixes[np.random.randint(ranks[word], ranks[word + 1])]
        for piece in pieces[2 * stream[at] : 2 * stream[at] + (1 if chance < JOIN else 2)]:
            for byte in data[offsets[piece] : offsets[piece + 1] - 1]:
                out[size] = byte
                size += 1
        at += 1
        if size > len(out) // 2:
            break
    return size


class Model:
    def __init__(self, corpus):
        arrays = corpus.index._arrays
        names = "stream word.of_form word.ranks suffixes forms.pieces pieces.offsets pieces.data"
        self._arrays, self.tokens = [arrays[name] for name in names.split()], corpus.tokens

    def text(self, seed, tokens=TEXT_TOKENS):
        out = np.empty(40 * tokens + 200_000, np.uint8)
        return out[: _walk(*self._arrays, seed, tokens, out)].tobytes()

    def write(self, folder, seeds, tokens=TEXT_TOKENS, change=bytes):
        def write_one(seed):
            (part := folder / f"{seed // 1000:03}").mkdir(parents=True, exist_ok=True)
            (part / f"{seed:06}.txt").write_bytes(change(self.text(seed, tokens)))

        on_all_cores(write_one, seeds)


def generate(model, kind, folder):
    """`billion` holds only the texts that `tenfold` lacks, and the two are indexed together."""
    tenfold = 10 * model.tokens // TEXT_TOKENS
    folder.mkdir(parents=True)
    if kind == "tenfold":
        model.write(folder, range(tenfold))
    elif kind == "billion":
        model.write(folder, range(tenfold, 1_010_000_000 // TEXT_TOKENS))
    elif kind == "cyrillic":
        model.write(folder, range(1_000), change=lambda data: data.decode().translate(CYRILLIC).encode())
    elif kind == "tiny-files":
        model.write(folder, range(200_000), tokens=30)
    elif kind == "one-token":
        (folder / "the.txt").write_text("the " * 20_000_000)
    else:
        with (folder / "all.txt").open("wb") as file:
            while file.tell() < 10**9:
                file.write(model.text(file.tell()) + b"\n")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for kind in sys.argv[3:] or KINDS:
        generate(Model(open_corpus(sys.argv[1])), kind, Path(sys.argv[2]) / kind)
