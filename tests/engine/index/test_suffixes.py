import numpy as np
from helpers import as_texts, documents
from hypothesis import given

from firth.engine.index.suffixes import suffix_array
from firth.engine.interning import PADDING, intern


def check_against_sorted_suffixes(corpus):
    words = corpus.index.words
    ids = words.between(0, len(corpus.index.text)).tolist()
    expected = sorted((p for p, word in enumerate(ids) if word != words.boundary), key=lambda p: ids[p:])
    assert words.suffixes.tolist() == expected

    def shared(a, b):
        return next(n for n in range(len(ids)) if ids[a + n] != ids[b + n] or ids[a + n] == words.boundary)

    assert words.sorted_text.exact_lcp().tolist() == [0, *map(shared, expected, expected[1:])]


@given(documents)
def test_suffix_and_lcp_arrays(corpus, token_lists):
    check_against_sorted_suffixes(corpus(*as_texts(token_lists)))


def test_repeats_too_long_for_a_byte(corpus):
    passage = " ".join(f"w{n}" for n in np.random.default_rng(1).integers(0, 50, 400))
    opened = corpus(passage, f"x {passage} y {passage[:1200]}", "hm " * 600)
    check_against_sorted_suffixes(opened)
    assert opened.index.words.sorted_text.exact_lcp().max() == 599


def test_a_vocabulary_that_needs_codes_of_three_bytes():
    random = np.random.default_rng(2)
    size = 70_000
    words = np.concatenate([np.arange(size), random.zipf(1.2, 60_000) * 7919 % size])
    words = np.append(random.permutation(words), size).astype(np.int32)
    listed = words.tolist()
    expected = sorted(range(len(words) - 1), key=lambda p: listed[p : p + 30])
    assert suffix_array(words, np.bincount(words)).tolist() == expected


def test_interning_beyond_the_first_table():
    random = np.random.default_rng(3)
    data = random.choice(np.frombuffer(b"abc", np.uint8), 300_000).tobytes()
    starts = random.integers(0, len(data) - 30, 150_000)
    stops = starts + random.integers(0, 30, len(starts))
    interned = intern(np.frombuffer(data + PADDING, np.uint8), starts, stops)
    numbers = {}
    expected = [
        numbers.setdefault(data[a:b].decode(), len(numbers)) for a, b in zip(starts, stops, strict=True)
    ]
    assert interned.numbers.tolist() == expected
    assert interned.joined().split("\0")[:-1] == list(numbers)
