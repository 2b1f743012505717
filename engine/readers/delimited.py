"""Rows of a CSV or TSV file, as spreadsheets and people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from firth.engine.errors import InputError

_DELIMITERS = ",;\t|"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(blocks: Iterable[str], name: str) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed. Blocks hold whole lines."""
    csv.field_size_limit(2**31 - 1)
    blocks = iter(blocks)
    first = next(blocks, "")
    if hint := re.match(r'"?sep=(.)"?(?=\n)', first):  # Excel's
        delimiter, first = hint[1], first[hint.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda tried: _regularity(first, tried))
        if _is_one_column(first, delimiter):
            delimiter = "\x1f"
    is_unquoted = delimiter in "\t\x1f" and _has_loose_quotes(first, delimiter)
    # The extra line shows up a quotation mark that is never closed: it lands in the last cell.
    lines = chain((line for block in chain([first], blocks) for line in io.StringIO(block)), ["\0"])
    reader = csv.reader(
        lines, delimiter=delimiter, quotechar=None if is_unquoted else '"', skipinitialspace=True
    )
    line = 1
    for cells in reader:
        if cells and cells[-1].endswith("\0"):
            if cells != ["\0"]:
                raise InputError(f"{name}, line {line}: a quotation mark is never closed")
        elif any(trimmed := [cell.strip() for cell in cells]):
            yield Row(line, trimmed)
        line = reader.line_num + 1


def _is_one_column(text: str, delimiter: str) -> bool:
    """Under a lone heading, commas belong to the text: no two rows need have as many."""
    rows = [
        cells
        for cells in islice(csv.reader(io.StringIO(text[:1_000_000]), delimiter=delimiter), 200)
        if cells
    ]
    later = [cells for cells in rows[1:] if len(cells) > 1]
    is_prose = all(cell.startswith(" ") for cells in later for cell in cells[1:])
    return bool(rows) and len(rows[0]) == 1 and " " not in rows[0][0] and is_prose


def _has_loose_quotes(text: str, delimiter: str) -> bool:
    """Much TSV is written without quoting, so that a cell may simply start with a quotation mark."""
    try:
        for _ in csv.reader(io.StringIO(text), delimiter=delimiter, strict=True):
            pass
    except csv.Error as error:
        return "end of data" not in str(error) or len(text) < 1_000_000
    return False


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts into one number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(text[:1_000_000]), delimiter=delimiter, skipinitialspace=True), 200)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def split_header(rows: Iterator[Row], name: str, ragged: bool = False) -> tuple[list[str], Iterator[Row]]:
    """The columns' field names and the rows below them, all of one width. Title rows are dropped."""
    first = list(islice(rows, 50))
    if not first:
        return [], rows
    filled = [sum(map(bool, row.cells)) for row in first]
    usual = Counter(filled[1:] or filled).most_common(1)[0][0]
    top = 0 if filled[0] > 1 else next(n for n, count in enumerate(filled) if count >= min(usual, 2))
    header = first[top].cells
    if ragged:  # A sheet's cells stay in their columns, so one without a heading is no slip.
        header = header + [""] * (max(len(row.cells) for row in first) - len(header))
    if _is_data(header, [row.cells for row in first[top + 1 :]]):
        header, top = [""] * len(header), top - 1

    def body() -> Iterator[Row]:
        for line, cells in chain(first[top + 1 :], rows):
            if any(cells[len(header) :]):
                raise InputError(
                    f"{name}, line {line}: {len(cells)} cells under {len(header)} headings;"
                    " put quotation marks around a cell that holds the separator"
                )
            yield Row(line, cells[: len(header)] + [""] * (len(header) - len(cells)))

    return field_names(header), body()


def _is_data(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a first row is like those below it, and so no row of headings."""
    if any(len(cell) > 200 or re.search(r"\w+ \w+ .*[a-z][.!]$", cell) for cell in cells):
        return True
    columns = zip(cells, zip(*below, strict=False), strict=False)
    recurs = any(
        cell and (cell in column or (cell + "".join(column)).isdecimal()) for cell, column in columns
    )
    return recurs and any(cell.count(" ") >= 2 or "." in cell[1:-1] for cell in cells)


def field_name(heading: str) -> str:
    """A heading as a name that can be typed in a condition: `Year of birth` is `year_of_birth`."""
    return re.sub(r"[\s=<>!~]+", "_", heading.strip().lower()).strip("_")


def field_names(headings: Iterable[str]) -> list[str]:
    names: list[str] = []
    for number, heading in enumerate(headings, 1):
        name = field_name(heading) or f"column{number}"
        names.append(f"{name}_{number}" if name in names else name)
    return names
