"""What a command is, and the kind that runs an analysis."""

import sys
from argparse import Namespace
from collections.abc import Callable
from typing import NamedTuple

from firth.engine import Corpus, Hits, Table
from firth.engine.options import Options
from firth.tui.commands.arguments import CORPUS_HELP, QUERY_HELP, Parser, corpus_of, given, hits_of
from firth.tui.commands.output import OutputOptions, progress_shown, put, report_reading, tell


class Command(NamedTuple):
    name: str
    summary: str
    example: str
    declare: Callable[[Parser], object]
    run: Callable[[Namespace], Table | None]

    def parser(self, after_name: bool = False) -> Parser:
        parser = Parser(f"firth {self.name}", self.summary, f"example:\n  firth {self.name} {self.example}")
        if after_name:
            parser.add_argument("command")
        self.declare(parser)
        parser.add_options("output", OutputOptions)
        return parser

    def execute(self, words: list[str]) -> None:
        arguments = self.parser().read(words)
        output = OutputOptions(**given(OutputOptions, arguments))
        with progress_shown():
            table = self.run(arguments)
        if table is not None:
            if table.origin and (note := table.origin.facts.get("note")):
                tell(f"firth: {note}")
            put(table, output, paged=table.origin is not None)


def declare_corpus(parser: Parser, options: type[Options] = Options) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS_HELP)
    parser.add_options("the table", options)
    parser.add_corpus_options()


def declare_query(parser: Parser, options: type[Options]) -> None:
    declare_corpus(parser, options)
    parser.add_argument("query", metavar="QUERY", help=QUERY_HELP)
    group = parser.add_search_options()
    group.add_argument("--sample", type=int, metavar="N", help="use a random N of the hits")
    group.add_argument("--seed", type=int, default=0, metavar="S", help="the same seed draws the same sample")


def opened(arguments: Namespace) -> Corpus:
    """The corpus. A script hears how it was read only if something was left out."""
    corpus = corpus_of(arguments)
    if corpus.index.is_new and (sys.stderr.isatty() or corpus.index.notes):
        report_reading(corpus)
    return corpus


def queried(arguments: Namespace) -> Hits:
    hits = hits_of(opened(arguments), arguments.query, arguments)
    if hits.advice:
        tell(f"firth: no hits. {hits.advice}")
    return hits if arguments.sample is None else hits.sample(arguments.sample, arguments.seed)


def analysis(
    name: str, summary: str, example: str, options: type[Options], run: Callable[..., Table]
) -> Command:
    """The command for a method of `Hits` that takes these options."""

    def analyse(arguments: Namespace) -> Table:
        settings = given(options, arguments)  # first, so that a slip is not found only after indexing
        return run(queried(arguments), **settings)

    return Command(name, summary, example, lambda parser: declare_query(parser, options), analyse)


def listing(
    name: str, summary: str, example: str, options: type[Options], run: Callable[..., Table], **operands: str
) -> Command:
    """The command for a method of `Corpus` that takes these options. Each operand is given with its help."""

    def declare(parser: Parser) -> None:
        declare_corpus(parser, options)
        for operand, text in operands.items():
            parser.add_argument(operand, metavar=operand.upper(), help=text)

    def analyse(arguments: Namespace) -> Table:
        settings = given(options, arguments)
        return run(opened(arguments), *map(vars(arguments).get, operands), **settings)

    return Command(name, summary, example, declare, analyse)
