"""The dotplot command, which prints a picture and no table."""

import sys
from argparse import Namespace
from shutil import get_terminal_size

from firth.engine import UsageError
from firth.engine.catalog import open_reference
from firth.engine.export import new_file
from firth.engine.stats.dotplot import DotplotOptions
from firth.engine.visible import visible
from firth.tui.commands.arguments import Parser, given
from firth.tui.commands.command import declare_corpus, opened
from firth.tui.commands.output import OutputOptions, erase_progress


def declare(parser: Parser) -> None:
    declare_corpus(parser, DotplotOptions)
    parser.add_argument("other", nargs="?", metavar="CORPUS", help="one for the side (default: the same)")


def run(arguments: Namespace) -> None:
    options, output = given(DotplotOptions, arguments), OutputOptions(**given(OutputOptions, arguments))
    if output.format or (output.path and output.path.suffix.lower() != ".png"):
        raise UsageError("a dotplot is a picture; see it in the terminal, or give --output FILE.png")
    corpus = opened(arguments)
    plot = corpus.dotplot(arguments.other and open_reference(arguments.other, corpus), **options)
    if output.path:
        with new_file(output.path, output.overwrite) as file:
            plot.write_png(file)
        return
    from firth.tui.plotting import axis_name, plotted

    columns, lines = get_terminal_size()
    height = max(min(lines - 4, (columns - 1) // 2), 4)
    rows = ["".join(row) for row in plotted(plot, plot.whole, 2 * height, height)]
    legend = f"across: {axis_name(plot.across)} · down: {axis_name(plot.down)} · {plot.options.n}-grams"
    erase_progress()
    sys.stdout.buffer.write("\n".join([*rows, visible(legend), ""]).encode())
    sys.stdout.flush()
