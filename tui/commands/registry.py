"""Every command."""

from argparse import Namespace
from pathlib import Path

from firth.engine import Corpus, Hits, Table, index_corpus, list_corpora, remove_corpus
from firth.engine.catalog import Listing
from firth.engine.description import facts_table, listing_table
from firth.engine.errors import UsageError
from firth.engine.lines import LineOptions
from firth.engine.readers.options import ReadingOptions
from firth.engine.stats.collocates import CollocateOptions
from firth.engine.stats.contrast import ContrastOptions
from firth.engine.stats.forms import FormOptions
from firth.engine.stats.keywords import KeywordOptions
from firth.engine.stats.repeats import RepeatOptions
from firth.engine.stats.spread import SpreadOptions
from firth.engine.stats.words import WordOptions
from firth.tui.commands import completion, dotplot
from firth.tui.commands.arguments import Parser, corpus_of, given
from firth.tui.commands.command import Command, analysis, declare_corpus, declare_query, listing, queried
from firth.tui.commands.contexts import CONTEXT_COMMANDS
from firth.tui.commands.language import LANGUAGE_COMMANDS
from firth.tui.commands.output import report_reading, tell
from firth.tui.commands.spell import SPELLING_COMMANDS
from firth.tui.commands.study import STUDY_COMMANDS
from firth.tui.commands.tagging import TAGGING_COMMANDS


def _declare_kwic(parser: Parser) -> None:
    declare_query(parser, LineOptions)
    parser.add_argument("--sort", metavar="KEYS", help="positions such as L1,L2, or node, doc or a field")


def _kwic(arguments: Namespace) -> Table:
    options = given(LineOptions, arguments)
    hits = queried(arguments)
    return (hits if arguments.sort is None else hits.sort(arguments.sort)).concordance(**options)


def _declare_index(parser: Parser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files and folders, or - for standard input")
    parser.add_argument("--name", help="what to call the corpus (default: the first path's name)")
    parser.add_options("reading the corpus", ReadingOptions)


def _index(arguments: Namespace) -> Table:
    name = Path(arguments.paths[0]).resolve().stem if arguments.name is None else arguments.name
    if name in COMMANDS:
        raise UsageError(f"'{name}' is a command; choose another --name")
    corpus = index_corpus(arguments.paths, name, **given(ReadingOptions, arguments))
    report_reading(corpus)
    if corpus.index.tagger:
        corpus.attribute("tag")
    return listing_table([Listing.of(corpus)])


def _remove(arguments: Namespace) -> None:
    remove_corpus(arguments.name)
    tell(f"Removed the index of {arguments.name}. Its texts are untouched.")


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
    Command("index", "Index files and folders under a name.", "~/texts --name mine", _declare_index, _index),
    Command("corpora", "List named corpora and samples.", "", str, lambda _: listing_table(list_corpora())),
    Command(
        "info",
        "What a corpus holds, how it was read and what was skipped.",
        "speeches",
        declare_corpus,
        lambda arguments: facts_table(corpus_of(arguments)),
    ),
    Command(
        "remove",
        "Delete a named corpus's index, never its texts.",
        "mine",
        lambda parser: parser.add_argument("name", metavar="NAME"),
        _remove,
    ),
    Command(
        "completion",
        "A script for your shell's Tab key.",
        "bash",
        completion.declare,
        completion.print_script,
    ),
]
COMMANDS = {command.name: command for command in _ALL}
