import io
from collections import Counter

import numpy as np
from helpers import as_texts, documents
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image


def ngrams_by_place(token_lists, n):
    """A boundary takes a place before each text."""
    tokens = [word and word.lower() for words in token_lists for word in [None, *words]]
    return [
        None if None in (gram := tuple(tokens[p : p + n])) or len(gram) < n else gram
        for p in range(len(tokens))
    ]


@given(documents, documents, st.integers(2, 3), st.sampled_from(["self", "two corpora", "two subcorpora"]))
def test_every_cell_against_comparing_all_pairs(corpus, first, second, n, kind):
    second = first if kind == "self" else second
    if kind == "two subcorpora":
        named = {
            f"{side}/{d}.txt": t
            for side, lists in zip("ab", (first, second), strict=True)
            for d, t in enumerate(as_texts(lists))
        }
        plot = corpus(named | {"c/0.txt": "a b a b"}).dotplot(n=n, across="folder=a", down="folder=b")
    else:
        plot = corpus(*as_texts(first)).dotplot(corpus(*as_texts(second)) if kind != "self" else None, n=n)
    xs, ys = ngrams_by_place(first, n), ngrams_by_place(second, n)
    f = Counter(xs if kind == "self" else xs + ys)
    expected = np.array([[1 / f[x] if x and x == y else 0 for x in xs] for y in ys])
    if kind == "self":
        np.fill_diagonal(expected, 0)
    assert np.allclose(plot.whole.weights, expected)
    assert np.allclose(plot.picture((1, len(xs)), (0, 2)).weights, expected[:2, 1:])


def test_two_editions_give_a_diagonal_and_a_cell_gives_its_passages(corpus):
    words = [f"w{n}" for n in np.random.default_rng(0).integers(0, 300, 5_000)]
    edited = ["changed" if n % 100 == 0 else word for n, word in enumerate(words)]
    plot = corpus(" ".join(words)).dotplot(corpus(" ".join(edited)))
    assert ((plot.whole.shades(20, 20) > 0.6) == np.eye(20)).all()
    match = plot.match(*plot.whole.cell(7, 7, 20, 20))
    assert match.across == match.down and match.length == 99 and 1_700 < match.across < 2_000
    assert plot.match(*plot.whole.cell(2, 15, 20, 20)) is None
    plot.write_png(file := io.BytesIO())
    pixels = np.array(Image.open(file).convert("L"))
    assert np.diagonal(pixels).mean() < 100 < 250 < pixels.mean()
