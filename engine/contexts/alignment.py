"""Alignment: a table with a row for each sequence, and gaps where a sequence has no token for a column."""

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.contexts.measures import NO_TOKEN, USUAL_COSTS, Measure
from firth.engine.kernel import kernel
from firth.engine.work import checkpoint

GAP = NO_TOKEN
_TIE = 1e-9
_FULLER_COLUMN = 1e-6  # Where all else is equal, a token joins the column that has more tokens.
_SPARE_COLUMNS = 2
_LEAST_USE = 0.2  # of a spare column
_RELUCTANCE = 0.35  # to open a gap in a table of contexts, where words often agree by accident


@kernel
def _price(tokens: Ints, table: Ints, costs: tuple[Ints, Ints, Ints], extra: float, out: Ints) -> None:
    """The mean cost against a table's rows of putting token i in column j, both counted from 1.

    Row 0 is for leaving a gap in the column, and column 0 for giving the token a column of its own.
    """
    kinds, prices, gaps = costs
    share = 1 / len(table)
    for i in range(len(tokens) + 1):
        token = tokens[i - 1] if i else GAP
        alone = gaps[kinds[token]] if len(kinds) and i else 1.0
        out[i, 0] = alone + extra
        for j in range(table.shape[1]):
            total = 0.0
            for other in table[:, j]:
                if other == token:
                    continue
                if other == GAP:
                    total += alone + extra
                elif token == GAP:
                    total += (gaps[kinds[other]] if len(kinds) else 1.0) + extra
                else:
                    total += prices[kinds[token], kinds[other]] if len(kinds) else 2.0
            out[i, j + 1] = total * share


@kernel
def _trace(steps: Ints, weights: Ints, may_insert: bool, totals: Ints, places: Ints) -> None:
    """Fill the edit table, and give each token its column: -1 - j if that is a new one before column j."""
    for i in range(len(steps)):
        for j in range(steps.shape[1]):
            best, weight = np.inf if i + j else 0.0, weights[i + j]
            if i and j:
                best = totals[i - 1, j - 1] + weight * steps[i, j]
            if j:
                best = min(best, totals[i, j - 1] + weight * steps[0, j])
            if i and may_insert:
                best = min(best, totals[i - 1, j] + weight * steps[i, 0])
            totals[i, j] = best
    i, j = len(steps) - 1, steps.shape[1] - 1
    while i:
        weight, enough = weights[i + j], totals[i, j] * (1 + _TIE)
        if j and totals[i - 1, j - 1] + weight * steps[i, j] <= enough:  # Ties go to the diagonal.
            i, j = i - 1, j - 1
            places[i] = j
        elif j and totals[i, j - 1] + weight * steps[0, j] <= enough:
            j -= 1
        else:
            i -= 1
            places[i] = -1 - j


@kernel
def _place(
    lines: Ints,
    table: Ints,
    weights: Ints,
    costs: tuple[Ints, Ints, Ints],
    how: tuple[float, bool],
    out: tuple[Ints, Ints, Ints],
) -> None:
    """Align each line with a table. `out` has their places, their distances and the last edit table."""
    places, distances, totals = out
    steps = np.empty_like(totals)
    for n in range(len(lines)):
        _price(lines[n], table, costs, how[0], steps)
        _trace(steps, weights, how[1], totals, places[n])
        distances[n] = totals[-1, -1]


def _placed(lines: Ints, table: Ints, measure: Measure, extra: float, may_insert: bool) -> tuple[Ints, ...]:
    lines, table = (np.ascontiguousarray(array, np.int32) for array in (lines, table))
    totals = np.empty((lines.shape[1] + 1, table.shape[1] + 1))
    out = np.empty(lines.shape, np.int16), np.empty(len(lines)), totals
    costs = tuple(measure.costs or USUAL_COSTS)
    _place(lines, table, measure.locality(sum(totals.shape)), costs, (extra, may_insert), out)  # type: ignore[arg-type]
    return out


def edit_table(first: Ints, second: Ints, measure: Measure) -> Ints:
    """The distance between every two beginnings, with `first` across and `second` down."""
    return _placed(second[None], first[None], measure, 0.0, True)[2]


def align(sequences: Ints | list[Ints], measure: Measure, extra: float = _FULLER_COLUMN) -> Ints:
    """Each sequence in turn is aligned with the table of those before it. `extra` is added to gaps' costs."""
    table = np.full((len(sequences), len(sequences[0])), GAP, np.int32)
    table[0] = sequences[0]
    for row in range(1, len(sequences)):
        checkpoint()
        places = _placed(sequences[row][None], table[:row], measure, extra, True)[0][0]
        if (is_new := places < 0).any():
            table = np.insert(table, -1 - places[is_new], GAP, axis=1)
            places = np.where(is_new, -1 - places, places) + is_new.cumsum() - is_new
        table[row, places] = sequences[row]
    return table


class Template:
    """The columns that some lines of one length agree on. Any number of others can be fitted to them."""

    def __init__(self, lines: Ints, measure: Measure) -> None:
        self._measure, width = measure, lines.shape[1]
        table = align(lines, measure, _RELUCTANCE)
        use = (table != GAP).mean(axis=0)
        count = min(max(int((use >= _LEAST_USE).sum()), width), width + _SPARE_COLUMNS)
        self._table = table[:, np.sort(np.argsort(-use, kind="stable")[:count])]
        self.columns = count

    def fit(self, lines: Ints) -> tuple[Ints, Ints]:
        """The column of each token, and how far each line is from the template."""
        places, distances, _ = _placed(lines, self._table, self._measure, _RELUCTANCE, False)
        return places, distances
