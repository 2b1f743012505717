"""What each step keeps of some hits."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.query import selection, steps
from firth.engine.query.evaluate import evaluate, in_text_order
from firth.engine.query.matches import Spans
from firth.engine.query.ordering import Ordering
from firth.engine.stats.forms import rows_of_form

if TYPE_CHECKING:
    from firth.engine.hits import Hits

_DUPLICATE_REACH = 7  # tokens on each side that two lines must share to be duplicates


def kept_by(step: steps.Step, hits: "Hits") -> Spans:
    matches = hits.spans
    match step:
        case steps.Near():
            others = in_text_order(evaluate(hits.parse_filter(step.query), hits.corpus))
            matches = selection.near(matches, others, step, hits.limits())
        case steps.Inside():
            others = in_text_order(evaluate(hits.parse_filter(step.query), hits.corpus))
            matches = selection.inside(matches, others, step, hits.extents(step.unit))
        case steps.OnePer(unit):
            matches = selection.one_per(matches, hits.extents(unit)[0])
        case steps.InTexts() | steps.PerText():
            counts = hits.corpus.count_by_document(matches.starts)
            if isinstance(step, steps.InTexts):
                chosen = hits.corpus.meeting(step.condition)
            else:
                chosen = (counts >= step.least) & (counts <= step.most)
            matches = matches.take(np.flatnonzero(chosen.repeat(counts)))
        case steps.InClass(text):
            from firth.engine.contexts.tables import members

            matches = matches.take(members(hits, text))
        case steps.Form():
            matches = matches.take(rows_of_form(hits, step))
        case steps.Sample():
            matches = selection.sample(matches, step, hits.corpus)
        case steps.Related(relation, word):
            from firth.engine.tagging.links import Relation

            matches = Relation(hits.corpus, relation).having(matches, word)
        case steps.Labelled(label):
            study = hits.study()
            wanted = -1 if label is None else study.find(label)
            matches = matches.take(np.flatnonzero(study.labels_of(matches.starts) == wanted))
        case steps.Unique():
            around = [side * n for n in range(1, _DUPLICATE_REACH + 1) for side in (-1, 1)]
            ordering = Ordering(hits.corpus, hits.attribute(), [*around, "node"])
            matches = matches.take(ordering.distinct_rows(matches))
    return matches
