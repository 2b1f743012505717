"""A table in aligned columns, for people to read."""

import os
from collections.abc import Iterator
from itertools import chain
from typing import IO

from rich.cells import cell_len

from firth.engine.table import Table
from firth.tui.layout import cell_text, counted, fit, padded, rate

_GAP = "  "
_LEAST_TEXT = 8
_QUICKLY_COUNTED = 5_000_000  # hits, whose texts a look-up can afford to count


def print_table(table: Table, file: IO[bytes], limit: int | None, width: int | None) -> None:
    """`width` is the terminal's. Without one, no cell that the first page allows for is cut."""
    pages = _texts(table, limit, both_ends=bool(width and table.is_two_sided))
    first: list[list[str]] = next(pages, [[] for _ in table.columns])
    widths = [max(map(cell_len, [name, *cells])) for name, cells in zip(table.names, first, strict=True)]
    shown = list(range(len(widths)))
    if width and "node" in table.names:
        shown.remove(table.names.index("position"))
        _share_out(table.names, widths, shown, width)
    elif width and (excess := sum(widths) + len(_GAP) * len(widths) - width) > 0 and table.origin:
        widths[0] = max(widths[0] - excess, 2 * _LEAST_TEXT)
    bold = "\x1b[1m{}\x1b[0m" if width and not os.environ.get("NO_COLOR") else "{}"

    def laid_out(number: int, text: str, is_heading: bool) -> str:
        column, size = table.columns[number], widths[number]
        if column.name in ("left", "right") and (width or column.name == "left"):
            text = "".join(part for part, _ in fit([(text, "")], size, keep_end=column.name == "left"))
        elif (width and table.origin) or cell_len(text) < size:
            text = padded(text, size, right=column.kind is not str)
        return bold.format(text) if is_heading or column.name == "node" else text

    for page in chain([[[name] for name in table.names], first], pages):
        is_heading = page[0] == table.names[:1] and page is not first
        rows = zip(*([laid_out(n, text, is_heading) for text in page[n]] for n in shown), strict=True)
        file.write("".join(_GAP.join(row).rstrip() + "\n" for row in rows).encode())
    if table.origin:
        file.write(f"{_summary(table, limit)}\n".encode())


def _texts(table: Table, limit: int | None, both_ends: bool) -> Iterator[list[list[str]]]:
    stretches: list[tuple[int, int | None]] = [(0, limit)]
    if both_ends and limit and limit < len(table):
        stretches = [(0, limit // 2), (len(table) - (limit - limit // 2), None)]
    pages = (page for stretch in stretches for page in table.pages(*stretch))
    for page in [[a + b for a, b in zip(*pages, strict=True)]] if len(stretches) > 1 else pages:
        yield [
            [cell_text(column, cell) for cell in cells]
            for column, cells in zip(table.columns, page, strict=True)
        ]


def _share_out(names: list[str], widths: list[int], shown: list[int], width: int) -> None:
    """Make concordance lines fit, with the two contexts equal."""
    left, right = names.index("left"), names.index("right")
    for number in set(shown) - {left, right}:
        widths[number] = min(widths[number], max(width // (3 if names[number] == "node" else 5), _LEAST_TEXT))
    room = width - sum(widths[n] + len(_GAP) for n in shown if n not in (left, right)) - len(_GAP) - 1
    widths[left] = min(widths[left], max(room // 2, _LEAST_TEXT))
    widths[right] = max(room - widths[left], _LEAST_TEXT)


def _summary(table: Table, limit: int | None) -> str:
    total = len(table)
    noun = "line" if "node" in table.names else "row"
    parts = [f"{limit:,} of {counted(total, noun)}" if limit and limit < total else counted(total, noun)]
    if table.origin and (hits := table.origin.hits) is not None:
        if "hits_b" in (facts := table.origin.facts):
            parts.append(f"{counted(facts['hits_a'], 'hit')} against {facts['hits_b']:,}")
        elif hits.marked is not None:
            parts.append(f"{hits.marked:,} in {counted(len(hits), 'line')}")
        elif noun == "row":
            parts.append(counted(len(hits), "hit"))
        parts += [] if "hits_b" in facts else [rate(hits)]
        if "hits_b" not in facts and len(hits) <= _QUICKLY_COUNTED:
            parts.append(counted(hits.texts, "text"))
    return " · ".join(parts + ["--limit 0 shows all"] * bool(limit and limit < total))
