"""The forms that a query's hits take: took, takes and taken for `{take}`."""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, offsets_of, ranges
from firth.engine.options import Options, option
from firth.engine.query.ordering import Ordering
from firth.engine.query.steps import Form
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values

if TYPE_CHECKING:
    from firth.engine.hits import Hits


class FormOptions(Options):
    by: str = option("word", "what to count: word, lemma, tag or word/tag", metavar="WHAT")
    sort: str = option("f", "the column to sort by", metavar="COLUMN")


def forms(hits: "Hits", options: FormOptions) -> ArrayTable:
    numbers, texts = _numbered(hits, options.by)
    counts = np.bincount(numbers)
    used = np.flatnonzero(counts)
    data: dict[Column, Values] = {
        Column("form", str, "in alphabetical order"): Labels(used, texts),
        Column("f", int, "how many of the hits have it"): counts[used],
        Column("percent", float, "its share of the hits"): 100 * counts[used] / max(len(hits), 1),
    }

    def open_row(row: int, _: str | None) -> "Hits":
        return hits.then(Form(options.by, texts(used[row : row + 1])[0]))

    return ArrayTable(data, Origin("forms", hits.corpus, options, hits), open_row).sort(options.sort)


def rows_of_form(hits: "Hits", form: Form) -> Ints:
    numbers, texts = _numbered(hits, form.attribute)
    used = np.flatnonzero(np.bincount(numbers))
    return np.flatnonzero(np.isin(numbers, used[[text == form.text for text in texts(used)]]))


def _numbered(hits: "Hits", by: str) -> tuple[Ints, Callable[[Ints], list[str]]]:
    """A number for each hit's form, in alphabetical order, and the way from numbers to texts."""
    attribute, spans = hits.attribute(by), hits.spans
    numbers = Ordering(hits.corpus, attribute, ()).column(spans, "node")
    examples = np.empty(numbers.max(initial=0) + 1, np.int64)
    examples[numbers] = np.arange(len(spans))

    def texts(chosen: Ints) -> list[str]:
        starts, ends = spans.starts[examples[chosen]], spans.ends[examples[chosen]]
        words = attribute.lexicon.strings.take(attribute.at(ranges(starts, ends)))
        return [" ".join(words[a:b]) for a, b in pairwise(offsets_of(ends - starts).tolist())]

    return numbers, texts
