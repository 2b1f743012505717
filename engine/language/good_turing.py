"""What a count of r is worth in new text, r*: by Good-Turing's formula and by holding text out."""

import numpy as np

from firth.engine.arrays import Floats, Ints


def good_turing(n: Ints) -> Floats:
    """r* = (r + 1) N(r + 1) / N(r), for all but the last r. NaN where N(r) is 0."""
    return _ratios(np.arange(1, len(n)) * n[1:], n[:-1])


def held_out(c: Ints, n: Ints) -> Floats:
    """r* = C(r) / N(r), where the N(r) n-grams occur C(r) times in as much new text."""
    return _ratios(c, n)


def t_scores(observed: Floats, n: Ints) -> Floats:
    """How many standard errors Good-Turing's r* lies above the held-out one. `n` has two more counts.

    If each n-gram's counts in the halves are Poisson with one mean, (r + 1) N(r + 1) - C(r) has mean 0 and
    the variance (r + 1)(r + 2)(N(r + 1) + N(r + 2)).
    """
    r = np.arange(len(observed))
    errors = np.sqrt((r + 1) * (r + 2) * (n[r + 1] + n[r + 2]))
    return _ratios((good_turing(n)[r] - observed) * n[r], errors)


def church_t_scores(observed: Floats, n: Ints) -> Floats:
    """As on Church's slides, where only the held-out count varies: by r* (1 + (r + 1)* - r*) an n-gram."""
    r, r_stars = np.arange(len(observed)), good_turing(n)
    variances = r_stars[r] * (1 + r_stars[r + 1] - r_stars[r])
    return _ratios((r_stars[r] - observed) * np.sqrt(n[r]), np.sqrt(np.maximum(variances, 0)))


def _ratios(numerators: Ints, denominators: Ints) -> Floats:
    return np.asarray(numerators / np.where(denominators > 0, denominators, np.nan))
