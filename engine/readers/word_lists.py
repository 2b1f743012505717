"""Frequency lists and stop lists."""

import re
from collections import Counter
from pathlib import Path

from firth.engine.errors import InputError
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.delimited import Row, field_name, read_rows
from firth.engine.readers.document import SkippedFileError, malformed
from firth.engine.spelling import standard

_COUNT = re.compile(r"\d{1,15}(?:[.,]0{1,2})?|\d{1,3}(?:[, .'\u00a0\u202f]\d{3}){1,4}")
_COUNT_NAMES = ("f", "freq", "frequency", "count", "n", "occurrences", "hits")
_WORD_NAMES = ("word", "type", "item", "token", "lemma", "form")
_LARGEST_LIST = 500_000_000  # bytes


def _text(path: str) -> str:
    with Path(path).expanduser().open("rb") as file:
        try:
            return "".join(TextFile(file, path, None))
        except SkippedFileError as reason:
            raise InputError(f"{path}: {reason}; save the list as text") from None


def _unguarded(word: str) -> str:
    """Without the apostrophe that keeps an exported cell from being a formula."""
    return standard(re.sub("^'(?=[-=+@])", "", word))


def read_stop_list(path: str) -> list[str]:
    """Words between white space, commas or semicolons. A line that starts with `# ` is a comment."""
    text = re.sub(r"(?m)^#\s.*", "", _text(path))
    return [_unguarded(word) for word in re.split(r'[\s,;"]+', text) if word]


def _rows(text: str, path: str) -> list[Row]:
    lines = [Row(n, line.split()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    if "\t" not in text[:10_000] and sum(len(row.cells) == 2 for row in lines[:50]) > 0.8 * len(lines[:50]):
        spaced = sum(any(map(str.isdecimal, row.cells)) for row in lines[:50])
        if spaced > len(lines[:50]) / 2 and not re.search("[,;] ", text[:1000]):  # as `uniq -c` writes
            return lines
    return list(read_rows([text], path))


def read_frequency_list(path: str) -> Counter[str] | None:
    """Each word's count, or None if the file is no such list, and so may be a corpus."""
    file = Path(path).expanduser()
    if not file.is_file() or file.stat().st_size > _LARGEST_LIST:
        return None
    try:
        text = _text(path)
        sample = _rows(text[: text.find("\n", 20_000) + 1 or None], path)[:50]
    except InputError:
        return None

    def is_entry(row: Row) -> bool:
        is_short = len(row.cells) > 1 and all(cell.count(" ") < 2 for cell in row.cells)
        return is_short and row.cells.count("_") == 0 and any(map(_COUNT.fullmatch, row.cells))

    entries = list(filter(is_entry, sample))
    if not entries or 2 * len(entries) < len(sample) - 1 or len(entries[0].cells) >= 10:
        return None
    rows = _rows(text, path)
    # Titles have one cell. A row between the headings and the first entry is a faulty entry.
    first = rows.index(entries[0])
    top = next((n for n, row in enumerate(rows[:first]) if _is_headings(row)), None)
    top = (
        next((n for n, row in enumerate(rows[:first]) if all(row.cells[:2]) and row.cells[1:]), None)
        if top is None
        else top
    )
    header = [] if top is None else [field_name(cell) for cell in rows[top].cells]
    word_column, count_column = _columns(header, entries)
    counts: Counter[str] = Counter()
    for line, cells in rows[first if top is None else top + 1 :]:
        count = cells[count_column] if max(word_column, count_column) < len(cells) else ""
        if not _COUNT.fullmatch(count) or not cells[word_column]:
            raise malformed(path, line, f"expected a word and how often it occurs, not '{' '.join(cells)}'")
        word, number = _unguarded(cells[word_column]), int(re.sub(r"[.,]0{1,2}$|\D", "", count))
        if not (word.lower() in ("total", "sum") and number == counts.total()):  # a spreadsheet's last row
            counts[word] += number
    return counts


def _is_headings(row: Row) -> bool:
    names = set(map(field_name, row.cells))
    return not names.isdisjoint(_WORD_NAMES) and not names.isdisjoint(_COUNT_NAMES)


def _columns(header: list[str], entries: list[Row]) -> tuple[int, int]:
    """Those of the word and the count: as named, or else the first of words and the first that is no rank."""
    columns = list(zip(*(row.cells for row in entries), strict=False))
    numeric = [n for n, cells in enumerate(columns) if all(map(_COUNT.fullmatch, cells))]
    counting = [n for n in numeric if list(columns[n]) != [str(rank + 1) for rank in range(len(entries))]]
    count = next((header.index(name) for name in _COUNT_NAMES if name in header), [*counting, *numeric, 1][0])
    others = [n for n in range(len(columns)) if n not in numeric]
    return next(
        (header.index(name) for name in _WORD_NAMES if name in header), [*others, int(not count)][0]
    ), count
