"""Tables of labels, and guesses for the lines that have none."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.errors import UsageError
from firth.engine.lines import field_column
from firth.engine.options import Options, option
from firth.engine.table import ArrayTable, Column, Labels, Origin, Values

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits
    from firth.engine.study.labels import Stored

DIGITS = (*range(1, 10), 0)  # as on a keyboard
_NEIGHBOURS = 8
_DAMPING = 0.4  # A label that was given to a whole class at once must not outvote the rest by its numbers.
_MOST_EXAMPLES, _MOST_GUESSES = 500, 20_000


class LabelOptions(Options):
    headword: str | None = option(None, "list only this headword's labels", metavar="WORD")
    metadata: bool = option(False, "add a column for each metadata field")
    sort: str | None = option(None, "the column to sort by, instead of headword and sense", metavar="COLUMN")


def labels(corpus: "Corpus", options: LabelOptions) -> ArrayTable:
    """Every labelled line, by headword and sense. Those whose text has changed have no position."""
    from firth.engine.study.anchors import NOWHERE
    from firth.engine.study.headwords import headword_of
    from firth.engine.study.labels import all_labels, study_of

    index, documents = corpus.index, corpus.index.documents
    found = all_labels(index, options.headword and headword_of(options.headword))
    found.sort(key=lambda pair: (pair[0].headword, pair[0].label, pair[1] == NOWHERE, pair[1]))
    owners = documents.at(np.array([max(position, 0) for _, position in found], np.int64)).tolist()
    kept = [
        n for n, (_, at) in enumerate(found) if at == NOWHERE or corpus.mask is None or corpus.mask[owners[n]]
    ]
    rows, positions = [found[n][0] for n in kept], [found[n][1] for n in kept]
    texts = [None if found[n][1] == NOWHERE else owners[n] for n in kept]
    studies = {headword: study_of(index, headword) for headword in {row.headword for row in rows}}
    places = [
        None if d is None else at - int(documents.boundaries[d]) - 1
        for at, d in zip(positions, texts, strict=True)
    ]
    columns = {
        "label": [studies[row.headword].name_of(row.label) for row in rows],
        "headword": [row.headword for row in rows],
        "doc": [
            row.anchor.document if d is None else documents.names[d]
            for row, d in zip(rows, texts, strict=True)
        ],
    }
    data: dict[Column, Values] = {Column(name, str): Labels.of(cells) for name, cells in columns.items()}
    data[Column("position", int)] = np.array(places, object)
    for side, name in enumerate(("left", "node", "right")):
        data[Column(name, str)] = Labels.of([row.texts[side] for row in rows])
    taken = {column.name for column in data} | {"status"}
    for name, field in documents.fields.items() if options.metadata else ():
        values = ["" if document is None else field.of(document) for document in texts]
        data[field_column(name, taken)] = Labels.of(values)
    adrift = [row for row, d in zip(rows, texts, strict=True) if d is None]
    if adrift:
        data[Column("status", str)] = Labels.of(["changed or gone" if d is None else "" for d in texts])
    table = ArrayTable(data, Origin("labels", corpus, options, None, _facts_of(adrift)))
    return table.sort(options.sort) if options.sort else table


def _facts_of(adrift: list["Stored"]) -> dict[str, object]:
    documents = list(dict.fromkeys(row.anchor.document for row in adrift))
    names = ", ".join(documents[:3]) + " and others" * (len(documents) > 3)
    note = f"labels whose text has changed or gone are kept: {len(adrift):,} in {names}"
    return {"adrift": len(adrift), **({"note": note} if adrift else {})}


def senses(hits: "Hits") -> ArrayTable:
    """How many of the lines have each label."""
    study = hits.study()
    counts = np.bincount(study.labels_of(hits.spans.starts) + 1, minlength=11)
    used = np.array([label for label in DIGITS if counts[label + 1] or label in study.names], np.int64)
    f = counts[used + 1]
    data: dict[Column, Values] = {
        Column("label", str, "the sense"): Labels(
            np.arange(len(used)), lambda rows: [study.name_of(n) for n in used[rows].tolist()]
        ),
        Column("digit", int, "the key that gives it"): used,
        Column("f", int, "how many of these lines have it"): f,
        Column("percent", float, "its share of the labelled lines"): 100 * f / max(f.sum(), 1),
    }
    facts = {"headword": study.headword, "unlabelled": int(counts[0]), **_facts_of(study.adrift)}
    return ArrayTable(
        data,
        Origin("senses", hits.corpus, Options(), hits, facts),
        lambda row, _: hits.then(study.step_for(int(used[row]))),
    )


def suggestions(hits: "Hits") -> dict[int, int]:
    """For the position of each unlabelled line, the label that its nearest labelled contexts vote for."""
    from firth.engine.contexts.likeness import Likeness
    from firth.engine.contexts.options import LikenessOptions

    study = hits.study()
    # A filter, such as for unlabelled lines, must not hide the evidence.
    every = hits.unnarrowed
    given: Ints = study.labels_of(every.spans.starts)
    known, rows = np.flatnonzero(given >= 0), every.spans.starts.searchsorted(hits.spans.starts)
    if not len(known):
        raise UsageError("label a few lines first, and the rest get suggestions from them")
    if len(wanted := rows[given[rows] < 0]) > _MOST_GUESSES:
        raise UsageError(f"at most {_MOST_GUESSES:,} lines get suggestions at once; filter or sample them")
    known = known[:: -(-len(known) // _MOST_EXAMPLES)]
    likeness = Likeness(every, LikenessOptions())
    distances = likeness.distances(known, wanted)
    nearest = np.argsort(distances, axis=0, kind="stable")[:_NEIGHBOURS]
    weights = (1 - np.take_along_axis(distances, nearest, 0) / likeness.greatest + 1e-3) ** 2
    votes = np.array([(weights * (given[known][nearest] == label)).sum(axis=0) for label in range(10)])
    votes /= np.maximum(np.bincount(given[known], minlength=10), 1)[:, None] ** _DAMPING
    return dict(zip(every.spans.starts[wanted].tolist(), votes.argmax(axis=0).tolist(), strict=True))
