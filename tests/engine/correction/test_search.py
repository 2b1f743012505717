from functools import cache
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.engine.correction.channel import ACCENT, KINDS, RULES, UNIT, Channel
from firth.engine.correction.likeness import consonants
from firth.engine.correction.novelty import LetterModel
from firth.engine.correction.search import Effort, Trie
from firth.engine.correction.shipped import FOLDER, channel, english

EXHAUSTIVE = Effort(narrow=1e4, wide=0, margin=1e4, limit=1e4, space=inf)
words = st.text("aefphé", min_size=1, max_size=6)


def naive_distance(typed, meant):
    """Damerau's four edits, each for 1."""

    @cache
    def rest(i, j):
        if i == len(typed) or j == len(meant):
            return len(typed) - i + len(meant) - j
        ways = [rest(i + 1, j) + 1, rest(i, j + 1) + 1, rest(i + 1, j + 1) + (typed[i] != meant[j])]
        if len(typed[i : i + 2]) == 2 and typed[i : i + 2] == meant[j : j + 2][::-1]:
            ways.append(rest(i + 2, j + 2) + 1)
        return min(ways)

    return rest(0, 0)


@given(st.text("abc", max_size=6), st.text("abc", max_size=6))
def test_an_even_channel_counts_edits(typed, meant):
    even = Channel(np.full((3, KINDS**2, RULES), UNIT, np.int8), [])
    cost, edits = even.align(typed, meant)
    assert cost == 3 * len(edits) == 3 * naive_distance(typed, meant)
    for place, old, new in reversed(edits):
        meant = meant[:place] + new + meant[place + len(old) :]
    assert meant == typed


@given(words, st.sets(words, min_size=1, max_size=10))
def test_a_wide_beam_finds_every_word_at_the_cost_of_its_best_alignment(typo, vocabulary):
    ordered = sorted(vocabulary - {typo})
    trie = Trie(ordered, np.arange(len(ordered)) / 2, np.zeros(len(ordered), bool), channel())
    found = trie.search([typo], EXHAUSTIVE)
    rows = [
        (word, cost) for word, cost in zip(found.words[0, :, 0], found.costs[0], strict=True) if word >= 0
    ]
    assert {ordered[word]: cost for word, cost in rows} == {
        word: channel().align(typo, word)[0] for word in ordered
    }
    totals = [round(cost + word / 2, 6) for word, cost in rows]
    assert totals == sorted(totals)


def test_the_channel_knows_which_slips_are_common():
    def cost(typed, meant):
        return channel().align(typed, meant)[0]

    # In Church's matrix e for a has 388 sightings and b for a has 1.
    assert cost("seperate", "separate") + 4 < cost("sepbrate", "separate")
    assert cost("ocurred", "occurred") + 2 < cost("occurrd", "occurred") + 2 < cost("occuxred", "occurred")
    assert [edit[1:] for edit in channel().align("fotograf", "photograph")[1]] == [("ph", "f")] * 2
    assert cost("ecole", "école") == ACCENT / UNIT


def test_words_that_sound_alike_have_the_same_consonants():
    assert consonants("photograph\0scissors\0night") == consonants("fotograf\0sizzers\0nite")
    assert consonants("apple") != consonants("people")


def test_the_letter_model_shares_out_its_probability_and_prefers_its_own_kind():
    model = LetterModel(["ab", "aab", "abb", "b"])
    strings = [format(n, "b")[1:].replace("0", "a").replace("1", "b") for n in range(1, 1 << 12)]
    assert 0.8 < np.exp(model.log_probabilities(strings)).sum() <= 1
    assert (np.diff(model.log_probabilities(["abb", "bba", "xyz"])) < 0).all()


@pytest.mark.parametrize("first", ["the", "federal", "zebra"])
def test_shipped_lifts_tell_likely_neighbours_from_unlikely(first):
    shipped = english()
    one, verb, article = (shipped.ranks[shipped.words.index(word)] for word in (first, "is", "the"))
    known = shipped.ranks > 0
    lifts = shipped.lift(np.full(known.sum(), one), shipped.ranks[known])
    assert 0.5 < lifts @ shipped.probabilities[known] < 1.5
    assert shipped.lift(np.array([verb]), np.array([article])) > shipped.lift(
        np.array([one]), np.array([article])
    )


def test_the_shipped_data_is_small():
    assert sum(path.stat().st_size for path in FOLDER.glob("*.npz")) < 10_000_000
