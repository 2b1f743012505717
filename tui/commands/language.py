"""The commands of the language models."""

from argparse import Namespace

from firth.engine import Corpus, Table
from firth.engine.language.options import EntropyOptions, PredictOptions
from firth.tui.commands.arguments import Parser, given
from firth.tui.commands.command import Command, declare_corpus, listing, opened


def _declare_predict(parser: Parser) -> None:
    declare_corpus(parser, PredictOptions)
    parser.add_argument("text", metavar="TEXT", help="the words so far, in quotes")


def _predict(arguments: Namespace) -> Table:
    options = given(PredictOptions, arguments)
    return opened(arguments).predict(arguments.text, **options)


LANGUAGE_COMMANDS = [
    Command(
        "predict",
        "The next word after a text, by a language model.",
        "speeches 'we need to'",
        _declare_predict,
        _predict,
    ),
    listing(
        "entropy",
        "How well each language model predicts held-out text.",
        "speeches",
        EntropyOptions,
        Corpus.entropy,
    ),
]
