from collections import defaultdict
from math import log, log2, sqrt
from statistics import fmean, pvariance

import pytest
from helpers import as_texts, documents, found, words
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from firth.engine import UsageError
from firth.engine.stats.measures import log_dice, log_likelihood, mutual_information, t_score


def test_published_values():
    assert (mutual_information(50, 20), t_score(50, 20)) == approx((1.322, 4.243), abs=5e-4)
    assert log_dice(50, 1000, 2000) == approx(9.093, abs=5e-4)
    assert t_score(8, 15828 * 4675 / 14_307_668) == approx(0.999932, abs=5e-7)  # Manning and Schütze
    assert log_likelihood(10, 10, 13, 31_777) == approx(167.23, abs=5e-3)  # Dunning
    assert log_likelihood(100, 10_000, 150, 30_000) == approx(69.692, abs=5e-4)
    assert log_likelihood(50, 20_000, 150, 30_000) == approx(-69.692, abs=5e-4)


def naive_g2(f, row, column, total):
    cells = [(f, row, column), (row - f, row, total - column), (column - f, total - row, column)]
    cells.append((total - row - column + f, total - row, total - column))
    g2 = 2 * sum(seen * log(seen * total / (r * c)) for seen, r, c in cells if seen)
    return g2 if f * total >= row * column else -g2


@given(
    documents, st.lists(words, min_size=1, max_size=2), st.integers(0, 4), st.integers(1, 4), st.booleans()
)
def test_every_measure_against_counting(corpus, token_lists, phrase, left, right, case):
    opened = corpus(*as_texts(token_lists), "a b c c").where("doc!=0" + str(len(token_lists)) + ".txt")
    hits = opened.search(" ".join(phrase), case=case)
    lists = [[word if case else word.lower() for word in tokens] for tokens in token_lists]
    everything = [word for tokens in lists for word in tokens]
    places = defaultdict(list)
    for d, p, length in found(hits):
        for offset in [*range(-left, 0), *range(1, right + 1)]:
            at = p + offset if offset < 0 else p + length + offset - 1
            if 0 <= at < len(lists[d]):
                places[lists[d][at]].append(offset)
    slots, span, size = sum(map(len, places.values())), left + right, len(everything)

    table = hits.collocates(window=(left, right), min_freq=1, punctuation=True, positions=True)
    assert {row.word for row in table.rows()} == set(places)
    for number, row in enumerate(table.rows()):
        offsets, f_word = places[row.word], everything.count(row.word)
        f, expected = len(offsets), slots * f_word / size
        assert (row.f, row.f_word, row.R1) == (f, f_word, offsets.count(1))
        assert (row.expected, row.mi, row.t) == approx(
            (expected, log2(f / expected), (f - expected) / sqrt(f))
        )
        assert row.logdice == approx(14 + log2(2 * f / (len(hits) + f_word)))
        assert row.ll == approx(naive_g2(f, slots, span * f_word, span * size), abs=1e-9)
        assert (row.mean, row.variance) == approx((fmean(offsets), pvariance(offsets)), abs=1e-9)
        assert (table.hits(number).marked, table.hits(number, "R1").marked) == (f, row.R1)
    scores = [row.t for row in table.rows()]
    assert scores == sorted(scores, reverse=True)
    plain = hits.collocates(window=(left, right), min_freq=2, positions=True).rows()
    assert plain == [row for row in table.rows() if row.word != "," and row.f >= 2]


def test_a_window_stops_at_the_end_of_its_text(corpus):
    rows = corpus("we drank tea", "rain fell").search("tea").collocates(window=(2, 2), min_freq=1).rows()
    assert {row.word: row.expected for row in rows} == {"we": 2 / 5, "drank": 2 / 5}


def test_a_window_may_have_one_side(corpus):
    rows = corpus("hot soup today").search("soup").collocates(window=(1, 0), min_freq=1).rows()
    assert [row.word for row in rows] == ["hot"]


def test_a_window_may_stop_at_the_end_of_its_sentence(corpus):
    rows = corpus("Rain fell. Hot tea. Go on.").search("tea", within="s").collocates(min_freq=1).rows()
    assert [(row.word, row.expected) for row in rows] == [("hot", 2 / 9)]


def test_a_subcorpus_has_its_own_frequencies(corpus):
    first = corpus("dry wine dry wine", "wine wine wine wine").where("doc=00.txt")
    (row,) = first.search("dry").collocates(window=(0, 1), min_freq=1).rows()
    assert (row.f_word, row.expected, row.mi) == (2, 1, 1)


def test_a_word_is_its_own_collocate(corpus):
    table = corpus("ha ha ha ha ha ha x").search("ha").collocates(window=(2, 2))
    assert [(row.word, row.f) for row in table.rows()] == [("ha", 18)]
    assert (table.hits(0).marked, len(table.hits(0))) == (18, 6)


def test_sketch_engines_expectation(corpus):
    text = "node word " * 5 + "node x " * 95 + "word " * 195
    hits = corpus(text + "y " * (100_000 - 395)).search("node")
    row = next(r for r in hits.collocates(window=(0, 1), expected="sketch-engine").rows() if r.word == "word")
    assert (row.expected, row.mi) == approx((0.2, 4.644), abs=5e-4)
    assert {r.expected for r in hits.collocates(expected="sketch-engine").rows() if r.word == "word"} == {0.2}


def test_any_collocate_opens_exactly_its_lines(corpus):
    hits = corpus("x n't x thé x the x * x | x U.S. x 's x a=b x can't").search("x", ignore_accents=True)
    table = hits.collocates(min_freq=1, punctuation=True)
    for number, row in enumerate(table.rows()):
        assert hits.then(table.hits(number).trail[1]).marked == row.f


def test_bad_options_are_explained(corpus):
    hits = corpus("a").search("a")
    for options in ({"window": (0, 0)}, {"window": (-1, 2)}, {"min_freq": -1}, {"sort": "z"}, {"by": "z"}):
        with pytest.raises(UsageError):
            hits.collocates(**options)
