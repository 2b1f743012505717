"""Columns of numbers that may be infinite or undefined, which JSON and spreadsheets cannot hold."""

import numpy as np

from firth.engine.arrays import Floats, Ints


def blank_where_undefined(values: Floats, kind: type[int] | type[float] = float) -> Ints:
    cells = np.full(len(values), None)
    is_finite = np.isfinite(values)
    cells[is_finite] = values[is_finite].astype(kind)
    return cells
