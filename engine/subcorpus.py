"""Conditions that choose documents: `year>=1945`, `year=1900..1950`, `kind!=union`, `doc=19*|20*`."""

import operator
import re
from fnmatch import fnmatchcase
from functools import reduce

import numpy as np

from firth.engine.arrays import Flags
from firth.engine.errors import UsageError
from firth.engine.index.documents import Documents, Field, as_number
from firth.engine.readers.delimited import field_name
from firth.engine.spelling import standard

_CONDITION = re.compile(r"([^<>=!]+)(<=|>=|!=|==?|<|>)(.*)", re.DOTALL)
_LOCAL_DATE = re.compile(
    r"\d\d?([/.-])\d\d?\1\d\d|\d{4}([/.-])(?:\d\2|\d\d\2\d\b)|(?:\d\d? )?[A-Za-z]{3,9}\.? \d[\d, ]{3,7}$"
)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _folded(text: str) -> str:
    return standard(text).lower()


def select(documents: Documents, condition: str) -> Flags:
    """Which documents meet the condition."""
    if negated := re.match(r"\s*not\s+(?=[^<>=!])", condition):
        # An inner `not` takes all that follows it.
        plain, *inner = re.split(r"(?:^| and )(?=not\s+[^<>=!])", condition[negated.end() :], maxsplit=1)
        parts = [*filter(None, re.split(r" and (?=[^<>=!\s]+\s*[<>=!])", plain)), *inner]
        return np.asarray(~np.all([select(documents, part) for part in parts], axis=0))
    parsed = _CONDITION.fullmatch(condition)
    if not parsed:
        raise UsageError(f"'{condition}' is no condition; write one like year>=1945, kind=novel or doc=19*")
    field = documents.field(field_name(parsed[1]))
    sign, wanted = parsed[2], parsed[3].strip()
    if quoted := re.fullmatch(r"""(["'])(.*)\1""", wanted, re.DOTALL):
        wanted = quoted[2]
    chosen = (
        _compared(field, sign, wanted)
        if sign in _COMPARISONS
        else _matching(field, wanted, field.values is documents.names)
    )
    return (~chosen if sign == "!=" else chosen)[field.ids]


def _compared(field: Field, sign: str, wanted: str) -> Flags:
    """By size if the values are numbers. Otherwise alphabetically, as far as `wanted` goes: dates work."""
    compare, numbers = _COMPARISONS[sign], field.numbers()
    if not wanted:
        raise UsageError(f"expected a value after {sign}")
    if np.isnan(numbers).all():
        if unclear := next(filter(_LOCAL_DATE.match, field.values), None):
            raise UsageError(f"dates such as {unclear} have no clear order; write them as 2024-01-31")
        texts = [
            bool(value) and compare(_folded(value)[: len(wanted)], _folded(wanted)) for value in field.values
        ]
        if not np.isnan(as_number(wanted)) and not any(value[:1].isdigit() for value in field.values):
            raise UsageError(f"cannot compare words with the number {wanted}; choose values with =")
        return np.array(texts, np.bool_)
    if np.isnan(as_number(wanted)):
        raise UsageError(f"expected a number after {sign}, not '{wanted}'")
    return np.asarray(compare(numbers, as_number(wanted)))


def _matching(field: Field, wanted: str, is_name: bool) -> Flags:
    """A value that exists stands for itself, whatever it holds. Otherwise | , .. * and ? act."""
    exact = np.array([value == wanted for value in field.values], np.bool_)
    if exact.any():
        return np.asarray(exact)
    values = [_folded(value) for value in field.values]
    loose: Flags = np.array([value == _folded(wanted) for value in values]) | (
        field.numbers() == as_number(wanted)
    )
    if loose.any():
        return loose
    for separator in "|,":
        if separator in wanted:
            return reduce(
                np.logical_or, (_matching(field, part.strip(), is_name) for part in wanted.split(separator))
            )
    if span := re.fullmatch(r"(-?\d[^.]*(?:\.\d+)?)\s*\.\.\s*(-?\d.*)|(\d+)\s*[-–]\s*(\d+)", wanted):
        is_dashed = span[3] is not None
        if not is_dashed or not np.isnan(field.numbers()).all():
            low, high = span.group(3, 4) if is_dashed else span.group(1, 2)
            return _compared(field, ">=", low.strip()) & _compared(field, "<=", high)
    pattern = _folded(wanted).replace("[", "[[]")
    # The browser shows a file's name without its extension, so that may be left off.
    patterns = [pattern, *[pattern + ".[a-z]*"] * is_name]
    return np.array([any(fnmatchcase(value, p) for p in patterns) for value in values], np.bool_)
