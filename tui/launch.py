"""From the command line to the browser."""

import os
import sys
from argparse import Namespace

from firth.engine import Corpus, Hits, InputError, UsageError, list_corpora, open_corpus
from firth.engine.query.tree import SearchOptions
from firth.engine.readers.options import ReadingOptions
from firth.engine.work import interruptibly
from firth.tui import memory
from firth.tui.commands.arguments import CORPUS_HELP, QUERY_HELP, Parser, corpus_of, given, hits_of
from firth.tui.commands.completion import complete
from firth.tui.commands.output import progress_shown
from firth.tui.commands.registry import COMMANDS


def _parser() -> Parser:
    commands = "\n".join(f"  {command.name:12}{command.summary}" for command in COMMANDS.values())
    examples = "  firth\n  firth ~/texts 'strong tea'\n  firth collocates novels sea --sort mi"
    parser = Parser(
        "firth",
        f"A concordancer for the terminal. Without a command it opens the browser.\n\ncommands:\n{commands}",
        f"examples:\n{examples}",
        "firth [CORPUS [QUERY]] [options]\n       firth COMMAND --help",
    )
    parser.add_argument("corpus", nargs="?", metavar="CORPUS", help=CORPUS_HELP)
    parser.add_argument("query", nargs="?", metavar="QUERY", help=QUERY_HELP)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_corpus_options()
    parser.add_search_options()
    return parser


def browse(words: list[str]) -> int:
    if "_ARGCOMPLETE" in os.environ:
        complete(COMMANDS, _parser())
    if words and not os.path.exists(words[0]) and len(words) > 2:  # noqa: PTH110
        _suggest_command(words[0])
    arguments = _parser().read(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"firth {version('firth')}")
        return 0
    from firth.tui.settings import read_settings

    settings = read_settings()
    options = settings.applied("search", SearchOptions()).but(**given(SearchOptions, arguments))
    vars(arguments).update(options.settings())

    def opened() -> tuple[Corpus, Hits | None]:
        with progress_shown():
            corpus = corpus_of(arguments) if arguments.corpus is not None else _last_corpus(arguments)
            return corpus, hits_of(corpus, arguments.query, arguments) if arguments.query else None

    corpus, hits = interruptibly(opened)
    _need_terminal()

    from firth.tui.app import Browser

    browser = Browser(corpus, hits, options, settings, None if words else memory.last_visit())
    browser.run()
    return browser.return_code or 0


def _suggest_command(word: str) -> None:
    from difflib import get_close_matches

    close = get_close_matches(word, COMMANDS, 1, 0.75)
    if close and word not in [listing.name for listing in list_corpora()]:
        raise UsageError(f"'{word}' is no command or corpus; did you mean `firth {close[0]}`?")


def _last_corpus(arguments: Namespace) -> Corpus:
    options = given(ReadingOptions, arguments)
    for source, remembered in memory.recent_corpora()[:1]:
        try:
            return open_corpus(source, arguments.where, **remembered | options)
        except InputError:
            pass  # It has moved or gone.
    return open_corpus("speeches", arguments.where, **options)


def _need_terminal() -> None:
    problem = UsageError("the browser needs a terminal; use a command, such as `firth kwic CORPUS QUERY`")
    if not sys.stdout.isatty():
        raise problem
    if not sys.stderr.isatty():  # where Textual draws
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
    if not sys.stdin.isatty():  # The corpus came down a pipe, and the keys must come from elsewhere.
        try:
            os.dup2(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDWR), sys.stdin.fileno())
        except OSError:
            raise problem from None
