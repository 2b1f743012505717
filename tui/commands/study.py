"""The commands that read a user's own work, and the one that picks examples."""

from firth.engine import Corpus, Hits
from firth.engine.options import Options
from firth.engine.stats.examples import ExampleOptions
from firth.engine.study.saved import saved_table
from firth.engine.study.senses import LabelOptions
from firth.tui.commands.command import analysis, listing

STUDY_COMMANDS = [
    analysis(
        "examples",
        "Sentences fit for a dictionary.",
        "novels '{sail}' --limit 5",
        ExampleOptions,
        Hits.examples,
    ),
    listing(
        "labels", "The lines that you have labelled.", "speeches --headword take", LabelOptions, Corpus.labels
    ),
    analysis("senses", "Each label's share of a query's lines.", "speeches '{take}'", Options, Hits.senses),
    listing("saved", "Your saved queries and subcorpora.", "speeches", Options, saved_table),
]
