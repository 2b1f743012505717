"""Where a command's table and its progress go."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import get_terminal_size
from typing import IO

from firth.engine import Corpus, export
from firth.engine.description import reading_summary
from firth.engine.errors import UsageError
from firth.engine.options import Options, option, whole_number
from firth.engine.table import Table
from firth.engine.visible import visible
from firth.engine.work import Progress, watched

_QUIET_SECONDS = 0.15  # Work that is over sooner shows no bar.


class OutputOptions(Options):
    limit: int | None = option(
        None, "rows to print; 0 is all (default: a screenful, or all when piped)", whole_number, metavar="N"
    )
    format: str | None = option(
        None, "default: table on a terminal, tsv when piped", choices=("table", *export.FORMATS, "conllu")
    )
    output: str | None = option(None, "write to a file, in the format of its extension", metavar="FILE")
    overwrite: bool = option(False, "replace the output file if it exists")

    @property
    def path(self) -> Path | None:
        return None if self.output in (None, "-") else Path(self.output or "").expanduser()

    @property
    def is_terminal(self) -> bool:
        return not self.path and sys.stdout.isatty()

    @property
    def chosen_format(self) -> str:
        named = self.format or (self.path and export.format_of(self.path))
        return named or ("table" if self.is_terminal else "tsv")


def put(table: Table, options: OutputOptions, paged: bool = True) -> None:
    format, limit = options.chosen_format, options.limit or None
    if options.limit is None and options.is_terminal and format == "table" and paged:
        limit = max(get_terminal_size().lines - 4, 5)

    def write(file: IO[bytes]) -> None:
        if format == "table":
            from firth.tui.commands.printer import print_table

            print_table(table, file, limit, get_terminal_size().columns if options.is_terminal else None)
        else:
            export.write(table, file, format, limit)

    if options.path:
        with progress_shown(), export.new_file(options.path, options.overwrite) as file:
            write(file)
    elif format == "xlsx" and options.is_terminal:
        raise UsageError("xlsx is not for the terminal; add --output FILE.xlsx")
    else:
        write(sys.stdout.buffer)


@contextmanager
def progress_shown() -> Iterator[None]:
    """A bar on standard error, if that is a terminal, which is gone when the work ends."""
    began = time.monotonic()
    drawn = ""

    def draw(progress: Progress) -> None:
        nonlocal drawn
        if sys.stderr.isatty() and time.monotonic() - began > _QUIET_SECONDS:
            from firth.tui.layout import progress_bar

            if drawn != (bar := progress_bar(*progress)[: get_terminal_size().columns - 1]):
                print(f"\r{bar}\x1b[K", end="", file=sys.stderr, flush=True)
                drawn = bar

    try:
        with watched(draw):
            yield
    finally:
        if drawn:
            erase_progress()


def erase_progress() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def tell(*lines: str) -> None:
    """Remarks go to standard error, in place of any progress bar."""
    erase_progress()
    for line in lines:
        print(visible(line), file=sys.stderr)


def report_reading(corpus: Corpus) -> None:
    tell(*reading_summary(corpus))
