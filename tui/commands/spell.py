"""The spelling commands."""

import sys
from argparse import Namespace
from pathlib import Path

from firth.engine import Corpus, Table, UsageError
from firth.engine.correction.tables import SpellOptions, TypoOptions, spell
from firth.engine.options import flagged
from firth.engine.readers.options import ReadingOptions
from firth.tui.commands.arguments import Parser, given
from firth.tui.commands.command import Command, listing, opened
from firth.tui.commands.output import OutputOptions

_MOST_BYTES = 20_000_000


def _declare(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="a plain text, or - for standard input")
    parser.add_argument(
        "--corpus", metavar="CORPUS", help="the corpus whose words and habits count (default: speeches)"
    )
    parser.add_options("the table", SpellOptions).add_argument(
        "--file-encoding", metavar="NAME", help="the encoding of FILE (default: detected)"
    )
    parser.add_corpus_options()


def _spell(arguments: Namespace) -> Table:
    from firth.engine.correction.files import decoded, read_text

    options, name = SpellOptions(**given(SpellOptions, arguments)), arguments.file
    if arguments.corpus is None:  # Then the only file that --encoding can mean is FILE.
        arguments.file_encoding, arguments.encoding = arguments.file_encoding or arguments.encoding, None
        if ReadingOptions(**given(ReadingOptions, arguments)).language not in (None, "en"):
            raise UsageError("only English is built in; give texts in that language with --corpus")
        arguments.corpus, arguments.language = "speeches", None
    encoding = ReadingOptions(encoding=arguments.file_encoding).encoding
    if name != "-":
        text = read_text(Path(name).expanduser(), _MOST_BYTES, encoding).text
    elif arguments.corpus == "-":
        raise UsageError("the text and the corpus cannot both be standard input")
    else:
        text = decoded(sys.stdin.buffer, "standard input", _MOST_BYTES, encoding).text
    operands = [f"./{name}" if name.startswith("-") and name != "-" else name]
    operands += flagged("--file-encoding", encoding) if encoding else []
    table = spell(opened(arguments), text, options, tuple(operands))
    return table.as_for(OutputOptions(**given(OutputOptions, arguments)).chosen_format)


SPELLING_COMMANDS = [
    Command(
        "spell",
        "The doubtful words of a text, with corrections.",
        "draft.txt --corpus novels",
        _declare,
        _spell,
    ),
    listing("typos", "A corpus's own likely typos.", "speeches --min-freq 2", TypoOptions, Corpus.typos),
]
