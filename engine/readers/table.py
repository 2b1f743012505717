"""Tables: a document a row, with the other columns as metadata."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from firth.engine.errors import InputError
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.delimited import field_name, read_rows, split_header
from firth.engine.readers.document import Document, Entry, Item, Note, SkippedFileError, malformed, part_name
from firth.engine.readers.options import ReadingOptions

Record = dict[str, str]

_TEXT_NAMES = (
    "text",
    "texts",
    "full_text",
    "body",
    "content",
    "sentence",
    "tweet",
    "utterance",
    "transcript",
)
_SAMPLE = 200


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    if re.match(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])', file.first_block) or ".json" in file.name[-7:].lower():
        return documents(_json_records(file), file.name, "json", options)
    fields, rows = split_header(read_rows(file, file.name), file.name)
    return documents((dict(zip(fields, row.cells, strict=True)) for row in rows), file.name, "table", options)


def documents(records: Iterator[Record], name: str, format: str, options: ReadingOptions) -> Iterator[Item]:
    sample = list(islice(records, _SAMPLE))
    if not sample:
        raise SkippedFileError("no rows")
    column = _text_column(sample, name, options.text_column)
    empty = []
    for number, record in enumerate(chain(sample, records), 1):
        if text := record.pop(column, "").strip():
            metadata = {field: value for field, value in record.items() if value}
            yield Document(Entry(part_name(name, number), f"{format} (text from {column})", metadata), [text])
        else:
            empty.append(number)
    if empty:
        yield Note(part_name(name, empty[0]), f"no text in {column} ({len(empty):,} such rows)")


def _text_column(sample: list[Record], name: str, wanted: str | None) -> str:
    """The column asked for, the only one with a name like `text`, or the only one with much text."""
    fields = list(dict.fromkeys(field for record in sample for field in record))
    if wanted:
        if field_name(wanted) not in fields:
            raise InputError(f"{name} has no column '{wanted}'; it has {', '.join(fields)}")
        return field_name(wanted)
    sizes = {field: sum(len(record.get(field, "")) for record in sample) / len(sample) for field in fields}
    named = [field for field in fields if field in _TEXT_NAMES and sizes[field]]
    if "text" in named or len(named) == 1 or len(fields) == 1:
        return "text" if "text" in named else (named or fields)[0]

    def is_wordy(field: str) -> bool:
        values = [record[field] for record in sample if record.get(field)]
        return 2 * sum(" " in value or not value.isascii() for value in values) > len(values)

    wordy = sorted(filter(is_wordy, named or fields), key=sizes.__getitem__, reverse=True)
    if len(wordy) == 1 or (wordy and sizes[wordy[0]] > 4 * sizes[wordy[1]]):
        return wordy[0]
    raise InputError(
        f"{name}: which column holds the text? Set --text-column to one of {', '.join(wordy or fields)}"
    )


def _json_values(file: TextFile) -> Iterator[Any]:
    """One value after another, which reads JSON and JSON Lines alike."""
    decoder, rest, line = json.JSONDecoder(parse_int=str, parse_float=str), "", 1
    space = re.compile(r"\s*")
    for block in chain(file, [None]):
        text, at = rest + (block or ""), 0
        if block is not None and text.lstrip().startswith("["):  # One array is parsed whole.
            rest = text
            continue
        while (at := space.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            try:
                value, at = decoder.raw_decode(text, at)
            except json.JSONDecodeError as error:
                if block is None or text[error.pos :].strip():
                    raise malformed(file.name, line + error.lineno - 1, f"not JSON: {error.msg}") from None
                break
            except RecursionError:
                raise malformed(file.name, line + text.count("\n", 0, at), "JSON nested too deeply") from None
            yield value
        rest, line = text[at:], line + text.count("\n", 0, at)


def _json_records(file: TextFile) -> Iterator[Record]:
    values = _json_values(file)
    first = list(islice(values, 2))
    records: Iterable[Any] = _unwrapped(first[0]) if len(first) == 1 else chain(first, values)
    return (dict(_flattened("" if isinstance(record, dict) else "text", record)) for record in records)


def _unwrapped(value: Any) -> list[Any]:
    """The records in a file's one value: a list, a list inside an object, or an object keyed by id."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and not any(isinstance(value.get(name), str) for name in _TEXT_NAMES):
        inner = list(value.values())
        if len(lists := [item for item in inner if isinstance(item, list) and item]) == 1:
            return lists[0]
        if inner and len(lists) == len(inner) and len(set(map(len, lists))) == 1:  # a list a column
            return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
        if inner and all(isinstance(item, dict) for item in inner):
            if any(name in value for name in _TEXT_NAMES):  # an object a column, as pandas writes
                return [{name: column.get(key) for name, column in value.items()} for key in inner[0]]
            return [{"id": key, **item} for key, item in value.items()]
    return [value]


def _flattened(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        yield _clean(field_name(name)), _clean(("\n" if name in _TEXT_NAMES else ", ").join(value))
    elif value is not None:
        yield (
            _clean(field_name(name)),
            _clean(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)),
        )


def _clean(text: str) -> str:
    """JSON's escapes can spell what is not text: a zero, or half of a surrogate pair."""
    return text if text.isprintable() else re.sub("[\0\ud800-\udfff]", "\ufffd", text.replace("\r\n", "\n"))
