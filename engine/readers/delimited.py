"""Rows of a CSV or TSV file, as spreadsheets and people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from firth.engine.errors import InputError

_DELIMITERS = ",;\t|"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(text: str, name: str) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    csv.field_size_limit(2**31 - 1)
    hint = re.match(r'"?sep=(.)"?\n', text)  # Excel's
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda tried: _regularity(text, tried))
    return list(_rows("\n" + text[hint.end() :] if hint else text, delimiter, name))


def _rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    # The blank line shows up a quotation mark that is never closed: it lands in the last cell.
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if cells and cells[-1].endswith("\0"):
            if cells != ["\0"]:
                raise InputError(f"{name}, line {line}: a quotation mark is never closed")
        elif any(trimmed := [cell.strip() for cell in cells]):
            yield Row(line, trimmed)
        line = reader.line_num + 1


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts into one number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(text[:1_000_000]), delimiter=delimiter, skipinitialspace=True), 200)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def split_header(rows: list[Row], name: str) -> tuple[list[str], list[Row]]:
    """The columns' field names and the rows below them, all of one width. Title rows are dropped."""
    filled = [sum(map(bool, row.cells)) for row in rows[:50]]
    usual = Counter(filled[1:] or filled).most_common(1)[0][0] if rows else 0
    top = next((n for n, count in enumerate(filled) if count >= min(usual, 2)), 0)
    if not rows:
        return [], []
    header, body = rows[top].cells, rows[top + 1 :]
    for row in body:
        if any(row.cells[len(header) :]):
            raise InputError(
                f"{name}, line {row.line}: {len(row.cells)} cells under {len(header)} headings;"
                " put quotation marks around a cell that holds the separator"
            )
    padding = [""] * len(header)
    return field_names(header), [Row(line, (cells + padding)[: len(header)]) for line, cells in body]


def field_name(heading: str) -> str:
    """A heading as a name that can be typed in a condition: `Year of birth` is `year_of_birth`."""
    return re.sub(r"[\s=<>!~]+", "_", heading.strip().lower()).strip("_")


def field_names(headings: Iterable[str]) -> list[str]:
    names: list[str] = []
    for number, heading in enumerate(headings, 1):
        name = field_name(heading) or f"column{number}"
        names.append(f"{name}_{number}" if name in names else name)
    return names
