"""A word profile: the company that some hits keep, by grammatical relation."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.options import Options, option, whole_number
from firth.engine.query.steps import PROFILE_RELATIONS, Related
from firth.engine.stats.collocates import LOGDICE, MI
from firth.engine.stats.counting import T
from firth.engine.stats.measures import log_dice, mutual_information, t_score
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values
from firth.engine.work import on_all_cores

if TYPE_CHECKING:
    from firth.engine.hits import Hits

RELATION = Column("relation", str, "how the word is joined to the node")
WORD = Column("word", str, "its lemma, with a verb's particle")
F = Column("f", int, "how often it has this relation with the node")
F_WORD = Column("f_word", int, "how often it has this relation with anything")


class ProfileOptions(Options):
    min_freq: int = option(1, "list only words seen this often", whole_number, metavar="N")
    top: int = option(0, "the words to list for each relation; 0 is all", whole_number, metavar="N")
    relation: str | None = option(None, "list one relation alone", choices=PROFILE_RELATIONS, metavar="NAME")
    sort: str = option("logdice", "the column that ranks each relation's words", metavar="COLUMN")


def profile(hits: "Hits", options: ProfileOptions) -> ArrayTable:
    from firth.engine.tagging.layers import Annotation
    from firth.engine.tagging.links import Relation

    names = [options.relation] if options.relation else PROFILE_RELATIONS
    relations, spans = [Relation(hits.corpus, name) for name in names], hits.spans

    def count(number: int) -> Ints:
        counts, totals = relations[number].counts(spans), relations[number].totals()
        ids = np.flatnonzero(counts >= max(options.min_freq, 1))
        return np.stack(
            np.broadcast_arrays(number, ids, counts[ids], totals[ids], counts.sum(), totals.sum())
        )

    numbers, ids, f, f_word, f_node, size = np.hstack(
        on_all_cores(count, range(len(names)), len(spans) > 9_999)
    )

    def words(rows: Ints) -> list[str]:
        return [relations[numbers[row]].lexicon[ids[row]] for row in rows.tolist()]

    expected = f_node * (f_word / size)
    data: dict[Column, Values] = {
        RELATION: Labels(numbers, lambda chosen: [names[number] for number in chosen.tolist()]),
        WORD: Labels(np.arange(len(ids)), words),
        F: f,
        F_WORD: f_word,
        MI: mutual_information(f, expected),
        T: t_score(f, expected),
        LOGDICE: log_dice(f, f_node, f_word),
    }
    totals = {name: int(f_node[numbers == n][:1].sum()) for n, name in enumerate(names)}
    facts = {"links": totals, **Annotation(hits.corpus.index).note(hits.corpus.document_ids)}
    table = ArrayTable(
        data,
        Origin("profile", hits.corpus, options, hits, facts),
        lambda row, _: hits.then(Related(names[numbers[row]], words(np.array([row]))[0])),
    ).sort(options.sort)
    order = table.numbers("relation").argsort(kind="stable")
    ranks = np.arange(len(order)) - numbers.searchsorted(numbers)
    return table.subset(order[ranks < (options.top or len(order))])
