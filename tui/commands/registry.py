"""Every command."""

from argparse import Namespace

from firth.engine import Corpus, Hits, Table
from firth.engine.lines import LineOptions
from firth.engine.stats.collocates import CollocateOptions
from firth.engine.stats.contrast import ContrastOptions
from firth.engine.stats.forms import FormOptions
from firth.engine.stats.keywords import KeywordOptions
from firth.engine.stats.repeats import RepeatOptions
from firth.engine.stats.spread import SpreadOptions
from firth.engine.stats.words import WordOptions
from firth.tui.commands import completion, dotplot
from firth.tui.commands.arguments import Parser, given
from firth.tui.commands.command import Command, analysis, declare_query, listing, queried
from firth.tui.commands.contexts import CONTEXT_COMMANDS
from firth.tui.commands.language import LANGUAGE_COMMANDS
from firth.tui.commands.spell import SPELLING_COMMANDS
from firth.tui.commands.storage import STORAGE_COMMANDS
from firth.tui.commands.study import STUDY_COMMANDS
from firth.tui.commands.tagging import TAGGING_COMMANDS


def _declare_kwic(parser: Parser) -> None:
    declare_query(parser, LineOptions)
    parser.add_argument("--sort", metavar="KEYS", help="positions such as L1,L2, or node, doc or a field")


def _kwic(arguments: Namespace) -> Table:
    options = given(LineOptions, arguments)
    hits = queried(arguments)
    return (hits if arguments.sort is None else hits.sort(arguments.sort)).concordance(**options)


def _declare_contrast(parser: Parser) -> None:
    declare_query(parser, ContrastOptions)
    parser.add_argument("second", nargs="?", metavar="QUERY", help="the query to contrast it with")


def _contrast(arguments: Namespace) -> Table:
    arguments.against = arguments.second or arguments.against
    options = given(ContrastOptions, arguments)
    return queried(arguments).contrast(**options)


_ALL = [
    Command("kwic", "Concordance lines.", "speeches 'strong*' --sort L1,L2", _declare_kwic, _kwic),
    analysis("forms", "The forms of a query's hits.", "speeches '{take}'", FormOptions, Hits.forms),
    analysis(
        "collocates",
        "The words that keep a query company.",
        "speeches strong --window 0,1 --sort mi",
        CollocateOptions,
        Hits.collocates,
    ),
    Command(
        "contrast",
        "The company of one query against another's.",
        "speeches strong powerful",
        _declare_contrast,
        _contrast,
    ),
    *CONTEXT_COMMANDS,
    analysis(
        "spread",
        "Where a query's hits fall, and how burstily.",
        "speeches war --field year",
        SpreadOptions,
        Hits.spread,
    ),
    listing(
        "words", "Frequencies of words and n-grams.", "novels --n 3 --min-freq 5", WordOptions, Corpus.words
    ),
    *TAGGING_COMMANDS,
    *STUDY_COMMANDS,
    listing("repeats", "The longest repeated passages.", "genesis --limit 10", RepeatOptions, Corpus.repeats),
    listing(
        "keywords",
        "The words that set some texts apart.",
        "speeches --where 'year>=1945'",
        KeywordOptions,
        Corpus.keywords,
    ),
    *SPELLING_COMMANDS,
    Command(
        "dotplot",
        "A picture of where texts repeat.",
        "genesis --output genesis.png",
        dotplot.declare,
        dotplot.run,
    ),
    *LANGUAGE_COMMANDS,
    *STORAGE_COMMANDS,
    Command(
        "completion",
        "A script for your shell's Tab key.",
        "bash",
        completion.declare,
        completion.print_script,
    ),
]
COMMANDS = {command.name: command for command in _ALL}
