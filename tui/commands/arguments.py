"""Command-line arguments, from the engine's declarations of options."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from firth.engine import Corpus, Hits, open_corpus
from firth.engine.errors import UsageError
from firth.engine.options import Options, as_text
from firth.engine.query.tree import SearchOptions
from firth.engine.readers.options import ReadingOptions

CORPUS_HELP = "a file, a folder, a name given to `firth index`, a sample, or - for standard input"
QUERY_HELP = "words, with * ? and | as in 'strong*|powerful tea', or CQL"


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str = "", usage: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, usage, description, epilog, formatter_class=formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized") and ": -" not in message:
            message += " (put a query of several words, or with * or ?, in quotes)"
        raise UsageError(f"{message}; see `{self.prog} --help`")

    def add_options(self, title: str, options: type[Options]) -> argparse._ArgumentGroup:
        group = self.add_argument_group(title)
        for option in options.declared():
            text = option.help.replace("%", "%%")
            if option.is_switch:
                group.add_argument(option.flag, action="store_true", default=None, help=text)
                continue
            default = "" if option.default is None else f" (default: {as_text(option.default)})"
            # The tagger is a command's --model too, unless that has a model of its own.
            is_model = option.name == "tagger" and "--model" not in self._option_string_actions
            flags = [option.flag, "--model"] if is_model else [option.flag]
            group.add_argument(
                *flags, metavar=option.metavar or "|".join(option.choices), help=text + default
            )
        return group

    def add_corpus_options(self) -> None:
        self.add_options("reading the corpus", ReadingOptions).add_argument(
            "--where",
            action="append",
            default=[],
            metavar="CONDITION",
            help="use only texts that meet it, such as 'year>=1945'; may repeat",
        )

    def add_search_options(self) -> argparse._ArgumentGroup:
        group = self.add_options("searching", SearchOptions)
        group.add_argument(
            "--step",
            action="append",
            default=[],
            help="a step from the browser's trail: 'R1 economy', 'not L5..R5 tax', 'unique'; may repeat",
        )
        return group

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        # The intermixed kind lets flags come between optional operands, but mishandles `--`.
        return self.parse_args(arguments) if "--" in arguments else self.parse_intermixed_args(arguments)


def given(options: type[Options], arguments: argparse.Namespace) -> dict[str, Any]:
    """The options of one kind that were on the command line, checked."""
    values = {option: getattr(arguments, option.name) for option in options.declared()}
    return {option.name: option.checked(value) for option, value in values.items() if value is not None}


def corpus_of(arguments: argparse.Namespace) -> Corpus:
    return open_corpus(arguments.corpus, arguments.where, **given(ReadingOptions, arguments))


def hits_of(corpus: Corpus, query: str, arguments: argparse.Namespace) -> Hits:
    hits = corpus.search(query, **given(SearchOptions, arguments))
    for step in arguments.step:
        hits = hits.then(step)
    return hits
