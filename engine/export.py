"""Tables as files. Rows are streamed, and users' text stays text."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from firth.engine.errors import InputError, UsageError, explain
from firth.engine.options import as_text
from firth.engine.table import Column, Table
from firth.engine.visible import escape_controls, visible

FORMATS = ("tsv", "csv", "json", "jsonl", "md", "xlsx")
_FORMULA_STARTS = ("=", "+", "-", "@")
_SHEET_ROWS, _SHEET_CELL = 1_048_575, 32_767
_unfinished: set[Path] = set()


def format_of(path: Path) -> str | None:
    suffix = path.suffix[1:].lower()
    return suffix if suffix in (*FORMATS, "conllu") else None


def export(
    table: Table,
    path: str | Path,
    format: str | None = None,
    limit: int | None = None,
    overwrite: bool = False,
) -> None:
    """Write a table to a file, by default in the format that its extension names."""
    path = Path(path)
    with new_file(path, overwrite) as file:
        write(table, file, format or format_of(path) or "tsv", limit)


@contextmanager
def new_file(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is whole."""
    if path.exists() and not path.is_file():  # a pipe or device
        with path.open("wb") as file:
            yield file
        return
    if not overwrite and path.exists() and path.stat().st_size:
        raise InputError(f"{path} exists; choose another name, or overwrite it with --overwrite")
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder; make it first")
    draft = path.with_name(f".firth-{os.urandom(4).hex()}.part")
    _unfinished.add(draft)
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {explain(OSError(error.errno, error.strerror))}") from None
    finally:
        draft.unlink(missing_ok=True)
        _unfinished.discard(draft)


def discard_unfinished() -> None:
    """For a program that exits without waiting for the threads that are writing."""
    for draft in list(_unfinished):
        draft.unlink(missing_ok=True)


def write(table: Table, file: IO[bytes], format: str, limit: int | None = None) -> None:
    if format in table.own_formats:
        file.writelines(text.encode() for text in table.own_formats[format](limit))
    elif format == "xlsx":
        _write_workbook(table, file, limit)
    elif format in _WRITERS:
        for text in _WRITERS[format](table, limit):
            file.write(text.encode())
    else:
        raise UsageError(f"'{format}' is no format for this table; choose from {', '.join(FORMATS)}")


def number_text(value: float | None, decimals: int) -> str:
    return "" if value is None else f"{value:z.{decimals}f}"


def _text_rows(
    table: Table, limit: int | None, protect: Callable[[str], str]
) -> Iterator[list[tuple[str, ...]]]:
    """The headings, and then each page, as rows of text."""

    def texts(column: Column, cells: list[Any]) -> list[str]:
        if column.kind is str:
            return [protect(cell or "") for cell in cells]
        if column.kind is bool:
            return ["true" if cell else "false" for cell in cells]
        return [number_text(cell, 6) for cell in cells] if column.kind is float else list(map(as_text, cells))

    yield [tuple(map(protect, table.names))]
    for page in table.pages(0, limit):
        yield list(zip(*map(texts, table.columns, page), strict=True))


def _delimited(delimiter: str) -> Callable[[Table, int | None], Iterator[str]]:
    def protect(text: str) -> str:
        text = visible(text)
        if text.lstrip().startswith(_FORMULA_STARTS):
            text = "'" + text
        # In TSV only an opening quotation mark could mislead a reader, and `cut` wants the rest as it is.
        if text.startswith('"') or (delimiter == "," and ("," in text or '"' in text or ";" in text)):
            return '"' + text.replace('"', '""') + '"'
        return text

    def lines(table: Table, limit: int | None) -> Iterator[str]:
        for rows in _text_rows(table, limit, protect):
            yield "\n".join(map(delimiter.join, rows)) + "\n"

    return lines


def _markdown(table: Table, limit: int | None) -> Iterator[str]:
    def protect(text: str) -> str:
        return re.sub(r"[\\|`*<>\[\]&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", visible(text))

    pages = _text_rows(table, limit, protect)
    rule = tuple("---" if column.kind is str else "--:" for column in table.columns)
    for rows in chain([[*next(pages), rule]], pages):
        yield "".join(f"| {' | '.join(row)} |\n" for row in rows)
    if "command" in table.meta:  # Escaped, no text can end the comment.
        yield "\n<!-- {} -->\n".format(_json(table.meta).replace(">", "\\u003e").replace("|", "\\u007c"))


def _json(value: Any) -> str:
    return escape_controls(json.dumps(value, ensure_ascii=False))


def _json_rows(table: Table, limit: int | None) -> Iterator[list[str]]:
    names = table.names
    for page in table.pages(0, limit):
        yield [_json(dict(zip(names, row, strict=True))) for row in zip(*page, strict=True)]


def _json_lines(table: Table, limit: int | None) -> Iterator[str]:
    for rows in _json_rows(table, limit):
        yield "\n".join(rows) + "\n"


def _json_document(table: Table, limit: int | None) -> Iterator[str]:
    yield f'{{"meta": {_json(table.meta | {"limit": limit or 0})}, "rows": ['
    for number, rows in enumerate(_json_rows(table, limit)):
        yield (",\n" if number else "\n") + ",\n".join(rows)
    yield "\n]}\n"


_WRITERS = {
    "tsv": _delimited("\t"),
    "csv": _delimited(","),
    "json": _json_document,
    "jsonl": _json_lines,
    "md": _markdown,
}


def _write_workbook(table: Table, file: IO[bytes], limit: int | None) -> None:
    from xlsxwriter import Workbook

    if len(range(len(table))[:limit]) > _SHEET_ROWS:
        raise UsageError(
            f"a worksheet holds {_SHEET_ROWS:,} rows, not {len(table):,}; take a sample or use csv"
        )
    workbook = Workbook(file, {"constant_memory": True})
    bold = workbook.add_format({"bold": True})

    def put(sheet: Any, row: int, cells: Any, style: Any = None) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                if len(text := visible(cell)) > _SHEET_CELL:
                    raise UsageError(f"a worksheet's cell holds {_SHEET_CELL:,} characters; use csv")
                sheet.write_string(row, column, text, style)
            elif cell is not None:
                sheet.write(row, column, cell)

    sheet = workbook.add_worksheet("rows")
    sheet.freeze_panes(1, 0)
    for number, column in enumerate(table.columns):
        style = workbook.add_format({"align": "right"}) if column.name == "left" else None
        width = 55 if column.name in ("left", "right") else 20 if column.kind is str else 11
        sheet.set_column(number, number, width, style)
    put(sheet, 0, table.names, bold)
    rows = (row for page in table.pages(0, limit) for row in zip(*page, strict=True))
    for number, row in enumerate(rows, 1):
        put(sheet, number, row)
    settings = workbook.add_worksheet("settings")
    settings.set_column(0, 1, 24)
    for number, (name, value) in enumerate(table.meta.items()):
        put(settings, number, [name, value if type(value) in (str, int, float) else _json(value)])
    workbook.close()
