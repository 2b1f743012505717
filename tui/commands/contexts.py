"""The commands for contexts and word classes. Their analyses are loaded only when one is run."""

from argparse import Namespace

from firth.engine import Corpus, Hits, Table
from firth.engine.contexts.options import (
    AlignOptions,
    ChanceOptions,
    ClassOptions,
    ContextOptions,
    NearestOptions,
    SimilarOptions,
    TreeOptions,
)
from firth.tui.commands.arguments import Parser, given
from firth.tui.commands.command import Command, analysis, listing
from firth.tui.commands.output import OutputOptions, tell


def _declare_align(parser: Parser) -> None:
    parser.add_argument("texts", nargs="+", metavar="TEXT", help="two or more phrases, each in quotes")
    parser.add_options("the alignment", AlignOptions)


def _align(arguments: Namespace) -> Table:
    from firth.engine.contexts.texts import Alignment

    table = Alignment(arguments.texts, AlignOptions(**given(AlignOptions, arguments)))
    if OutputOptions(**given(OutputOptions, arguments)).chosen_format == "table":
        distances = [f"{name} {round(value, 3):g}" for name, value in table.distances.items()]
        tell("The first two: " + ", ".join(distances[:4]), ", ".join(distances[4:]))
    return table


CONTEXT_COMMANDS = [
    analysis(
        "contexts",
        "Lines in classes of similar contexts.",
        "speeches strong --summary",
        ContextOptions,
        Hits.contexts,
    ),
    analysis(
        "nearest", "The lines most like one line.", "speeches strong --line 9", NearestOptions, Hits.nearest
    ),
    analysis(
        "tree", "What precedes and follows, as a tree.", "speeches strong --order 1", TreeOptions, Hits.tree
    ),
    Command(
        "align",
        "Phrases aligned in a table, and their distances.",
        "'the boy went home' 'the tall boy drove home'",
        _declare_align,
        _align,
    ),
    listing(
        "chance",
        "Distances between real contexts against those between random ones.",
        "speeches --half-weight 12",
        ChanceOptions,
        Corpus.chance,
    ),
    listing(
        "classes",
        "Classes of words that keep the same company.",
        "novels --summary",
        ClassOptions,
        Corpus.classes,
    ),
    listing(
        "similar",
        "The words whose company is like a word's.",
        "speeches strong",
        SimilarOptions,
        Corpus.similar,
        word="one word",
    ),
]
