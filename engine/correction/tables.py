"""The doubtful words of a text, and the likely typos of a corpus. Importing this module is cheap."""

import shlex
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.index.strings import Strings
from firth.engine.options import Options, flagged, option, whole_number
from firth.engine.stats.counting import WORD
from firth.engine.table import ArrayTable, Column, Labels, Origin, Row, Table, Values

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

_REVISION = 1  # Raise it when a model or a rule changes, so that stored lists are made again.
_LEAST_ODDS = 2  # nats, for a corpus's word to be listed
_LEAST_ODDS_OF_NAME = 9  # for one that always has a capital
_SHORTEST_TYPO = 4  # Shorter strings are mostly abbreviations.

BITS = Column("bits", float, "the evidence for a slip and against a new word; each bit doubles the odds")


class SpellOptions(Options):
    suggestions: int = option(5, "the most corrections to give for a word", whole_number, metavar="N")
    no_personal: bool = option(False, "doubt the words of your personal list too")


class TypoOptions(Options):
    min_freq: int = option(1, "list only typos that occur this often", whole_number, metavar="N")
    sort: str = option("f", "the column to sort by", metavar="COLUMN")


class SpellOrigin(Origin):
    def command_line(self) -> str | None:
        """The corpus is a flag here, and a text that no file holds has no command."""
        if not self.operands:
            return None
        flags = [
            *flagged("--corpus", self.corpus.source),
            *self.corpus.arguments(),
            *self.options.arguments(),
        ]
        return shlex.join(["firth", "spell", *self.operands, *flags])


class Doubts(Table):
    """`rows` gives each word's suggestions as [word, probability] pairs. Flat files have them as text."""

    def __init__(self, rows: list[tuple[int, int, str, list[list[Any]]]], origin: Origin) -> None:
        super().__init__(
            [Column("line", int), Column("column", int), Column("word", str), Column("suggestions", str)],
            origin,
        )
        self._rows = rows
        self._has_pairs = False

    def __len__(self) -> int:
        return len(self._rows)

    def as_for(self, format: str) -> "Doubts":
        """With pairs in its cells, if the format's cells can be lists."""
        table = copy(self)
        table._has_pairs = format in ("json", "jsonl")
        return table

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        cells: list[list[Any]] = [
            [row[number] for row in self._rows[start:stop]] for number in range(len(self.columns))
        ]
        if not self._has_pairs:
            cells[-1] = [
                ", ".join(f"{word} {p:.0%}" for n, (word, p) in enumerate(pairs) if p >= 0.005 or not n)
                for pairs in cells[-1]
            ]
        return cells

    def rows(self, start: int = 0, stop: int | None = None) -> list[Row]:
        return Table.rows(self.as_for("json"), start, stop)


def spell(corpus: "Corpus", text: str, options: SpellOptions, operands: tuple[str, ...] = ()) -> Doubts:
    """`operands` name the text's file on the command line."""
    from firth.engine.correction.personal import personal_words
    from firth.engine.correction.proof import readings
    from firth.engine.correction.speller import speller_of

    speller = speller_of(corpus)
    personal = frozenset() if options.no_personal else personal_words(speller.language)
    rows, line, column = [], 1, 1

    def advance(passed: str) -> tuple[int, int]:
        _, newline, last = passed.rpartition("\n")
        return line + passed.count("\n"), (1 if newline else column) + len(last)

    # Composed, a text has the same columns however its accents were typed.
    for reading in readings(speller, normalize("NFC", text.replace("\r\n", "\n")), personal):
        at = 0
        for number in reading.doubts:
            start, stop = reading.words[number].start, reading.stop_of(number)
            (line, column), at = advance(reading.text[at:start]), start
            pairs = [
                [found.word, found.probability]
                for found in reading.suggestions(number, options.suggestions + 2)
                if not found.is_as_written and found.stop == stop
            ]
            rows.append((line, column, reading.text[start:stop], pairs[: options.suggestions]))
        line, column = advance(reading.text[at:])
    facts = {"english": speller.vocabulary.is_english, "personal_words": len(personal)}
    return Doubts(rows, SpellOrigin("spell", corpus, options, facts=facts, operands=operands))


def _found_typos(corpus: "Corpus") -> dict[str, Ints]:
    """Words' ids with their corrections, the likeliest slips first."""
    from firth.engine.correction.speller import speller_of

    speller = speller_of(corpus)
    words = speller.vocabulary
    ids = np.flatnonzero(((words.counts > 0) & ~words.is_listed)[: words.edge])
    ids = ids[[len(words.words[number]) >= _SHORTEST_TYPO for number in ids.tolist()]]
    ids = ids[speller.typo_odds(ids)[0] > _LEAST_ODDS]
    small = set(corpus.attribute("word", case=True).lexicon.strings) if len(ids) else set()
    is_small = np.array([words.words[number] in small for number in ids.tolist()], np.bool_)
    ids = ids[is_small | (speller.typo_odds(ids)[0] > _LEAST_ODDS_OF_NAME)]
    ids = ids[np.argsort(-speller.typo_odds(ids)[0], kind="stable")]
    odds, meant = speller.typo_odds(ids)
    corrections = [words.words[number] for number in meant.tolist()]
    f_meant = words.counts[meant]
    for row in np.flatnonzero(f_meant == 0).tolist():
        if "'" in corrections[row]:  # which the corpus has as two tokens
            f_meant[row] = len(corpus.search(f'"{corrections[row]}"'))
    arrays = {"ids": words.corpus_ids[ids], "odds": odds, "f_meant": f_meant}
    return arrays | Strings.of(corrections).arrays("corrections")


def typos(corpus: "Corpus", options: TypoOptions) -> ArrayTable:
    find, attribute = partial(_found_typos, corpus), corpus.attribute("word")
    is_whole = corpus.mask is None
    found = corpus.index.derived.get(f"typos-{_REVISION}", "find the typos", find) if is_whole else find()
    f = corpus.counts(attribute, found["ids"])
    rows = np.flatnonzero(f >= options.min_freq)
    ids, corrections = found["ids"][rows], Strings.load(found, "corrections").take(rows)

    def hits(row: int, column: str | None) -> "Hits":
        if column != "f_correction":
            return corpus.hits_of(attribute, int(ids[row]))
        return corpus.search(f'"{corrections[row]}"')

    data: dict[Column, Values] = {
        WORD: Labels(ids, attribute.lexicon.strings.take),
        Column("correction", str, "the word that was most likely meant"): Labels.of(corrections),
        Column("f", int, "how often it is written so"): f[rows],
        Column("f_correction", int, "how often that word occurs"): found["f_meant"][rows],
        BITS: found["odds"][rows] / np.log(2),
    }
    return ArrayTable(data, Origin("typos", corpus, options), hits).sort(options.sort)
