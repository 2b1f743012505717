from math import comb, exp, factorial, lgamma, log2

import numpy as np
from pytest import approx

from firth.engine.stats import dispersion
from firth.engine.stats.spread import strip


def with_counts(corpus, counts, lengths):
    return corpus(*("hit " * k + "x " * (n - k) for k, n in zip(counts, lengths, strict=True)))


def test_published_values(corpus):
    assert with_counts(corpus, [1, 2, 3, 4, 5], [9, 10, 10, 10, 11]).search("hit").spread().rows()[
        0
    ].dp == approx(0.18)
    (row,) = with_counts(corpus, [0, 4, 3, 2, 1], [10] * 5).search("hit").spread().rows()
    assert row.juilland == approx(0.6464, abs=5e-5)
    assert (row.f, row.df, row.mean, row.variance, row.p21) == (10, 4, 2, 2, 0.75)
    assert (row.idf, row.entropy, row.ridf) == approx((log2(5 / 4), log2(5), log2(5 * (1 - exp(-2)) / 4)))


def test_arf_counts_through_the_texts_in_view(corpus):
    tokens = ["hit" if n in (0, 11, 13, 16, 56) else "x" for n in range(60)]
    opened = corpus(" ".join(tokens[:12]), "hit y y y", " ".join(tokens[12:])).where("doc!=01.txt")
    assert opened.search("hit").spread().rows()[0].arf == approx(2.6667, abs=5e-5)


def test_the_fits_are_the_textbook_distributions():
    counts, lengths = np.array([0, 0, 0, 1, 5, 0]), np.full(6, 20)
    models = dispersion.fitted(counts, lengths)
    mean, variance = counts.mean(), counts.var()
    size, p = mean**2 / (variance - mean), mean / variance
    for k in range(6):
        assert models["binomial"][k] == approx(6 * comb(20, k) * 0.05**k * 0.95 ** (20 - k))
        assert models["poisson"][k] == approx(6 * exp(-1) / factorial(k))
        ways = exp(lgamma(size + k) - lgamma(size)) / factorial(k)
        assert models["negative_binomial"][k] == approx(6 * ways * p**size * (1 - p) ** k)


def test_length_is_no_burstiness(corpus):
    hits = with_counts(corpus, [1, 10, 100], [10, 100, 1000]).search("hit")
    (row,) = hits.spread().rows()
    assert (row.dp, row.juilland) == approx((0, 1)) and row.ridf < 0
    assert {row.negative_binomial for row in hits.spread(fit=True).rows()} == {None}


def test_rows_open_their_lines(corpus):
    table = "doc,year\na,2000\nb,999\nc,2000"
    hits = corpus({"a.txt": "hit x", "b.txt": "x hit hit hit", "c.txt": "x y", "metadata.csv": table}).search(
        "hit"
    )
    by_year = hits.spread(field="year")
    assert [(row.value, row.f, row.per_million) for row in by_year.rows()] == [
        ("999", 3, 750_000),
        ("2000", 1, 250_000),
    ]
    assert [len(by_year.hits(n)) for n in range(2)] == [3, 1]
    fit = hits.spread(fit=True)
    assert [(row["count"], row.observed) for row in fit.rows()] == [("0", 1), ("1", 1), ("2", 0), ("3+", 1)]
    assert [fit.hits(n).again().texts for n in (1, 2, 3)] == [1, 0, 1]
    assert sum(row.poisson for row in fit.rows()) == approx(3)
    assert by_year.meta["note"].startswith("3 of the 4 hits are in b.txt")
    assert strip(hits, 1, 2).tolist() == [1, 2] and strip(hits, 1, 40).sum() == 3
