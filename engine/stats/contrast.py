"""Church's t-score of difference: the words that keep one query company more than another."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, run_starts
from firth.engine.errors import UsageError
from firth.engine.index.attributes import Attribute
from firth.engine.options import option
from firth.engine.query.steps import TRIPLE_RELATIONS, Inside, Labelled, Near, OnePer, Related
from firth.engine.stats.collocates import WindowOptions, count_by_position
from firth.engine.stats.counting import WORD
from firth.engine.stats.measures import church_t, pooled_t
from firth.engine.stats.units import unit_frequencies
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values

if TYPE_CHECKING:
    from firth.engine.hits import Hits

RELATIONS = TRIPLE_RELATIONS | {
    name: name for name in ("subjects", "objects", "modifiers", "modifies", "and/or")
}
UNITS = ("window", "sentence", "document", *RELATIONS)

F_A = Column("f_a", int, "how often it goes with the first query")
F_B = Column("f_b", int, "how often it goes with the second")
T = Column("t", float, "how sure the difference is; beyond 2 or -2 it is hardly chance")
T_CHURCH = Column("t_church", float, "Church's own t, which leans towards the commoner query")


class ContrastOptions(WindowOptions):
    against: str | None = option(
        None, "the second query (default: the first, in other texts)", metavar="QUERY"
    )
    unit: str = option("window", "the company to compare", choices=UNITS)
    where_a: str | None = option(None, "texts for the first query, such as year<1900", metavar="CONDITION")
    where_b: str | None = option(None, "texts for the second (default: the rest)", metavar="CONDITION")
    label_a: str | None = option(None, "contrast the lines with this sense label", metavar="LABEL")
    label_b: str | None = option(None, "against those with this one", metavar="LABEL")
    sort: str = option("t", "the column to sort by", metavar="COLUMN")


def sides(hits: "Hits", options: ContrastOptions) -> tuple["Hits", "Hits"]:
    """The two sets of hits. The first one's steps are taken for the second too."""
    a, b = options.where_a, options.where_b
    if options.label_a or options.label_b:
        if a or b or options.against or not (options.label_a and options.label_b):
            raise UsageError("to contrast senses, give both labels and no second query or texts")
        return hits.then(Labelled(options.label_a)), hits.then(Labelled(options.label_b))
    if not (a or b or options.against):
        raise UsageError("there is nothing to contrast with; give a second query, or --where-a CONDITION")
    if not (a or b):
        return hits, hits.again(query=options.against)
    first, second = hits.corpus.where(a or f"not {b}"), hits.corpus.where(b or f"not {a}")
    return hits.again(first), hits.again(second, query=options.against)


def contrast(hits: "Hits", options: ContrastOptions, other: "Hits | None" = None) -> ArrayTable:
    first, second = sides(hits, options) if other is None else (hits, other)
    attribute = first.attribute(options.by)
    if attribute is not second.attribute(options.by):
        raise UsageError("both sets of hits must come from one opened corpus, with the same `case`")
    if relation := RELATIONS.get(options.unit):
        from firth.engine.tagging.links import Relation

        links = Relation(first.corpus, relation)
        lexicon, f_a, f_b = links.lexicon, links.counts(first.spans), links.counts(second.spans)
        size_a, size_b = int(f_a.sum()), int(f_b.sum())
    else:
        (f_a, size_a), (f_b, size_b) = (_company(side, attribute, options) for side in (first, second))
        lexicon = attribute.lexicon
    seen = np.flatnonzero(f_a + f_b)
    ids = seen[options.lists(lexicon, seen, f_a[seen] + f_b[seen])]
    f_a, f_b = f_a[ids], f_b[ids]
    data: dict[Column, Values] = {
        WORD: Labels(ids, lexicon.strings.take),
        F_A: f_a,
        F_B: f_b,
        T: pooled_t(f_a, size_a, f_b, size_b),
        T_CHURCH: church_t(f_a, size_a, f_b, size_b, max(len(seen), 1)),
    }

    def open_row(row: int, column: str | None) -> "Hits":
        side = second if column == "f_b" or (column != "f_a" and not f_a[row]) else first
        if relation:
            return side.then(Related(relation, lexicon[int(ids[row])]))
        word, offsets = side.filter_for(options.by, lexicon[int(ids[row])]), options.window.offsets
        if options.unit == "window":
            return side.then(Near(word, offsets[0], offsets[-1]))
        return side.then(Inside(word, options.unit)).then(OnePer(options.unit))

    facts = {"hits_a": len(first), "hits_b": len(second), "n_a": size_a, "n_b": size_b, "types": len(seen)}
    origin = Origin(
        "contrast" if other is None else None,
        hits.corpus,
        options,
        hits,
        {**facts, **options.facts(len(ids), len(seen))},
    )
    table = ArrayTable(data, origin, open_row).sort(options.sort)
    table.is_two_sided = table.sorted_by in (T, T_CHURCH)
    return table


def _company(hits: "Hits", attribute: Attribute, options: ContrastOptions) -> tuple[Ints, int]:
    """A count for each id, and the number of slots or units."""
    if options.unit == "window":
        ids, table = count_by_position(hits, attribute, options.window)
        counts = np.zeros(attribute.boundary, np.int64)
        counts[ids] = table.sum(axis=0)
        return counts, int(counts.sum())
    starts, stops = hits.extents(options.unit)
    firsts = run_starts(starts)
    return unit_frequencies(attribute, starts[firsts], stops[firsts]), int(firsts.sum())
