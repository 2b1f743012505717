from collections import Counter
from math import sqrt

import numpy as np
import pytest
from helpers import as_texts, documents, found, words
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from firth.engine import Hits, UsageError, open_corpus
from firth.engine.stats.measures import church_t


def test_churchs_tables():
    assert church_t([266, 10], 14_679, [2, 176], 10_903, 5_717) == approx([16.01, -12.44], abs=5e-3)
    assert church_t([161, 550, 1], 7_809, [0, 68, 56], 1_984, 1_842) == approx(
        [12.42, 10.08, -7.44], abs=5e-3
    )


@given(documents, words, words, st.sampled_from(["window", "sentence", "document"]))
def test_against_counting(corpus, token_lists, a, b, unit):
    # Under this tokeniser a line is a sentence, and here a comma ends a line.
    opened = corpus(*(text.replace(", ", ",\n") for text in as_texts(token_lists)), tokenizer="spaces")

    def company(word):
        places = [(d, p) for d, p, _ in found(opened.search(word, case=True))]
        if unit == "window":
            slots = [
                token_lists[d][q]
                for d, p in places
                for q in (p - 1, p + 1, p + 2)
                if 0 <= q < len(token_lists[d])
            ]
            return Counter(slots), len(slots)
        number = (lambda d, p: token_lists[d][:p].count(",")) if unit == "sentence" else (lambda d, p: 0)
        units = {(d, number(d, p)) for d, p in places}
        held = [{w for p, w in enumerate(token_lists[d]) if number(d, p) == n} for d, n in units]
        return Counter(word for unit_words in held for word in unit_words), len(units)

    (f_a, n_a), (f_b, n_b) = company(a), company(b)
    table = opened.search(a, case=True).contrast(b, unit=unit, window=(1, 2), min_freq=1, punctuation=True)
    assert {row.word for row in table.rows()} == set(f_a + f_b)
    for number, row in enumerate(table.rows()):
        assert (row.f_a, row.f_b) == (f_a[row.word], f_b[row.word])
        assert (table.hits(number, "f_a").marked, table.hits(number, "f_b").marked) == (row.f_a, row.f_b)
        p = (row.f_a + row.f_b) / (n_a + n_b)
        is_defined = n_a and n_b and p < 1
        t = (row.f_a / n_a - row.f_b / n_b) / sqrt(p * (1 - p) * (1 / n_a + 1 / n_b)) if is_defined else 0
        assert row.t == approx(t, abs=1e-9)
        assert row.t_church == approx(church_t(row.f_a, n_a, row.f_b, n_b, len(f_a + f_b)))


def test_a_random_split_of_one_words_hits_does_not_differ():
    hits = open_corpus("speeches").search("people")
    is_first = np.random.default_rng(0).random(len(hits)) < 0.9
    most, rest = (
        Hits(hits.corpus, hits.query, hits.options, hits.spans.take(np.flatnonzero(f)))
        for f in (is_first, ~is_first)
    )
    common = [row for row in most.contrast(rest).rows() if row.f_a + row.f_b >= 100]
    assert len(common) > 10
    assert max(abs(row.t) for row in common) < 3 < max(row.t_church for row in common)


def test_one_query_in_two_subcorpora_and_churchs_other_examples(corpus):
    opened = corpus("river/NN bank/NN to/IN town/NN", "money/NN bank/NN to/TO lend/VB")

    def ends(query, against=None, **options):
        rows = opened.search(query).contrast(against, min_freq=1, **options).rows()
        return rows[0].word, rows[-1].word

    assert ends("bank", where_a="doc=00.txt", window=(1, 0)) == ("river", "money")
    assert ends("bank & money", "bank & river", window=(1, 0)) == ("money", "river")
    assert ends("to_TO", "to_IN", window=(0, 1), by="word/tag") == ("lend/VB", "town/NN")
    with pytest.raises(UsageError, match="nothing to contrast"):
        ends("bank")
