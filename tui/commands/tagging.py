"""The commands that tag, train and parse."""

from argparse import Namespace
from contextlib import suppress

from firth.engine import Corpus, InputError, Table, UsageError
from firth.engine.export import new_file
from firth.engine.tagging.profile import ProfileOptions
from firth.engine.tagging.tables import TagOptions, TripleOptions
from firth.tui.commands.arguments import given
from firth.tui.commands.command import Command, declare_corpus, declare_query, listing, opened, queried
from firth.tui.commands.output import OutputOptions, tell

_SUMMARY_ROWS = 4  # of each relation, on a terminal


def _train(arguments: Namespace) -> None:
    output = OutputOptions(**given(OutputOptions, arguments))
    if not output.path:
        raise UsageError("say where the model goes, with --output FILE")
    with new_file(output.path, output.overwrite) as file:
        corpus = opened(arguments)
        if "tag" not in corpus.index.layers and not (
            corpus.is_named or arguments.reader or corpus.source == "-"
        ):
            arguments.reader = "tagged"  # A small file with tags of its own looks like plain text.
            with suppress(InputError):  # If it is plain text, training says so.
                corpus = opened(arguments)
        model = corpus.train()
        model.save(file)
    extras = ["lemmas"] * bool(model.lemmatizer) + ["noun phrases"] * bool(model.bracketer)
    learnt = ", ".join([f"{len(model.tagger.words):,} words", f"{len(model.tags):,} tags", *extras])
    tell(f"Learnt {learnt}. Use it with --model {output.path}")


def _profile(arguments: Namespace) -> Table:
    options, output = given(ProfileOptions, arguments), OutputOptions(**given(OutputOptions, arguments))
    if output.is_terminal and output.limit is None and not output.format and "relation" not in options:
        options.setdefault("top", _SUMMARY_ROWS)
    return queried(arguments).profile(**options)


TAGGING_COMMANDS = [
    Command(
        "profile",
        "A word's company, by grammatical relation.",
        "novels '{boat}'",
        lambda parser: declare_query(parser, ProfileOptions),
        _profile,
    ),
    listing("triples", "Subjects, verbs and objects.", "genesis --limit 10", TripleOptions, Corpus.triples),
    listing(
        "tag", "Each token's tag, lemma and noun phrase.", "genesis --format conllu", TagOptions, Corpus.tag
    ),
    Command(
        "train",
        "Make a tagger from a tagged corpus.",
        "treebank.conllu --output my.model",
        declare_corpus,
        _train,
    ),
]
