"""The commands that make, list and delete indexes."""

from argparse import Namespace
from pathlib import Path

from firth.engine import Table, cache, home, index_corpus, list_corpora, remove_corpus
from firth.engine.catalog import Listing
from firth.engine.description import cache_table, facts_table, listing_table
from firth.engine.errors import InputError, UsageError
from firth.engine.readers.options import ReadingOptions
from firth.tui.commands.arguments import Parser, corpus_of, given
from firth.tui.commands.command import Command, declare_corpus
from firth.tui.commands.output import report_reading, tell


def _declare_index(parser: Parser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files and folders, or - for standard input")
    parser.add_argument("--name", help="what to call the corpus (default: the first path's name)")
    parser.add_argument(
        "--into", metavar="FOLDER", help="put the index there, for others to open by its path"
    )
    parser.add_options("reading the corpus", ReadingOptions)


def _index(arguments: Namespace) -> Table:
    from firth.tui.commands.registry import COMMANDS

    name = Path(arguments.paths[0]).resolve().stem if arguments.name is None else arguments.name
    if name in COMMANDS:
        raise UsageError(f"'{name}' is a command; choose another --name")
    corpus = index_corpus(arguments.paths, name, arguments.into, **given(ReadingOptions, arguments))
    report_reading(corpus)
    if corpus.index.tagger:
        corpus.attribute("tag")
    if arguments.into is not None:
        tell(f"Anyone who may read {corpus.source} can open it by that path, and read its texts whole.")
    return listing_table([Listing.of(corpus)])


def _remove(arguments: Namespace) -> None:
    remove_corpus(arguments.name)
    tell(f"Removed the index of {arguments.name}. Its texts and your labels are untouched.")


def _declare_cache(parser: Parser) -> None:
    parser.add_argument(
        "path", nargs="?", metavar="PATH", help="only the indexes of this path, or of paths in it"
    )
    parser.add_argument("--clear", action="store_true", help="delete them; texts and labels are untouched")


def _cache(arguments: Namespace) -> Table | None:
    entries = cache.cached()
    if arguments.path is not None:
        path = Path(arguments.path).expanduser()
        roots = [
            path.absolute(),
            path.resolve(),
            *[home.sample_path(path.name)] * (str(path) in home.SAMPLES),
        ]
        entries = [entry for entry in entries if any(map(Path(entry.source).is_relative_to, roots))]
        if not entries:
            raise InputError(f"nothing of {arguments.path} is in the cache; `firth cache` lists what is")
    if not arguments.clear:
        return cache_table(entries)
    gone = cache.clear(entries)
    kept = f" {len(entries) - len(gone)} that another firth is building stayed." * (len(gone) < len(entries))
    tell(f"Cleared {len(gone)} from the cache, {sum(entry.size for entry in gone) / 1e6:,.1f} MB.{kept}")
    return None


STORAGE_COMMANDS = [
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
    Command("cache", "List or clear the indexes of paths.", "--clear", _declare_cache, _cache),
]
