"""Lines of styled text, measured in terminal cells. Both the browser and printed tables are made of them."""

import re
from collections.abc import Iterable
from typing import Any

from rich.cells import cell_len, set_cell_size, split_graphemes

from firth.engine import Hits
from firth.engine.export import number_text
from firth.engine.table import Column
from firth.engine.visible import visible

Span = tuple[str, str]  # text, and the names of its styles
Line = list[Span]

_SPACES = re.compile(r"\s+")


def shown(text: str) -> str:
    """Outside text as it goes on one line of the screen."""
    return _SPACES.sub(" ", visible(text))


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in line)


def _last_cells(text: str, width: int) -> str:
    if text.isascii():
        return text[len(text) - width :]
    used = 0
    for _, end, size in reversed(split_graphemes(text)[0]):
        if used + size > width:
            return " " * (width - used) + text[end:]
        used += size
    return text


def fit(line: Line, width: int, keep_end: bool = False) -> Line:
    """Exactly `width` cells: the line's start, padded after, or its end, padded before."""
    fitted: Line = []
    room = max(width, 0)
    for text, style in reversed(line) if keep_end else line:
        size = cell_len(text)
        if size > room:
            text, size = _last_cells(text, room) if keep_end else set_cell_size(text, room), room
        fitted.append((text, style))
        room -= size
        if not room:
            break
    fitted.append((" " * room, ""))
    return fitted[::-1] if keep_end else fitted


def padded(text: str, width: int, right: bool = False) -> str:
    """The text in exactly `width` cells, with an ellipsis if it had to be cut."""
    room = width - cell_len(text)
    if room < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * room + text if right else text + " " * room


def abridged(name: str, width: int) -> str:
    """As `padded`, but a name that ends in a number keeps it: that is what tells it from its neighbours."""
    number = re.search(r"\d{1,5}$", name)
    if number and cell_len(name) > width > len(number[0]) + 2:
        return padded(name, width - len(number[0])) + number[0]
    return padded(name, width)


def spread(left: Line, right: Line, width: int) -> Line:
    """One part at each end of a line. The left gives way."""
    return [*fit(left, width - width_of(right)), *right]


def wrap(line: Line, width: int) -> list[tuple[int, Line]]:
    """Lines of at most `width` cells, broken at spaces and newlines, each with the span that it starts in."""
    width = max(width, 2)
    lines: list[tuple[int, Line]] = [(0, [])]
    used = word_start = 0  # cells on the last line, and its first span since a space
    for number, (text, style) in enumerate(line):
        for piece in re.findall(r"\n|[^\S\n]+|\S+", text):
            if piece == "\n":
                lines.append((number, []))
                used = word_start = 0
                continue
            piece = " " * len(piece) if piece.isspace() else visible(piece)
            size = cell_len(piece)
            if used + size > width and word_start and not piece.isspace():
                carried = lines[-1][1][word_start:]
                del lines[-1][1][word_start:]
                lines.append((number, carried))
                used, word_start = width_of(carried), 0
            while used + size > width and not piece.isspace():
                head = set_cell_size(piece[: 2 * width], max(width - used, 0)).rstrip(" ")
                lines[-1][1].append((head, style))
                lines.append((number, []))
                piece, size, used = piece[len(head) :], size - cell_len(head), 0
            lines[-1][1].append((piece, style))
            used += size
            if piece.isspace():
                word_start = len(lines[-1][1])
    return lines


def cell_text(column: Column, value: Any) -> str:
    if column.kind is str:
        return "␣" if value == " " else shown(value or "")
    if column.kind is bool:
        return "yes" if value else ""
    if column.kind is float:
        return number_text(value, 2)
    return "" if value is None else f"{value:,}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def rate(hits: Hits) -> str:
    if hits.is_sample:
        return "a sample"
    per_million = hits.per_million
    return f"{per_million:,.{0 if per_million >= 100 else 1 if per_million >= 1 else 2}f} per million"


def progress_bar(stage: str, fraction: float, width: int = 20) -> str:
    done = round(fraction * width)
    return f"{'█' * done}{'░' * (width - done)} {fraction:4.0%}  {stage}"
